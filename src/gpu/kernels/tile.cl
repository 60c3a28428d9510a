/* The fixed order within a tile: over a lane's rows, a warp's lanes and runs, and the warps.
 *
 * At each scale totals go up a balanced tree. On the way down, a prefix takes in the left sibling
 * at every level where its position has a set bit, from the highest. */

#define LANE_BITS (LANES > 32 ? 6 : LANES > 16 ? 5 : LANES > 8 ? 4 : 3)

typedef struct {
    fold_t before, after; /* the totals at the two ends of some rows */
} ends_t;

/* What one thread knows while it works on a tile. */
typedef struct {
    const inputs_t *inputs;
    int warp;
    part_t part;
    rows_t rows;
    fault_t fault;
} work_t;

INLINE fold_t fold_of_lane(int phase, fold_t fold, int lane) {
    UNROLLED
    for (int i = 0; i < words_in(phase); i++)
        fold.words[i] = read_lane(fold.words[i], lane);
    return fold;
}

/* Joins each lane's total with that of the lane across `bit`, which it returns. */
INLINE fold_t climb(int phase, fold_t *total, int bit) {
    fold_t sibling = *total;
    UNROLLED
    for (int i = 0; i < words_in(phase); i++)
        sibling.words[i] = read_opposite_lane(total->words[i], bit);
    bool is_right = !commutes(phase) && (lane_number() & bit);
    *total = combine(phase, is_right ? sibling : *total, is_right ? *total : sibling);
    return sibling;
}

/* Of each `width` neighbouring lanes. */
INLINE fold_t total_of_lanes(int phase, fold_t value, int width) {
    UNROLLED
    for (int bit = 1; bit < width; bit *= 2)
        climb(phase, &value, bit);
    return value;
}

/* Returns the total before each lane, going on from `before`. `*value` becomes the lanes' total. */
INLINE fold_t scan_lanes(int phase, fold_t *value, fold_t before, int width) {
    fold_t siblings[LANE_BITS];
    UNROLLED
    for (int level = 0; level < LANE_BITS; level++) {
        if (1 << level < width)
            siblings[level] = climb(phase, value, 1 << level);
    }
    UNROLLED
    for (int level = LANE_BITS - 1; level >= 0; level--) {
        if (1 << level < width && (lane_number() >> level & 1))
            before = combine(phase, before, siblings[level]);
    }
    return before;
}

/* Makes totals[i] that of the largest aligned block ending at i, if those below it are so already.
 * Returns the block's length. */
INLINE int close_blocks(int phase, fold_t *totals, int i, int count) {
    int length = (i + 1) & -(i + 1);
    UNROLLED
    for (int half_length = 1; half_length < count; half_length *= 2) {
        if (half_length < length)
            totals[i] = combine(phase, totals[i - half_length], totals[i]);
    }
    return length;
}

INLINE fold_t total_of_span(int phase, const work_t *work, int run, fold_t *totals) {
    UNROLLED
    for (int i = 0; i < SPAN; i++) {
        totals[i] = term(phase, work->inputs, &work->rows, work->part, run * SPAN + i);
        close_blocks(phase, totals, i, SPAN);
    }
    return totals[SPAN - 1];
}

/* Leaves the warp's total in its place among `warp_totals`. */
INLINE void total_warp(int phase, const work_t *work, LOCAL fold_t *warp_totals) {
    fold_t runs[RUNS], spans[SPAN];
    UNROLLED
    for (int run = 0; run < RUNS; run++) {
        runs[run] = total_of_span(phase, work, run, spans);
        if (is_ordered(phase))
            runs[run] = total_of_lanes(phase, runs[run], LANES);
        close_blocks(phase, runs, run, RUNS);
    }
    fold_t total = is_ordered(phase) ? runs[RUNS - 1] : total_of_lanes(phase, runs[RUNS - 1], LANES);
    if (lane_number() == 0)
        warp_totals[work->warp] = total;
}

INLINE void evaluate_run(int phase, work_t *work, int run) {
    UNROLLED
    for (int i = run * SPAN; i < (run + 1) * SPAN; i++)
        evaluate(phase, work->inputs, &work->rows, work->part, i, &work->fault);
}

INLINE void finish_run(int phase, work_t *work, int run, LOCAL u64 *staging) {
    evaluate_run(phase, work, run);
    store(phase, work->inputs, &work->rows, work->part, run, staging);
}

/* Gives each row its prefixes for `phase`, and takes it through the next phase. */
INLINE void descend(int phase, work_t *work, const LOCAL fold_t *warp_totals, ends_t tile,
                    LOCAL u64 *staging, GLOBAL u64 *results) {
    /* Rows past the end hold the identity, which only a float's tree would notice. */
    if (!is_ordered(phase) && thread_number() == 0 && work->part.limit <= TILE_ROWS)
        report_totals(phase, results, tile.after);
    fold_t warp_total = warp_totals[lane_number() % WARPS];
    fold_t warp_starts = scan_lanes(phase, &warp_total, tile.before, WARPS);
    fold_t next_warp = fold_of_lane(phase, warp_starts, (work->warp + 1) % WARPS);
    fold_t run_starts[RUNS + 1], runs[RUNS];
    run_starts[0] = fold_of_lane(phase, warp_starts, work->warp);

    UNROLLED
    for (int run = 0; run < RUNS; run++) {
        fold_t row_starts[SPAN + 1], spans[SPAN];
        runs[run] = total_of_span(phase, work, run, spans);
        row_starts[0] = scan_lanes(phase, &runs[run], run_starts[run], LANES);
        int length = close_blocks(phase, runs, run, RUNS);
        /* A block that ends here may have begun before these rows, so its end comes from above. */
        run_starts[run + 1] = length < RUNS ? combine(phase, run_starts[run + 1 - length], runs[run])
                              : work->warp < WARPS - 1 ? next_warp
                                                          : tile.after;
        UNROLLED
        for (int i = 0; i < SPAN; i++)
            row_starts[i + 1] = combine(phase, row_starts[i & (i + 1)], spans[i]);
        if (is_ordered(phase)) {
            fold_t next_lane = fold_of_lane(phase, row_starts[0], (lane_number() + 1) % LANES);
            row_starts[SPAN] = lane_number() < LANES - 1 ? next_lane : run_starts[run + 1];
        }
        UNROLLED
        for (int i = 0; i < SPAN; i++) {
            take_prefixes(phase, &work->rows, run * SPAN + i, row_starts[i], row_starts[i + 1]);
            if (is_ordered(phase) && is_last_row(work->part, run * SPAN + i))
                report_totals(phase, results, row_starts[i + 1]);
        }
        finish_run(phase + 1, work, run, staging);
    }
}
