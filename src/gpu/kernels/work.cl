/* What one thread does with its own rows, in every kind of kernel. */

INLINE phase_t phase_at(const inputs_t *inputs, int number) {
    phase_t phase = {number, inputs};
    return phase;
}

typedef struct {
    fold_t before, after; /* the totals at the two ends of some rows */
} ends_t;

typedef struct {
    const inputs_t *inputs;
    GLOBAL u64 *results; /* by slot */
    warp_t warp;
    bool has_effects; /* false while the rows are only being totalled */
    part_t part;
    rows_t rows;
    fold_t spans_before[RUNS]; /* within the warp, if the phase is in sequence */
    fault_t fault;
} work_t;

INLINE void set_up_work(work_t *work, const inputs_t *inputs, GLOBAL u64 *results,
                        LOCAL staging_t *stagings, bool has_effects) {
    work->inputs = inputs;
    work->results = results;
    work->warp.number = same_in_warp((int)((u32)thread_number() / LANES));
    work->warp.staging = stagings + work->warp.number;
    work->has_effects = has_effects;
    work->fault.key = NO_FAULT;
}

/* `left` counts the rows from `start` to the end of the launch. */
INLINE void load_rows(work_t *work, u64 start, u64 left, bool is_last_use) {
    work->part = part_of(start, left, work->warp.number);
    load(work->inputs, &work->rows, work->part, is_last_use);
}

/* The same for a tile that rows are known to follow, which drops every test of a row. */
INLINE void load_inner_rows(work_t *work, u64 start, bool is_last_use) {
    work->part = part_of(start, TILE_ROWS + 1, work->warp.number);
    work->part.limit = TILE_ROWS + 1;
    load(work->inputs, &work->rows, work->part, is_last_use);
}

INLINE void evaluate_run(phase_t phase, work_t *work, int run) {
    UNROLLED
    for (int i = run * SPAN; i < (run + 1) * SPAN; i++)
        evaluate(phase, &work->rows, work->part, i, &work->fault);
}

INLINE void finish_run(phase_t phase, work_t *work, int run) {
    evaluate_run(phase, work, run);
    if (work->has_effects)
        store(phase, &work->rows, work->part, run, work->warp);
}

INLINE void finish_first_phase(work_t *work) {
    UNROLLED
    for (int run = 0; run < RUNS; run++)
        finish_run(phase_at(work->inputs, 0), work, run);
}

/* Makes totals[i] that of the largest aligned block ending at i, if those below it are so already.
 * Returns the block's length. */
INLINE int close_blocks(phase_t phase, fold_t *totals, int i, int count) {
    int rows = (i + 1) & -(i + 1);
    UNROLLED
    for (int half_rows = 1; half_rows < count; half_rows *= 2) {
        if (half_rows < rows)
            totals[i] = combine(phase, totals[i - half_rows], totals[i]);
    }
    return rows;
}

/* From such blocks and starts[0], finds the total before each later entry, and after the last. */
INLINE void find_starts(phase_t phase, const fold_t *blocks, fold_t *starts, int count) {
    UNROLLED
    for (int i = 0; i < count; i++)
        starts[i + 1] = combine(phase, starts[i & (i + 1)], blocks[i]);
}

/* Leaves the span's blocks or, where order is free, just its terms. */
INLINE fold_t total_of_span(phase_t phase, const work_t *work, int run, fold_t *blocks) {
    fold_t total;
    UNROLLED
    for (int i = 0; i < SPAN; i++) {
        blocks[i] = term(phase, &work->rows, work->part, run * SPAN + i);
        if (is_ordered(phase))
            close_blocks(phase, blocks, i, SPAN);
        total = is_ordered(phase) || i == 0 ? blocks[i] : combine(phase, total, blocks[i]);
    }
    return total;
}

/* Gives a span's rows their prefixes for `phase`, and takes them through the next phase.
 * `span.after` matters only if the phase is ordered, where its last block may begin earlier. */
INLINE void descend_span(phase_t phase, work_t *work, int run, const fold_t *blocks, ends_t span) {
    fold_t starts[SPAN + 1];
    starts[0] = span.before;
    if (is_ordered(phase)) {
        find_starts(phase, blocks, starts, SPAN);
        starts[SPAN] = span.after;
    }
    UNROLLED
    for (int i = 0; i < SPAN; i++) {
        if (!is_ordered(phase))
            starts[i + 1] = combine(phase, starts[i], blocks[i]);
        take_prefixes(phase, &work->rows, run * SPAN + i, starts[i], starts[i + 1]);
        if (is_ordered(phase) && is_last_row(work->part, run * SPAN + i))
            report_totals(phase, work->results, starts[i + 1]);
    }
    finish_run(phase_at(work->inputs, phase.number + 1), work, run);
}

/* These two are for the whole group, around all its rows. */
INLINE void clear_tables(const inputs_t *inputs) {
    UNROLLED
    for (int i = 0; i < TALLIES; i++)
        clear_table(tally_at(inputs, i));
    if (TALLIES > 0)
        group_barrier();
}

INLINE void merge_tables(const inputs_t *inputs) {
    if (TALLIES > 0)
        group_barrier();
    UNROLLED
    for (int i = 0; i < TALLIES; i++)
        merge_table(tally_at(inputs, i));
}

INLINE GLOBAL fault_t *faults_on(GLOBAL board_t *board) {
    return (GLOBAL fault_t *)(board + 1);
}

INLINE GLOBAL void *tree_on(GLOBAL board_t *board, u64 tiles) {
    return faults_on(board) + (HAS_CHECKS ? tiles : 0);
}

/* Records the tile's first fault. True in the thread that had it. */
INLINE bool report_fault(fault_t fault, GLOBAL board_t *board, u32 tile, LOCAL u32 *lowest) {
    if (!HAS_CHECKS)
        return false;
    /* Within a tile, the low half of a key decides. */
    if (thread_number() == 0)
        *lowest = ~0U;
    group_barrier();
    if (fault.key != NO_FAULT)
        lower_to(lowest, (u32)fault.key);
    group_barrier();
    if (fault.key == NO_FAULT || *lowest != (u32)fault.key)
        return false;
    faults_on(board)[tile] = fault;
    raise_to(&board->faulted, ~tile);
    return true;
}
