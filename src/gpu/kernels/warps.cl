/* The fixed order within a tile: over a warp's lanes and runs, and over the warps.
 *
 * At each scale totals go up a balanced tree. On the way down, a prefix takes in the left sibling
 * at every level where its position has a set bit, from the highest. */

#define LANE_BITS (LANES == 32 ? 5 : 4)

INLINE fold_t fold_of_lane(phase_t phase, warp_t warp, fold_t fold, int lane) {
    UNROLLED
    for (int i = 0; i < words_in(phase); i++)
        fold.words[i] = read_lane(warp, fold.words[i], lane);
    return fold;
}

/* Joins each lane's total with that of the lane across `bit`, which it returns. */
INLINE fold_t climb(phase_t phase, warp_t warp, fold_t *total, int bit) {
    fold_t own = *total, sibling = own;
    UNROLLED
    for (int i = 0; i < words_in(phase); i++)
        sibling.words[i] = read_opposite_lane(warp, own.words[i], bit);
    bool is_right = !commutes(phase) && (lane_number() & bit);
    *total = combine(phase, is_right ? sibling : own, is_right ? own : sibling);
    return sibling;
}

/* Of each `width` neighbouring lanes. */
INLINE fold_t total_of_lanes(phase_t phase, warp_t warp, fold_t value, int width) {
    UNROLLED
    for (int bit = 1; bit < width; bit *= 2)
        climb(phase, warp, &value, bit);
    return value;
}

/* Returns the total before each lane, going on from `before`. `*value` becomes the lanes' total. */
INLINE fold_t scan_lanes(phase_t phase, warp_t warp, fold_t *value, fold_t before, int width) {
    fold_t siblings[LANE_BITS];
    UNROLLED
    for (int level = 0; level < LANE_BITS; level++) {
        if (1 << level < width)
            siblings[level] = climb(phase, warp, value, 1 << level);
    }
    UNROLLED
    for (int level = LANE_BITS - 1; level >= 0; level--) {
        if (1 << level < width && (lane_number() >> level & 1))
            before = combine(phase, before, siblings[level]);
    }
    return before;
}

/* Leaves the warp's total in its place among `warp_totals`. */
INLINE void total_warp(phase_t phase, const work_t *work, LOCAL fold_t *warp_totals) {
    fold_t runs[RUNS], blocks[SPAN];
    UNROLLED
    for (int run = 0; run < RUNS; run++) {
        runs[run] = total_of_span(phase, work, run, blocks);
        if (is_ordered(phase))
            runs[run] = total_of_lanes(phase, work->warp, runs[run], LANES);
        close_blocks(phase, runs, run, RUNS);
    }
    if (!is_ordered(phase))
        runs[RUNS - 1] = total_of_lanes(phase, work->warp, runs[RUNS - 1], LANES);
    if (lane_number() == 0)
        warp_totals[work->warp.number] = runs[RUNS - 1];
}

INLINE fold_t total_of_tile(phase_t phase, warp_t warp, const LOCAL fold_t *warp_totals) {
    return total_of_lanes(phase, warp, warp_totals[lane_number() % WARPS], WARPS);
}

INLINE ends_t ends_of_only_tile(phase_t phase, warp_t warp, const LOCAL fold_t *warp_totals) {
    ends_t ends;
    ends.before = identity(phase);
    ends.after = combine(phase, ends.before, total_of_tile(phase, warp, warp_totals));
    return ends;
}

/* Gives each row its prefixes for `phase`, and takes it through the next phase. */
INLINE void descend(phase_t phase, work_t *work, const LOCAL fold_t *warp_totals, ends_t tile) {
    warp_t warp = work->warp;
    fold_t total = warp_totals[lane_number() % WARPS];
    fold_t warp_starts = scan_lanes(phase, warp, &total, tile.before, WARPS);
    /* Rows past the end hold the identity, which only an ordered phase would notice. */
    if (!is_ordered(phase) && thread_number() == 0 && work->part.limit <= TILE_ROWS)
        report_totals(phase, work->results, combine(phase, tile.before, total));
    fold_t next_warp = is_ordered(phase)
                           ? fold_of_lane(phase, warp, warp_starts, (warp.number + 1) % WARPS)
                           : total;
    fold_t run_starts[RUNS + 1], runs[RUNS];
    run_starts[0] = fold_of_lane(phase, warp, warp_starts, warp.number);

    UNROLLED
    for (int run = 0; run < RUNS; run++) {
        fold_t blocks[SPAN];
        ends_t span;
        runs[run] = total_of_span(phase, work, run, blocks);
        span.before = span.after = scan_lanes(phase, warp, &runs[run], run_starts[run], LANES);
        int closed = close_blocks(phase, runs, run, RUNS);
        /* A block that ends here may have begun before these rows, so its end comes from above. */
        if (closed < RUNS)
            run_starts[run + 1] = combine(phase, run_starts[run + 1 - closed], runs[run]);
        else
            run_starts[run + 1] = warp.number < WARPS - 1 ? next_warp : tile.after;
        if (is_ordered(phase)) {
            fold_t next_lane = fold_of_lane(phase, warp, span.before, (lane_number() + 1) % LANES);
            span.after = lane_number() < LANES - 1 ? next_lane : run_starts[run + 1];
        }
        descend_span(phase, work, run, blocks, span);
    }
}
