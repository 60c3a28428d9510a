/* One call: binds the data, runs the passes where they belong, and delivers the results. */
#include "api/call.h"

#include "api/args.h"
#include "core/array.h"
#include "core/error.h"
#include "place/place.h"

typedef struct call {
    plait_context *context;
    const pl_plan *plan;
    const plait_arg *args;
    pl_space *space; /* where passes over rows run */
    int requirements_met;
    size_t temporary_bytes;
    bool may_overlap; /* an output's extent meets another */
    bool has_arrays;  /* false while every buffer is a span */
    pl_job job;
    /* By buffer. An array that the call made is a temporary, a copied input or a new output. */
    const plait_data *data[PL_MAX_BUFFERS];
    plait_array *made[PL_MAX_BUFFERS];
    plait_data made_sections[PL_MAX_BUFFERS];
    pl_extent extents[PLAIT_MAX_BINDINGS];
} call;

static plait_status bind_memory(call *c, int number) {
    const plait_arg *arg = &c->args[number];
    const plait_data *data = &arg->data;
    PL_TRY(pl_read_extent(arg, &c->extents[number]));
    bool on_device = data->form == PLAIT_FORM_DEVICE_SPAN;
    if (on_device && !c->space)
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "'%s' is a device span, which needs a context opened on \"cuda\"",
                       arg->name);
    if (on_device && data->count > 0 &&
        pl_gpu_check_address(c->context->gpu, data->at.address) != PLAIT_OK)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the device span '%s': %s", arg->name, plait_error());
    for (int i = 0; i < number; i++) {
        if (pl_extents_meet(&c->extents[i], &c->extents[number]))
            c->may_overlap |= arg->role == PLAIT_ROLE_OUT || c->args[i].role == PLAIT_ROLE_OUT;
    }
    c->data[number] = data;
    c->has_arrays |= data->form == PLAIT_FORM_SECTION;
    c->job.slots[number] = data->count;
    c->job.buffers[number] =
        (pl_view){data->at.address, 0, data->stride, data->count, on_device, false};
    return PLAIT_OK;
}

static plait_status bind(call *c) {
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

static plait_status meet_requirements(call *c, int passes_run) {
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

static plait_status make_array(call *c, int buffer, size_t count) {
    plait_type type = c->plan->buffers[buffer].type;
    PL_TRY(plait_array_new(type, count, &c->made[buffer]));
    c->has_arrays = true;
    c->made_sections[buffer] = plait_whole(c->made[buffer]);
    c->data[buffer] = &c->made_sections[buffer];
    if (buffer >= c->plan->binding_count || c->args[buffer].role == PLAIT_ROLE_IN)
        c->temporary_bytes += count * pl_types[type].size;
    return PLAIT_OK;
}

/* A span's view never changes; a section's is found for each use. */
static plait_status find_view(call *c, int buffer, pl_space *space, bool for_reading) {
    if (c->data[buffer]->form != PLAIT_FORM_SECTION)
        return PLAIT_OK;
    pl_view *view = &c->job.buffers[buffer];
    bool overwritten = buffer < c->plan->binding_count && !c->made[buffer] && view->overwritten;
    PL_TRY(pl_section_view(c->data[buffer], space, for_reading, view));
    view->overwritten = overwritten;
    return PLAIT_OK;
}

/* Notes that a buffer's first elements were written, and that later passes need no others. */
static plait_status note_written(call *c, int buffer, size_t count, pl_space *space) {
    const plait_data *data = c->data[buffer];
    pl_view *view = &c->job.buffers[buffer];
    view->count = count < view->count ? count : view->count;
    if (data->form == PLAIT_FORM_SECTION) {
        c->made_sections[buffer] =
            plait_part(data->at.section.array, data->at.section.offset, view->count);
        c->data[buffer] = &c->made_sections[buffer];
        return pl_section_written(c->data[buffer], space);
    }
    const pl_extent *extent = &c->extents[buffer];
    return view->on_device ? PLAIT_OK : pl_host_written(extent->begin, extent->end);
}

static plait_status copy_view(const call *c, const pl_view *to, const pl_view *from, size_t size) {
    /* Only a call that has a space makes views on a device. */
    if (to->on_device || from->on_device)
        return c->space->copy(c->space, to, from, size); /* NOLINT(*.NullDereference) */
    pl_copy_elements(to->memory, to->stride, from->memory, from->stride, size, from->count);
    return PLAIT_OK;
}

static plait_status copy_input(call *c, int input) {
    PL_TRY(find_view(c, input, c->space, true));
    pl_view original = c->job.buffers[input];
    pl_space *space = original.on_device ? c->space : NULL;
    PL_TRY(make_array(c, input, original.count));
    PL_TRY(find_view(c, input, space, false));
    PL_TRY(copy_view(c, &c->job.buffers[input], &original, c->extents[input].size));
    return note_written(c, input, original.count, space);
}

/* An input must read as it was at the call, whatever an output does to its memory. */
static plait_status protect_input(call *c, int input, int output) {
    const pl_buffer *read = &c->plan->buffers[input];
    int stored_in = c->plan->buffers[output].stored_in;
    if (c->made[input] || stored_in == PL_NONE || read->last_read_in < stored_in)
        return PLAIT_OK;
    const plait_data *a = &c->args[input].data, *b = &c->args[output].data;
    const pl_extent *from = &c->extents[input], *to = &c->extents[output];
    bool row_on_row = a->stride == b->stride && from->size == to->size &&
                      (a->stride < 0 ? from->end == to->end : from->begin == to->begin);
    if (!row_on_row || read->last_read_in > stored_in || read->last_gathered_in == stored_in)
        return copy_input(c, input);
    c->job.buffers[input].overwritten = true;
    return PLAIT_OK;
}

/* Outputs are all checked before any input is copied. */
static plait_status resolve_overlaps(call *c, plait_role role) {
    for (int output = 0; output < c->plan->binding_count; output++) {
        for (int other = 0;
             c->args[output].role == PLAIT_ROLE_OUT && other < c->plan->binding_count; other++) {
            if (other == output || c->args[other].role != role ||
                !pl_overlap(&c->extents[output], &c->extents[other]))
                continue;
            if (role == PLAIT_ROLE_OUT)
                return pl_fail(PLAIT_ERROR_ARGUMENT, "the outputs '%s' and '%s' overlap",
                               c->args[output].name, c->args[other].name);
            PL_TRY(protect_input(c, other, output));
        }
    }
    return PLAIT_OK;
}

static plait_status run_pass(call *c, int number, pl_compiled_pass *compiled) {
    plait_context *context = c->context;
    const pl_plan *plan = c->plan;
    const pl_pass *pass = &plan->passes[number];
    pl_job *job = &c->job;
    pl_space *space = pass->on_scalars && !pass->uses_buffers ? NULL : c->space;
    for (int i = 0; c->has_arrays && i < plan->buffer_count; i++) {
        bool is_stored = plan->buffers[i].stored_in == number;
        if (is_stored && !c->data[i])
            PL_TRY(make_array(c, i, job->slots[pass->length]));
        if (is_stored || pass->reads[i])
            PL_TRY(find_view(c, i, space, !is_stored));
    }

    job->fault.row = UINT64_MAX;
    int threads = context->cpu.threads;
    if (space)
        PL_TRY(pl_gpu_run(context->gpu, pass, &compiled->on_gpu, job));
    else
        PL_TRY(
            pl_cpu_run(&context->cpu, compiled->on_cpu, job,
                       context->places_by_size ? pl_place_threads(pass, job, threads) : threads));
    pl_count(&context->counters, PLAIT_PASSES, !pass->on_scalars);
    pl_count_peak(&context->counters, PLAIT_SCRATCH_PEAK, job->scratch + c->temporary_bytes);

    /* With no arrays and no GPU, nothing can go stale or be moved in vain. */
    for (int i = 0; (pl_has_arrays() || space) && i < plan->buffer_count; i++) {
        if (plan->buffers[i].stored_in == number)
            PL_TRY(note_written(c, i, job->slots[plan->buffers[i].length], space));
    }
    return job->fault.row == UINT64_MAX ? PLAIT_OK : pl_plan_report_fault(plan, job);
}

static plait_status write_scalar(call *c, int output) {
    const pl_buffer *buffer = &c->plan->buffers[output];
    if (!c->data[output])
        PL_TRY(make_array(c, output, 1));
    PL_TRY(find_view(c, output, NULL, false));
    size_t size = pl_types[buffer->type].size;
    pl_view value = {.memory = &c->job.slots[buffer->value], .stride = (ptrdiff_t)size, .count = 1};
    PL_TRY(copy_view(c, &c->job.buffers[output], &value, size));
    return note_written(c, output, 1, NULL);
}

static plait_status deliver(call *c) {
    const pl_plan *plan = c->plan;
    const uint8_t *end = plan->outputs + plan->output_count;
    for (const uint8_t *output = plan->outputs; output < end; output++) {
        if (plan->buffers[*output].value != PL_NONE)
            PL_TRY(write_scalar(c, *output));
    }
    for (const uint8_t *output = plan->outputs; output < end; output++) {
        int i = *output;
        const plait_arg *arg = &c->args[i];
        if (arg->role == PLAIT_ROLE_OUT && arg->count)
            *arg->count = c->job.slots[plan->buffers[i].length];
        if (arg->role == PLAIT_ROLE_OUT_NEW) {
            pl_array_shorten(c->made[i], c->job.slots[plan->buffers[i].length]);
            *arg->created = c->made[i];
            c->made[i] = NULL;
        }
    }
    return PLAIT_OK;
}

/* Tells the caller the room that each output needs, as far as that is known. */
static void report_room(const call *c) {
    const pl_plan *plan = c->plan;
    int passes_run = plan->requirements[c->requirements_met].ready;
    for (int i = 0; i < plan->binding_count; i++) {
        int length = plan->buffers[i].length;
        if (c->args[i].role == PLAIT_ROLE_OUT && c->args[i].count &&
            plan->slots[length].ready <= passes_run)
            *c->args[i].count = c->job.slots[length];
    }
}

static plait_status run(call *c, pl_compiled *compiled) {
    PL_TRY(bind(c));
    if (c->may_overlap)
        PL_TRY(resolve_overlaps(c, PLAIT_ROLE_OUT));
    PL_TRY(meet_requirements(c, 0));
    if (c->may_overlap)
        PL_TRY(resolve_overlaps(c, PLAIT_ROLE_IN));
    for (int i = 0; i < c->plan->pass_count; i++) {
        PL_TRY(run_pass(c, i, &compiled->passes[i]));
        PL_TRY(meet_requirements(c, i + 1));
    }
    return deliver(c);
}

plait_status pl_call(plait_context *context, pl_compiled *compiled, const plait_arg *args) {
    /* Field by field: clearing all of it would double the time of a small call. */
    call c;
    c.context = context;
    c.plan = compiled->plan;
    c.args = args;
    c.space = context->gpu ? pl_gpu_space(context->gpu) : NULL;
    c.requirements_met = 0;
    c.temporary_bytes = 0;
    c.may_overlap = false;
    c.has_arrays = c.plan->buffer_count > c.plan->binding_count;
    const int buffer_count = c.plan->buffer_count;
    for (int i = 0; i < buffer_count; i++) {
        c.data[i] = NULL;
        c.made[i] = NULL;
    }
    plait_status status = run(&c, compiled);
    if (status == PLAIT_ERROR_TOO_SHORT)
        report_room(&c);
    for (int i = 0; c.has_arrays && i < buffer_count; i++)
        plait_array_free(c.made[i]);
    return status;
}
