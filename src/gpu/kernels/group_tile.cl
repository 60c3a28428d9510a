/* A step's tile, by a group of warps. */
#include "gpu/kernels/warps.cl"

typedef struct {
    staging_t stagings[WARPS];
    fold_t warp_totals[2][WARPS]; /* for even and odd phases */
    u32 lowest_fault;
    u64 tables[TABLES_SIZE];
} group_t;

INLINE void fold_phase(phase_t phase, work_t *work, step_t own, LOCAL group_t *group) {
    if (words_in(phase) == 0 || phase.number > own.stop)
        return;
    LOCAL fold_t *warp_totals = group->warp_totals[phase.number % 2];
    total_warp(phase, work, warp_totals);
    group_barrier();
    if (phase.number == own.stop) {
        fold_t total = total_of_tile(phase, work->warp, warp_totals);
        if (thread_number() == 0)
            entries_of(phase, own.board, own.tiles)[own.tile] = total;
    } else {
        descend(phase, work, warp_totals,
                own.is_alone ? ends_of_only_tile(phase, work->warp, warp_totals)
                             : ends_of_tile(phase, own));
    }
}

#define FOLD_PHASE(number) fold_phase(phase_at(work->inputs, number), work, own, group);

INLINE void run_tile(work_t *work, step_t own, LOCAL group_t *group) {
    u64 start = (u64)own.tile * TILE_ROWS;
    load_rows(work, start, own.rows - start, false);
    finish_first_phase(work);
    EACH_PHASE(FOLD_PHASE)
}
