/* A whole pass in one launch.
 *
 * Plainly, a group totals its tile, waits for the tiles before it and scans, with no loads in
 * flight while it waits. With LOOKS_AHEAD it totals one tile and scans another, `lag` tiles behind.
 * That one is still in the L2 cache and its predecessors have long been published, so the memory
 * stays busy. The price is evaluating the first phase twice. */
#include "gpu/kernels/tile.cl"

#include "gpu/kernels/chain.cl"

typedef struct {
    fold_t warp_totals[3][WARPS]; /* for even phases, odd phases, and the tile ahead */
    ends_t ends;
    u64 staging[WARPS][STAGING_WORDS];
    u32 ticket;
} group_t;

/* Groups may start in any order, but one that has a ticket is running and can be waited for. */
INLINE u32 take_ticket(GLOBAL board_t *board, LOCAL group_t *group) {
    if (words_in(0) == 0 || group_count() == 1)
        return group_number();
    if (thread_number() == 0)
        group->ticket = count_round(&board->tickets, group_count() - 1);
    group_barrier();
    return same_in_warp(group->ticket);
}

INLINE void start_work(work_t *work, u32 tile, u64 rows, bool is_last_use) {
    work->part = part_of(tile, rows, work->warp);
    load(work->inputs, &work->rows, work->part, is_last_use);
}

INLINE void fold_phase(int phase, work_t *work, tree_t tree, u32 tile, LOCAL group_t *group,
                       GLOBAL u64 *results) {
    if (words_in(phase) == 0)
        return;
    LOCAL fold_t *warp_totals = group->warp_totals[phase % 2];
    total_warp(phase, work, warp_totals);
    group_barrier();
    ends_t ends = {identity(phase), identity(phase)};
    if (tree.tiles == 1) {
        ends.after = combine(phase, ends.before, total_of_lanes(phase, warp_totals[lane_number() % WARPS], WARPS));
    } else {
        if (work->warp == WARPS - 1)
            publish(phase, tree, tile, warp_totals);
        /* The last phase has only reductions, which the last row reports. */
        if (phase == PHASES - 1 && tile != tree.tiles - 1)
            return;
        if (work->warp == 0)
            look_back(phase, tree, tile, &group->ends);
        group_barrier();
        ends = group->ends;
    }
    descend(phase, work, warp_totals, ends, group->staging[work->warp], results);
}

INLINE void finish_first_phase(work_t *work, LOCAL group_t *group) {
    UNROLLED
    for (int run = 0; run < RUNS; run++)
        finish_run(0, work, run, group->staging[work->warp]);
}

/* The first phase of the tile `lag` behind the ticket. False if there is no such tile. */
INLINE bool fold_behind(work_t *work, tree_t tree, u32 ticket, u32 lag,
                        u64 rows, LOCAL group_t *group, GLOBAL u64 *results) {
    bool has_ahead = ticket < tree.tiles, has_behind = ticket >= lag;
    work_t ahead = *work;
    if (has_ahead)
        start_work(&ahead, ticket, rows, false);
    if (has_behind) {
        start_work(work, ticket - lag, rows, true);
        if (work->warp == 0)
            look_back(0, tree, ticket - lag, &group->ends);
        UNROLLED
        for (int run = 0; run < RUNS; run++)
            evaluate_run(0, work, run);
        total_warp(0, work, group->warp_totals[0]);
    }
    if (has_ahead) {
        UNROLLED
        for (int run = 0; run < RUNS; run++)
            evaluate_run(0, &ahead, run);
        total_warp(0, &ahead, group->warp_totals[2]);
    }
    group_barrier();
    if (has_ahead && work->warp == WARPS - 1)
        publish(0, tree, ticket, group->warp_totals[2]);
    if (!has_behind)
        return false;
    /* Only now is it known that the tile has been totalled, so that it may be overwritten. */
    UNROLLED
    for (int run = 0; run < RUNS; run++)
        store(0, work->inputs, &work->rows, work->part, run, group->staging[work->warp]);
    descend(0, work, group->warp_totals[0], group->ends, group->staging[work->warp], results);
    return true;
}

INLINE void report_fault(fault_t fault, GLOBAL board_t *board, GLOBAL mailbox_t *mailbox) {
    u64 high = ~fault.key << 8;
    if (fault.key == NO_FAULT || high < read_shared(&board->fault[7]))
        return;
    mailbox->faulted = 1;
    system_fence();
    for (int i = 0; i < 8; i++)
        raise_to(&board->fault[i], high | (fault.detail >> 8 * i & 0xff));
}

/* The host sees this sooner than it hears from the driver that the launch is over. */
INLINE void signal_finished(GLOBAL mailbox_t *mailbox, u32 stamp) {
    group_barrier();
    if (thread_number() != 0)
        return;
    device_fence();
    *(volatile GLOBAL u32 *)&mailbox->finished[group_number()] = stamp;
}

#define FOLD_PHASE(phase) fold_phase(phase, &work, tree, tile, &group, mailbox->totals);

KERNEL run_pass(GLOBAL board_t *board, GLOBAL mailbox_t *mailbox, u64 rows, u64 stamp, u64 lag,
                u64 signals INPUT_PARAMETERS) {
    DECLARE_LOCAL group_t group;
    inputs_t inputs;
    READ_PARAMETERS(inputs);
    compute_uniforms(&inputs);
    tree_t tree = {(GLOBAL u64 *)(board + 1), (u32)((rows - 1) / TILE_ROWS + 1), (u32)stamp};
    u32 ticket = take_ticket(board, &group), tile = ticket - (u32)lag;

    work_t work;
    work.inputs = &inputs;
    work.warp = same_in_warp(thread_number() / LANES);
    work.fault.key = NO_FAULT;
#if LOOKS_AHEAD
    if (!fold_behind(&work, tree, ticket, (u32)lag, rows, &group, mailbox->totals))
        return;
    FOLD_PHASE(1)
#else
    start_work(&work, tile, rows, true);
    finish_first_phase(&work, &group);
    EACH_PHASE(FOLD_PHASE)
#endif
    report_fault(work.fault, board, mailbox);
    if (!LOOKS_AHEAD && signals)
        signal_finished(mailbox, (u32)stamp);
}
