/* One call: binds the data, runs the passes where they belong, and delivers the results. */
#include "api/call.h"

#include "api/whole.h"
#include "core/error.h"
#include "core/threads.h"

static plait_status bind_memory(pl_call_state *c, int number) {
    const plait_arg *arg = &c->args[number];
    const plait_data *data = &arg->data;
    PL_TRY(pl_read_extent(arg, &c->extents[number]));
    bool on_device = data->form == PLAIT_FORM_DEVICE_SPAN;
    if (on_device && !c->space)
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "'%s' is a device span, which needs a context opened on \"cuda\"",
                       arg->name);
    if (on_device && data->count > 0 &&
        pl_gpu_check_address(c->context->gpu, data->at.address, &c->job.has_managed_memory) !=
            PLAIT_OK)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the device span '%s': %s", arg->name, plait_error());
    for (int i = 0; i < number; i++) {
        if (pl_extents_meet(&c->extents[i], &c->extents[number]))
            c->may_overlap |= arg->role == PLAIT_ROLE_OUT || c->args[i].role == PLAIT_ROLE_OUT;
    }
    c->buffers[number].data = data;
    c->has_arrays |= data->form == PLAIT_FORM_SECTION;
    c->job.slots[number] = data->count;
    c->job.buffers[number] =
        (pl_view){data->at.address, 0, data->stride, data->count, on_device, false};
    return PLAIT_OK;
}

static plait_status bind(pl_call_state *c) {
    const pl_plan *plan = c->plan;
    for (int i = 0; i < plan->binding_count; i++) {
        const plait_data *data = &c->args[i].data;
        c->extents[i].begin = c->extents[i].end = 0;
        if (c->args[i].role == PLAIT_ROLE_OUT_NEW)
            c->has_arrays = true;
        else if (data->form >= PLAIT_FORM_SCALAR)
            c->job.slots[i] = pl_read_scalar(data->type, data->at.value);
        else
            PL_TRY(bind_memory(c, i));
    }
    for (int i = plan->binding_count; i < plan->slot_count; i++)
        c->job.slots[i] = plan->slots[i].constant;
    return PLAIT_OK;
}

static plait_status meet_requirements(pl_call_state *c, int passes_run) {
    const pl_plan *plan = c->plan;
    for (; c->requirements_met < plan->requirement_count; c->requirements_met++) {
        const pl_requirement *requirement = &plan->requirements[c->requirements_met];
        if (requirement->ready > passes_run)
            break;
        if (!pl_is_met(requirement, &c->job))
            return pl_plan_report_unmet(plan, requirement, &c->job);
    }
    return PLAIT_OK;
}

/* Short of memory, it first evicts the arrays that the pass does not use, and then streams the
 * rest. What cannot be streamed is left to the CPU. */
static plait_status run_on_gpu(pl_call_state *c, int number, pl_gpu_kernels *kernels) {
    enum { PLAIN, AFTER_EVICTING, FROM_THE_HOST };
    const pl_pass *pass = &c->plan->passes[number];
    pl_gpu *gpu = c->context->gpu;
    plait_status status = PLAIT_ERROR_MEMORY;
    for (int attempt = PLAIN; attempt <= FROM_THE_HOST && status == PLAIT_ERROR_MEMORY; attempt++) {
        pl_let_views_go(c);
        PL_TRY(pl_find_views(c, number, attempt == FROM_THE_HOST ? NULL : c->space));
        if (attempt > PLAIN)
            PL_TRY(pl_evict_idle_arrays(c->space));
        status = kernels ? pl_gpu_run(gpu, pass, kernels, &c->job) : pl_run_whole(c, pass, gpu, 0);
    }
    return status == PLAIT_ERROR_MEMORY && !kernels && pl_is_all_on_host(c, pass)
               ? pl_run_whole(c, pass, NULL, c->context->cpu.threads)
               : status;
}

static plait_status run_on_threads(pl_call_state *c, const pl_pass *pass,
                                   const pl_cpu_program *program, int threads) {
    return program ? pl_cpu_run(&c->context->cpu, program, &c->job, threads)
                   : pl_run_whole(c, pass, NULL, threads);
}

static plait_status run_on_cpu(pl_call_state *c, int number, const pl_cpu_program *program) {
    const pl_pass *pass = &c->plan->passes[number];
    if (c->has_arrays)
        PL_TRY(pl_find_views(c, number, NULL));
    if (!c->context->places_by_size || c->job.slots[pass->length] <= PL_LEAST_TILE)
        return run_on_threads(c, pass, program, c->context->cpu.threads);
    pl_placement placement = pl_place_pass(&c->context->placer, pass, &c->job);
    PL_TRY(run_on_threads(c, pass, program, placement.threads));
    if (placement.threads > 1)
        pl_placement_ended(&c->context->placer, &placement, pl_nanoseconds());
    return PLAIT_OK;
}

static plait_status run_pass(pl_call_state *c, int number, const pl_compiled_pass *compiled) {
    const pl_plan *plan = c->plan;
    pl_job *job = &c->job;
    job->fault.row = UINT64_MAX;
    job->wrote_last_elements = false;
    PL_TRY(c->space && !compiled->on_cpu ? run_on_gpu(c, number, compiled->on_gpu)
                                         : run_on_cpu(c, number, compiled->on_cpu));
    if (plan->has_last_elements && !job->wrote_last_elements)
        PL_TRY(pl_write_last_elements(c, number));
    pl_count(&c->context->counters, PLAIT_PASSES, !plan->passes[number].on_scalars);
    pl_count_peak(&c->context->counters, PLAIT_SCRATCH_PEAK, job->scratch + c->temporary_bytes);

    /* With no arrays and no GPU, nothing can go stale or be moved in vain. */
    for (int i = 0; (pl_has_arrays() || c->space) && i < plan->buffer_count; i++) {
        if (plan->passes[number].writes[i])
            PL_TRY(pl_note_written(c, i, job->slots[plan->buffers[i].length]));
    }
    return job->fault.row == UINT64_MAX ? PLAIT_OK : pl_plan_report_fault(plan, job);
}

static plait_status deliver(pl_call_state *c) {
    const pl_plan *plan = c->plan;
    const uint8_t *end = plan->outputs + plan->output_count;
    for (const uint8_t *output = plan->outputs; output < end; output++) {
        if (plan->buffers[*output].value != PL_NONE)
            PL_TRY(pl_write_scalar(c, *output));
    }
    for (const uint8_t *output = plan->outputs; output < end; output++) {
        int i = *output;
        const plait_arg *arg = &c->args[i];
        if (arg->role == PLAIT_ROLE_OUT && arg->count)
            *arg->count = c->job.slots[plan->buffers[i].length];
        if (arg->role == PLAIT_ROLE_OUT_NEW) {
            pl_array_shorten(c->buffers[i].made, c->job.slots[plan->buffers[i].length]);
            *arg->created = c->buffers[i].made;
            c->buffers[i].made = NULL;
        }
    }
    return PLAIT_OK;
}

/* Tells the caller the room that each output needs, as far as that is known. */
static void report_room(const pl_call_state *c) {
    const pl_plan *plan = c->plan;
    int passes_run = plan->requirements[c->requirements_met].ready;
    for (int i = 0; i < plan->binding_count; i++) {
        int length = plan->buffers[i].length;
        if (c->args[i].role == PLAIT_ROLE_OUT && c->args[i].count &&
            plan->slots[length].ready <= passes_run)
            *c->args[i].count = c->job.slots[length];
    }
}

static plait_status run_and_let_go(pl_call_state *c, int number, const pl_compiled *compiled) {
    plait_status status = run_pass(c, number, &compiled->passes[number]);
    if (c->has_arrays)
        pl_let_views_go(c);
    return status;
}

static plait_status run(pl_call_state *c, pl_compiled *compiled) {
    PL_TRY(bind(c));
    if (c->may_overlap)
        PL_TRY(pl_check_outputs_apart(c));
    PL_TRY(meet_requirements(c, 0));
    if (c->may_overlap)
        PL_TRY(pl_protect_inputs(c));
    for (int i = 0; i < c->plan->pass_count; i++) {
        /* The CPU's scatter notices a stray position, so its guard is needed only to name the row.
         */
        if (c->plan->passes[i].only_guards && !c->space) {
            PL_TRY(run_and_let_go(c, ++i, compiled));
            if (c->job.has_strays)
                PL_TRY(run_and_let_go(c, i - 1, compiled));
        } else {
            PL_TRY(run_and_let_go(c, i, compiled));
        }
        if (c->has_arrays)
            pl_free_spent_temporaries(c, i);
        PL_TRY(meet_requirements(c, i + 1));
    }
    return deliver(c);
}

plait_status pl_call(plait_context *context, pl_compiled *compiled, const plait_arg *args) {
    /* Field by field: clearing all of it would double the time of a small call. */
    pl_call_state c;
    c.context = context;
    c.plan = compiled->plan;
    c.args = args;
    c.space = context->gpu ? pl_gpu_space(context->gpu) : NULL;
    c.requirements_met = 0;
    c.temporary_bytes = 0;
    c.may_overlap = c.job.has_managed_memory = false;
    c.has_arrays = c.plan->has_temporaries;
    const int buffer_count = c.plan->buffer_count;
    for (int i = 0; i < buffer_count; i++) {
        c.buffers[i].data = NULL;
        c.buffers[i].made = NULL;
        c.buffers[i].is_held = false;
    }
    plait_status status = run(&c, compiled);
    if (status == PLAIT_ERROR_TOO_SHORT)
        report_room(&c);
    for (int i = 0; c.has_arrays && i < buffer_count; i++)
        plait_array_free(c.buffers[i].made);
    return status;
}
