/* A whole pass in one launch, for devices on which a group may wait for one that has started.
 *
 * Plainly, a group totals its tile, waits for the tiles before it and scans, with no loads in
 * flight while it waits. With LOOKS_AHEAD it totals one tile and scans another, `lag` tiles behind.
 * That one is still in the L2 cache and its predecessors have long been published, so the memory
 * stays busy. The price is evaluating the first phase twice. Where that is too dear, a group
 * keeps the memory busy by prefetching the tile LEAD ahead of its own. */
#include "gpu/kernels/work.cl"

#include "gpu/kernels/warps.cl"

#include "gpu/kernels/look_back.cl"

#include "gpu/kernels/walk_back.cl"

typedef struct {
    staging_t stagings[WARPS];
    fold_t warp_totals[3][WARPS]; /* for even phases, odd phases, and the tile ahead */
    ends_t ends;
    u32 ticket, lowest_fault;
    u64 tables[TABLES_SIZE];
} group_t;

/* Groups may start in any order, but one that has a ticket is running and can be waited for. */
INLINE u32 take_ticket(phase_t first, GLOBAL board_t *board, LOCAL group_t *group) {
    if (words_in(first) == 0 || group_count() == 1)
        return group_number();
    if (thread_number() == 0)
        group->ticket = count_round(&board->tickets, group_count() - 1);
    group_barrier();
    return same_in_warp(group->ticket);
}

INLINE void load_tile(work_t *work, u32 tile, u64 rows, bool is_last_use) {
    load_rows(work, (u64)tile * TILE_ROWS, rows - (u64)tile * TILE_ROWS, is_last_use);
}

INLINE void share_ends(ends_t ends, LOCAL group_t *group) {
    if (lane_number() == 0)
        group->ends = ends;
}

INLINE void fold_phase(phase_t phase, work_t *work, tree_t tree, u32 tile, LOCAL group_t *group,
                       bool is_in_place) {
    if (words_in(phase) == 0)
        return;
    LOCAL fold_t *warp_totals = group->warp_totals[phase.number % 2];
    total_warp(phase, work, warp_totals);
    group_barrier();
    /* The last phase has only reductions, which the last tile reports. */
    bool is_last = phase.number == PHASES - 1, walks = !is_ordered(phase) && !is_last;
    ends_t ends;
    if (tree.tiles == 1) {
        ends = ends_of_only_tile(phase, work->warp, warp_totals);
    } else if (walks && only_restarts(phase)) {
        ends.before = ends.after = walk_back_if_needed(phase, work->warp, tree, tile, warp_totals);
    } else {
        if (work->warp.number == (walks ? 0 : WARPS - 1)) {
            /* Later tiles take the total as leave to write over this one's inputs. */
            if (is_in_place)
                device_fence();
            if (!walks)
                publish(phase, work->warp, tree, tile, warp_totals);
        }
        if (is_last && tile != tree.tiles - 1)
            return;
        if (work->warp.number == 0) {
            if (walks)
                ends.before = ends.after =
                    walk_back(phase, work->warp, tree, tile, warp_totals, true);
            else
                ends = look_back(phase, work->warp, tree, tile);
            share_ends(ends, group);
        }
        group_barrier();
        ends = group->ends;
    }
    descend(phase, work, warp_totals, ends);
}

INLINE void total_first_phase(work_t *work, LOCAL fold_t *warp_totals) {
    phase_t first = phase_at(work->inputs, 0);
    UNROLLED
    for (int run = 0; run < RUNS; run++)
        evaluate_run(first, work, run);
    total_warp(first, work, warp_totals);
}

/* The first phase of the tile `lag` behind the ticket. False if there is no such tile. */
INLINE bool fold_behind(work_t *work, tree_t tree, u32 ticket, u32 lag, u64 rows,
                        LOCAL group_t *group) {
    bool has_ahead = ticket < tree.tiles, has_behind = ticket >= lag;
    phase_t first = phase_at(work->inputs, 0);
    work_t ahead = *work;
    if (has_ahead)
        load_tile(&ahead, ticket, rows, false);
    if (has_behind) {
        load_tile(work, ticket - lag, rows, true);
        if (work->warp.number == 0)
            share_ends(look_back(first, work->warp, tree, ticket - lag), group);
        total_first_phase(work, group->warp_totals[0]);
    }
    /* No row follows a partial tile, so its total may as well include the rows past the end. */
    ahead.part.limit = TILE_ROWS + 1;
    if (has_ahead)
        total_first_phase(&ahead, group->warp_totals[2]);
    group_barrier();
    if (has_ahead && work->warp.number == WARPS - 1)
        publish(first, work->warp, tree, ticket, group->warp_totals[2]);
    if (!has_behind)
        return false;
    /* Only now is it known that the tile has been totalled, so that it may be overwritten. */
    UNROLLED
    for (int run = 0; run < RUNS; run++)
        store(first, &work->rows, work->part, run, work->warp);
    descend(first, work, group->warp_totals[0], group->ends);
    return true;
}

/* The host sees this sooner than it hears from the driver that the launch is over. */
INLINE void signal_finished(GLOBAL mailbox_t *mailbox, u32 stamp) {
    group_barrier();
    if (thread_number() != 0)
        return;
    device_fence();
    *(volatile GLOBAL u32 *)&mailbox->finished[group_number()] = stamp;
}

#define FOLD_PHASE(number) \
    fold_phase(phase_at(work->inputs, number), work, tree, tile, group, is_in_place);

INLINE void run_phases(work_t *work, tree_t tree, u32 tile, LOCAL group_t *group,
                       bool is_in_place) {
    finish_first_phase(work);
    EACH_PHASE(FOLD_PHASE)
}

#define PREFETCH(buffer) \
    prefetch(inputs->buffer + (u64)tile * TILE_ROWS, TILE_ROWS * sizeof *inputs->buffer);

INLINE void prefetch_tile(const inputs_t *inputs, u32 tile) {
    EACH_LOADED(PREFETCH);
}

/* `stride` is the lag when looking ahead, and otherwise the tiles that each group takes. */
KERNEL run_pass(GLOBAL board_t *board, GLOBAL mailbox_t *mailbox, u64 rows, u64 stamp, u64 stride,
                u64 flags INPUT_PARAMETERS) {
    DECLARE_LOCAL group_t group;
    inputs_t inputs;
    READ_PARAMETERS(inputs);
    inputs.first_row = 0;
    inputs.tables = group.tables;
    compute_uniforms(&inputs);
    u32 tiles = (u32)((rows - 1) / TILE_ROWS + 1);
    tree_t tree = {(GLOBAL u64 *)tree_on(board, tiles), tiles, (u32)stamp};
    u32 ticket = take_ticket(phase_at(&inputs, 0), board, &group);
    u32 tile = LOOKS_AHEAD ? ticket - (u32)stride : ticket * (TAKES_TILES ? (u32)stride : 1);
    bool is_in_place = HAS_MASKED_STORE && !LOOKS_AHEAD && (flags & IS_IN_PLACE);

    work_t work;
    set_up_work(&work, &inputs, mailbox->totals, group.stagings, true);
    clear_tables(&inputs);
#if LOOKS_AHEAD
    if (!fold_behind(&work, tree, ticket, (u32)stride, rows, &group))
        return;
    fold_phase(phase_at(&inputs, 1), &work, tree, tile, &group, is_in_place);
#elif TAKES_TILES
    for (u32 next = tile; next < tile + (u32)stride && next < tiles; next++) {
        load_tile(&work, next, rows, true);
        finish_first_phase(&work);
    }
#else
    if (LEAD > 0 && tile + LEAD < tiles - 1)
        prefetch_tile(&inputs, tile + LEAD);
    if (LEAD > 0 && tile < tiles - 1) {
        load_inner_rows(&work, (u64)tile * TILE_ROWS, true);
        run_phases(&work, tree, tile, &group, is_in_place);
    } else {
        load_tile(&work, tile, rows, true);
        run_phases(&work, tree, tile, &group, is_in_place);
    }
#endif
    merge_tables(&inputs);
    if (report_fault(work.fault, board, tile, &group.lowest_fault)) {
        mailbox->faulted = 1;
        result_fence();
    }
    if (!LOOKS_AHEAD && (flags & SIGNALS))
        signal_finished(mailbox, (u32)stamp);
}
