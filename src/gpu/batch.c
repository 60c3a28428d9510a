/* Launches a batch: chained in one launch, or stepped in several. */
#include "gpu/batch.h"

#include "core/error.h"
#include "core/util.h"

_Static_assert(SLOTS == PL_MAX_SLOTS, "there is a total for each slot");
_Static_assert(PL_MAX_NODES < (1 << CHECK_BITS) - 1, "a fault's key holds any check");

enum {
    GROUP_WAVES = 2, /* at least, when each takes several tiles */
    /* For a serial device. Runtimes deal out groups in unequal handfuls, which many tiles even out.
     * Few rows are better off in one tile, which takes one launch instead of three. */
    SERIAL_TILES_PER_CORE = 32,
    LEAST_SERIAL_TILE = 1 << 12,
    MOST_ROWS_FOR_ONE_CORE = 1 << 17,
    MOST_SERIAL_TILE = 1 << 30
};

size_t pl_tile_rows(const pl_batch *batch, size_t rows) {
    const pl_gpu_shape *shape = &batch->variant->shape;
    if (shape->lanes > 1)
        return shape->tile_rows;
    if (shape->is_light && rows <= MOST_ROWS_FOR_ONE_CORE)
        return MOST_ROWS_FOR_ONE_CORE;
    size_t share = rows / ((size_t)batch->gpu->facts.processors * SERIAL_TILES_PER_CORE);
    size_t least = shape->is_light ? LEAST_SERIAL_TILE : PL_CACHE_LINE;
    return pl_floor_power(PL_MIN_OF(PL_MAX_OF(share, least), MOST_SERIAL_TILE));
}

static size_t tiles_in(const pl_batch *batch) {
    return pl_divide_up(batch->rows, batch->tile_rows);
}

plait_status pl_reserve_board(const pl_batch *batch, int queue) {
    const pl_gpu_shape *shape = &batch->variant->shape;
    size_t tiles = tiles_in(batch);
    if (tiles + shape->lag > INT32_MAX)
        return pl_fail(PLAIT_ERROR_DEVICE, "%zu rows are too many for one launch", batch->rows);
    size_t tree_bytes = pl_is_stepped(shape)
                            ? TREE_ENTRIES(tiles) * (size_t)batch->pass->phase_count *
                                  (size_t)shape->widest_fold * sizeof(u32)
                            : 2 * tiles * (size_t)shape->fold_words * sizeof(u64);
    size_t bytes = sizeof(board_t) + (shape->has_checks ? tiles * sizeof(fault_t) : 0) + tree_bytes;
    batch->job->scratch += bytes;
    pl_station *station = &batch->gpu->stations[queue];
    if (bytes <= station->board.bytes)
        return PLAIT_OK;
    station->ready = PL_NOTHING_READY;
    return pl_gpu_reserve(batch->gpu, &station->board, 2 * pl_floor_power(bytes));
}

static plait_status launch(const pl_batch *batch, int entry, size_t groups, const uint64_t *fixed) {
    uint64_t arguments[PL_MAX_ARGUMENTS], *next = arguments + PL_FIXED_ARGUMENTS;
    memcpy(arguments, fixed, PL_FIXED_ARGUMENTS * sizeof *fixed);
    const pl_gpu_inputs *inputs = &batch->kernels->inputs;
    for (int i = 0; i < inputs->use_count; i++) {
        *next++ = (uintptr_t)batch->views[i].memory;
        *next++ = batch->views[i].offset;
        if (!pl_moves_spans(inputs->uses[i]))
            *next++ = batch->views[i].count;
    }
    for (int i = 0; i < inputs->slot_count; i++)
        *next++ = batch->scalars[i];
    const pl_launch what = {
        batch->variant->module,    entry, groups, (size_t)batch->variant->shape.threads, arguments,
        (size_t)(next - arguments)};
    return batch->gpu->driver->launch(batch->gpu->device, batch->queue, &what);
}

static plait_status read_board(const pl_batch *batch, size_t offset, void *to, size_t bytes) {
    pl_gpu *gpu = batch->gpu;
    pl_view from = {
        .memory = gpu->stations[batch->queue].board.memory, .offset = offset, .on_device = true};
    PL_TRY(gpu->driver->copy(gpu->device, batch->queue, &(pl_view){.memory = to}, &from, bytes));
    return gpu->driver->wait(gpu->device, batch->queue);
}

/* One more than the highest slot that gets a total; 0 if none does. */
static size_t slots_used(const pl_pass *pass) {
    size_t count = 0;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++)
        count = pl_total_count(node)
                    ? PL_MAX_OF(count, (size_t)node->ref + (size_t)pl_total_count(node))
                    : count;
    return count;
}

/* Reads the board's head, and the fault that it points to, if any. */
static plait_status read_results(pl_batch *batch) {
    board_t *head = &((pl_results *)batch->gpu->results.memory)->board;
    PL_TRY(read_board(batch, 0, head,
                      offsetof(board_t, totals) + slots_used(batch->pass) * sizeof(u64)));
    if (!head->faulted)
        return PLAIT_OK;
    batch->gpu->stations[batch->queue].ready = PL_NOTHING_READY;
    fault_t fault;
    PL_TRY(read_board(batch, sizeof *head + ~head->faulted * sizeof fault, &fault, sizeof fault));
    batch->fault = (pl_fault){batch->first_row + (fault.key >> CHECK_BITS), fault.detail,
                              (int)(fault.key % (1 << CHECK_BITS))};
    return PLAIT_OK;
}

/* More tiles to a group mean fewer tables to merge, but a less even end to the launch. */
static size_t tiles_per_group(const pl_batch *batch) {
    const pl_gpu_shape *shape = &batch->variant->shape;
    if (!shape->takes_tiles)
        return 1;
    size_t groups =
        (size_t)batch->gpu->facts.processors * (size_t)shape->resident_groups * GROUP_WAVES;
    /* Within a group, the low half of a fault's key must decide. */
    size_t most = ((size_t)1 << (32 - CHECK_BITS)) / shape->tile_rows;
    return pl_floor_power(PL_MIN_OF(PL_MAX_OF(tiles_in(batch) / groups, 1), most));
}

static plait_status run_chained(pl_batch *batch) {
    pl_gpu *gpu = batch->gpu;
    pl_station *station = &gpu->stations[0];
    mailbox_t *mailbox = &((pl_results *)gpu->results.memory)->mailbox;
    if (station->ready != PL_TREE_READY || station->stamp + 1 == IS_RUNNING) {
        PL_TRY(gpu->driver->clear(gpu->device, 0, &(pl_view){.memory = station->board.memory},
                                  station->board.bytes));
        memset(mailbox, 0, sizeof *mailbox);
        station->stamp = 0;
        station->ready = PL_TREE_READY;
    }
    size_t tiles = tiles_in(batch), lag = batch->variant->shape.lag;
    size_t taken = tiles_per_group(batch), groups = pl_divide_up(tiles, taken) + lag;
    size_t signals =
        lag == 0 && groups <= MAX_SIGNALS && !batch->job->has_managed_memory ? groups : 0;
    const uint64_t fixed[] = {(uintptr_t)station->board.memory,
                              (uintptr_t)mailbox,
                              batch->rows,
                              ++station->stamp,
                              lag ? lag : taken,
                              (signals ? SIGNALS : 0) | (batch->is_in_place ? IS_IN_PLACE : 0)};
    PL_TRY(launch(batch, PL_RUN_PASS, groups, fixed));
    PL_TRY(pl_gpu_wait_for_signals(gpu, mailbox->finished, station->stamp, signals));
    batch->totals = mailbox->totals;
    return mailbox->faulted ? read_results(batch) : PLAIT_OK;
}

static plait_status launch_step(const pl_batch *batch, size_t first_tile, size_t tiles, int stop) {
    const uint64_t fixed[] = {(uintptr_t)batch->gpu->stations[batch->queue].board.memory,
                              batch->rows,
                              batch->first_row,
                              batch->tile_rows,
                              first_tile,
                              (uint64_t)stop};
    return tiles > 0 ? launch(batch, PL_RUN_PASS, tiles, fixed) : PLAIT_OK;
}

static plait_status launch_spread(const pl_batch *batch, int phase) {
    pl_gpu *gpu = batch->gpu;
    const uint64_t arguments[] = {(uintptr_t)gpu->stations[batch->queue].board.memory,
                                  (uintptr_t)gpu->carry.memory,
                                  tiles_in(batch),
                                  (uint64_t)phase,
                                  batch->chunk,
                                  batch->is_whole_chunk};
    return launch(batch, PL_SPREAD_TOTALS, 1, arguments);
}

typedef struct folds {
    bool ends_with_folds, ends_ordered;
} folds;

static folds survey_folds(const pl_pass *pass) {
    folds found = {0};
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        bool is_last = pl_is_fold(node) && node->phase == pass->phase_count - 1;
        found.ends_with_folds |= is_last;
        found.ends_ordered |= is_last && pl_is_ordered(node);
    }
    return found;
}

static plait_status launch_steps(const pl_batch *batch) {
    folds found = survey_folds(batch->pass);
    int last = batch->pass->phase_count - 1;
    size_t tiles = tiles_in(batch);
    if (tiles == 1 && batch->chunk == 0 && !batch->is_whole_chunk)
        return launch_step(batch, 0, 1, last + 2);
    for (int phase = 0; phase < last; phase++) {
        PL_TRY(launch_step(batch, 0, tiles, phase));
        PL_TRY(launch_spread(batch, phase));
    }
    /* In the fixed order a partial tile has no one total, so it goes last, onto its prefix. */
    bool holds_back = found.ends_ordered && batch->rows % batch->tile_rows != 0;
    PL_TRY(launch_step(batch, 0, tiles - holds_back, last));
    if (found.ends_with_folds)
        PL_TRY(launch_spread(batch, last));
    return launch_step(batch, tiles - 1, holds_back, last + 1);
}

static plait_status run_stepped(pl_batch *batch) {
    pl_gpu *gpu = batch->gpu;
    pl_station *station = &gpu->stations[batch->queue];
    if (station->ready == PL_NOTHING_READY)
        PL_TRY(gpu->driver->clear(gpu->device, batch->queue,
                                  &(pl_view){.memory = station->board.memory}, sizeof(board_t)));
    station->ready = PL_HEAD_READY; /* its totals could pass for stamped words */
    PL_TRY(launch_steps(batch));
    batch->totals = ((pl_results *)gpu->results.memory)->board.totals;
    if (slots_used(batch->pass) > 0 || batch->variant->shape.has_checks)
        return read_results(batch);
    /* The next chunk needs the carry. */
    return batch->is_whole_chunk && batch->pass->phase_count > 1
               ? gpu->driver->wait(gpu->device, batch->queue)
               : PLAIT_OK;
}

plait_status pl_run_batch(pl_batch *batch) {
    batch->fault.row = UINT64_MAX;
    PL_TRY(pl_is_stepped(&batch->variant->shape) ? run_stepped(batch) : run_chained(batch));
    const pl_pass *pass = batch->pass;
    uint64_t *slots = batch->job->slots;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        for (int slot = node->ref; slot < node->ref + pl_total_count(node); slot++)
            slots[slot] =
                (node->op == PL_COUNT && batch->chunk > 0 ? slots[slot] : 0) + batch->totals[slot];
    }
    pl_keep_first_fault(&batch->job->fault, batch->fault);
    return PLAIT_OK;
}
