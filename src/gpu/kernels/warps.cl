/* The fixed order within a tile: over a warp's lanes and runs, and over the warps.
 *
 * At each scale totals go up a balanced tree. On the way down, a prefix takes in the left sibling
 * at every level where its position has a set bit, from the highest. */

#define LANE_BITS (LANES == 32 ? 5 : 4)

/* Whether rows may be grouped in any way, but not swapped. */
INLINE bool is_in_sequence(phase_t phase) {
    return !is_ordered(phase) && !commutes(phase);
}

INLINE fold_t fold_of_lane(phase_t phase, warp_t warp, fold_t fold, int lane) {
    UNROLLED
    for (int i = 0; i < words_in(phase); i++)
        fold.words[i] = read_lane(warp, fold.words[i], lane);
    return fold;
}

INLINE fold_t fold_of_earlier_lane(phase_t phase, warp_t warp, fold_t fold, int back) {
    UNROLLED
    for (int i = 0; i < words_in(phase); i++)
        fold.words[i] = read_earlier_lane(warp, fold.words[i], back);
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

/* Each lane takes in a window that doubles, which is half the work of a tree. */
INLINE fold_t scan_in_sequence(phase_t phase, warp_t warp, fold_t *value, fold_t before,
                               int width) {
    int lane = lane_number() % width;
    UNROLLED
    for (int back = 1; back < width; back *= 2) {
        fold_t earlier = fold_of_earlier_lane(phase, warp, *value, back);
        if (lane >= back)
            *value = combine(phase, earlier, *value);
    }
    fold_t earlier = fold_of_earlier_lane(phase, warp, *value, 1);
    *value = fold_of_lane(phase, warp, *value, width - 1);
    return lane > 0 ? combine(phase, before, earlier) : before;
}

#if HAS_VOTES
/* The same, but a vote tells each lane how far back its run goes, so flags need not be exchanged.
 */
INLINE fold_t scan_flagged(phase_t phase, warp_t warp, fold_t *value, fold_t before, int width) {
    flagged_t joint = flagged_in(phase);
    int lane = lane_number() % width;
    u32 flags = lanes_where(value->words[joint.flag] != 0) & (~0U >> (32 - width));
    int reach = lane - highest_bit((flags & ~(~1U << lane)) | 1);
    fold_t own = *value;
    UNROLLED
    for (int back = 1; back < width; back *= 2) {
        fold_t earlier = own;
        own.words[joint.flag] = 0;
        UNROLLED
        for (int i = 0; i < words_in(phase); i++) {
            if (i > joint.flag || i < (joint.forwards ? joint.first : joint.flag))
                earlier.words[i] = read_earlier_lane(warp, own.words[i], back);
        }
        fold_t both = combine(phase, earlier, own);
        UNROLLED
        for (int i = 0; i < words_in(phase); i++) {
            if (back <= (i >= joint.first && i <= joint.flag ? reach : lane))
                own.words[i] = both.words[i];
        }
    }
    /* A value that is only forwarded comes straight from the last lane with a flag. */
    u32 earlier_flags = flags & ~(~0U << lane);
    fold_t earlier;
    UNROLLED
    for (int i = 0; i < words_in(phase); i++) {
        bool is_forwarded = joint.forwards && i >= joint.first && i < joint.flag;
        if (i == joint.flag) {
            earlier.words[i] = earlier_flags != 0;
            value->words[i] = flags != 0;
        } else {
            earlier.words[i] = is_forwarded
                                   ? read_lane(warp, own.words[i], highest_bit(earlier_flags))
                                   : read_earlier_lane(warp, own.words[i], 1);
            value->words[i] =
                read_lane(warp, own.words[i], is_forwarded ? highest_bit(flags) : width - 1);
        }
    }
    return lane > 0 ? combine(phase, before, earlier) : before;
}
#endif

/* Returns the total before each lane, going on from `before`. `*value` becomes the lanes' total. */
INLINE fold_t scan_lanes(phase_t phase, warp_t warp, fold_t *value, fold_t before, int width) {
#if HAS_VOTES
    if (is_in_sequence(phase) && flagged_in(phase).flag > 0)
        return scan_flagged(phase, warp, value, before, width);
#endif
    if (is_in_sequence(phase))
        return scan_in_sequence(phase, warp, value, before, width);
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
INLINE void total_warp(phase_t phase, work_t *work, LOCAL fold_t *warp_totals) {
    fold_t runs[RUNS], blocks[SPAN];
    UNROLLED
    for (int run = 0; run < RUNS; run++) {
        runs[run] = total_of_span(phase, work, run, blocks);
        if (is_in_sequence(phase)) {
            fold_t before = run > 0 ? runs[run - 1] : identity(phase);
            work->spans_before[run] = scan_lanes(phase, work->warp, &runs[run], before, LANES);
            runs[run] = run > 0 ? combine(phase, before, runs[run]) : runs[run];
            continue;
        }
        if (is_ordered(phase))
            runs[run] = total_of_lanes(phase, work->warp, runs[run], LANES);
        close_blocks(phase, runs, run, RUNS);
    }
    if (!is_ordered(phase) && commutes(phase))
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
        if (is_in_sequence(phase)) {
            span.before = span.after = combine(phase, run_starts[0], work->spans_before[run]);
            descend_span(phase, work, run, blocks, span);
            continue;
        }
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
