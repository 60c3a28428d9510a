/* Runs a pass: on its buffers where they are if they are all on the device, else streamed. */
#include "core/error.h"
#include "core/util.h"
#include "gpu/batch.h"

#include <stdlib.h>

static const char *what_is_lacking(const pl_device_facts *facts, const pl_pass *pass,
                                   const pl_node *node) {
    bool is_leaf = node->op == PL_CONSTANT || node->op == PL_SLOT;
    bool has_f64 = node->type == PLAIT_F64 && !is_leaf, has_f32 = node->type == PLAIT_F32;
    for (int i = 0; i < PL_OPERANDS; i++) {
        plait_type type =
            node->operands[i] == PL_NONE ? PLAIT_BOOL : pass->nodes[node->operands[i]].type;
        /* The prelude can round a literal or a number to f32 without the device's help. */
        has_f64 |= type == PLAIT_F64 && !(node->op == PL_CAST && node->type == PLAIT_F32);
        has_f32 |= type == PLAIT_F32;
    }
    if (has_f64 && !facts->has_f64)
        return "f64 arithmetic";
    if (has_f32 && !facts->has_denormals && !is_leaf && !pl_uses_buffer(node))
        return "f32 denormals";
    if (has_f32 && !facts->has_exact_divide && (node->op == PL_DIV || node->op == PL_SQRT))
        return "correctly rounded f32 division and square roots";
    if (node->op == PL_TALLY && node->combine == PL_MAX && node->type == PLAIT_U64 &&
        !facts->has_wide_atomics)
        return "64-bit atomic operations";
    return NULL;
}

static size_t argument_bytes(const pl_gpu_inputs *inputs) {
    int count = PL_FIXED_ARGUMENTS + inputs->slot_count;
    for (int i = 0; i < inputs->use_count; i++)
        count += 2 + !pl_moves_spans(inputs->uses[i]);
    return (size_t)count * sizeof(uint64_t);
}

static plait_status accept_node(const pl_gpu *gpu, const pl_pass *pass, const pl_node *node) {
    const char *lacking = what_is_lacking(&gpu->facts, pass, node);
    return lacking ? pl_fail(PLAIT_ERROR_DEVICE, "%s (%s) lacks %s, which this program needs",
                             gpu->name, gpu->facts.description, lacking)
                   : PLAIT_OK;
}

plait_status pl_gpu_accept_scatter(const pl_gpu *gpu, const pl_pass *pass, plait_type type) {
    const pl_node combines = {.op = (uint8_t)pass->whole.combine,
                              .type = (uint8_t)type,
                              .operands = {PL_NONE, PL_NONE, PL_NONE}};
    return combines.op == PL_SELECT ? PLAIT_OK : accept_node(gpu, pass, &combines);
}

plait_status pl_gpu_accept(const pl_gpu *gpu, const pl_pass *pass, pl_gpu_kernels **kernels) {
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++)
        PL_TRY(accept_node(gpu, pass, node));
    const pl_gpu_inputs inputs = pl_find_gpu_inputs(pass);
    if (argument_bytes(&inputs) > gpu->facts.max_argument_bytes)
        return pl_fail(PLAIT_ERROR_DEVICE,
                       "%s takes %zu bytes of kernel arguments, but this program's arrays and "
                       "scalars need %zu",
                       gpu->name, gpu->facts.max_argument_bytes, argument_bytes(&inputs));
    *kernels = calloc(1, sizeof **kernels);
    if (!*kernels)
        return pl_no_memory();
    (*kernels)->inputs = inputs;
    return PLAIT_OK;
}

/* A gather can reach any element, so its buffer cannot be streamed. A load of it shares the copy.
 */
static plait_status upload_gathered(const pl_batch *batch, int number, pl_view *views,
                                    pl_store *copy) {
    const pl_gpu_inputs *inputs = &batch->kernels->inputs;
    const pl_view given = views[number];
    size_t size = pl_types[inputs->uses[number]->stored].size;
    plait_status status = pl_gpu_reserve(batch->gpu, copy, given.count * size);
    if (status != PLAIT_OK)
        return pl_fail(
            status,
            "an array that is indexed with [], searched or moved must fit on the device whole: %s",
            plait_error());
    for (int i = 0; i < inputs->use_count; i++) {
        if (inputs->uses[i]->ref == inputs->uses[number]->ref)
            views[i] = (pl_view){copy->memory, 0, (ptrdiff_t)size, given.count, true, false};
    }
    return pl_gpu_transfer(batch->gpu, &views[number], &given, size);
}

/* A tally can reach any element too, so it is made on the device whole. */
static plait_status start_tally(const pl_batch *batch, const pl_node *tally, pl_view *view,
                                pl_store *stand_in) {
    pl_gpu *gpu = batch->gpu;
    size_t size = pl_types[tally->type].size;
    view->count = batch->job->slots[tally->bits];
    if (!view->on_device) {
        plait_status status = pl_gpu_reserve(gpu, stand_in, view->count * size);
        if (status != PLAIT_OK)
            return pl_fail(
                status,
                "the slots of a scatter, histogram or expand must fit on the device whole: %s",
                plait_error());
        *view = (pl_view){stand_in->memory, 0, (ptrdiff_t)size, view->count, true, false};
    }
    return view->count > 0 ? gpu->driver->clear(gpu->device, 0, view, view->count * size)
                           : PLAIT_OK;
}

static plait_status finish_tallies(const pl_batch *batch, const pl_store *stand_ins) {
    const pl_gpu_inputs *inputs = &batch->kernels->inputs;
    for (int i = 0; i < inputs->use_count; i++) {
        const pl_node *use = inputs->uses[i];
        if (use->op == PL_TALLY && stand_ins[i].memory &&
            pl_gpu_transfer(batch->gpu, &batch->job->buffers[use->ref], &batch->views[i],
                            pl_types[use->type].size) != PLAIT_OK)
            return PLAIT_ERROR_DEVICE;
    }
    return PLAIT_OK;
}

static plait_status run_resident(pl_batch *batch) {
    PL_TRY(pl_choose_variant(batch, false));
    batch->tile_rows = pl_tile_rows(batch, batch->rows);
    PL_TRY(pl_reserve_board(batch, 0));
    plait_status status = pl_run_batch(batch);
    batch->job->wrote_last_elements = batch->variant->shape.writes_last_elements;
    if (status == PLAIT_OK && pl_is_stepped(&batch->variant->shape))
        status = batch->gpu->driver->wait(batch->gpu->device, 0);
    /* It has begun to write, so it must not pass for a shortage that a retry could get round. */
    return status == PLAIT_OK ? status : PLAIT_ERROR_DEVICE;
}

static plait_status run_entered(pl_batch *batch, pl_view *views, pl_store *copies) {
    const pl_gpu_inputs *inputs = &batch->kernels->inputs;
    for (int i = 0; i < inputs->use_count; i++)
        views[i] = batch->job->buffers[inputs->uses[i]->ref];
    for (int i = 0; i < inputs->use_count; i++) {
        if (inputs->uses[i]->op == PL_TALLY)
            PL_TRY(start_tally(batch, inputs->uses[i], &views[i], &copies[i]));
        else if (batch->rows > 0 && pl_looks_up(inputs->uses[i]) && !views[i].on_device)
            PL_TRY(upload_gathered(batch, i, views, &copies[i]));
    }
    if (batch->rows == 0)
        return batch->gpu->driver->wait(batch->gpu->device, 0);
    bool has_host_buffer = false, has_masked_store = false;
    for (int i = 0; i < inputs->use_count; i++) {
        const pl_node *use = inputs->uses[i];
        has_host_buffer |= !views[i].on_device;
        has_masked_store |= pl_packs_rows(use);
        batch->is_in_place |= views[i].on_device && views[i].overwritten;
    }
    /* Where groups cannot wait, one could pack its rows over those that another has yet to read. */
    bool needs_window =
        batch->is_in_place && has_masked_store && !batch->gpu->facts.groups_may_wait;
    return has_host_buffer || needs_window ? pl_stream(batch) : run_resident(batch);
}

/* Sets the totals of no rows, and returns whether there is a tally to clear even so. */
static bool total_nothing(const pl_pass *pass, pl_job *job) {
    bool has_tally = false;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        const pl_node *parts[PL_MAX_PARTS];
        for (int i = pl_total_count(node) > 0 ? pl_parts_of(pass, node, parts) : 0; i-- > 0;)
            job->slots[node->ref + i] = pl_identity_of(parts[i], job->slots);
        has_tally |= node->op == PL_TALLY;
    }
    return has_tally;
}

plait_status pl_gpu_run(pl_gpu *gpu, const pl_pass *pass, pl_gpu_kernels *kernels, pl_job *job) {
    pl_view views[PL_MAX_USES];
    uint64_t scalars[PL_MAX_SLOTS];
    for (int i = 0; i < kernels->inputs.slot_count; i++)
        scalars[i] = job->slots[kernels->inputs.slots[i]];
    pl_batch batch = {.gpu = gpu,
                      .pass = pass,
                      .kernels = kernels,
                      .job = job,
                      .scalars = scalars,
                      .views = views,
                      .rows = job->slots[pass->length]};
    job->scratch = 0;
    if (batch.rows == 0 && !total_nothing(pass, job))
        return PLAIT_OK;

    pl_store copies[PL_MAX_USES];
    memset(copies, 0, (size_t)kernels->inputs.use_count * sizeof *copies);
    PL_TRY(pl_gpu_enter(gpu));
    plait_status status = run_entered(&batch, views, copies);
    if (status == PLAIT_OK)
        status = finish_tallies(&batch, copies);
    for (int i = 0; i < kernels->inputs.use_count; i++)
        pl_gpu_release(gpu, &copies[i]);
    /* What earlier calls left may be in the way of a retry. */
    if (status == PLAIT_ERROR_MEMORY)
        pl_gpu_release_all(gpu);
    return pl_gpu_leave(gpu, status);
}
