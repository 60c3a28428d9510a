/* A step's tile, by one thread from end to end, which suits a device that is a CPU. The tile is
 * long, and is taken a span at a time. */

typedef struct {
    staging_t stagings[1];
    u32 lowest_fault;
    u64 tables[TABLES_SIZE];
} group_t;

/* A phase's place in the fixed order. Like a binary counter of spans, it has a block for each set
 * bit: the block's total, and the prefix before it. */
typedef struct {
    fold_t totals[32], starts[32];
} blocks_t;

typedef struct {
    fold_t running[PHASES], tile_after[PHASES];
    u32 spans_done, spans;
} progress_t;

/* Returns the total after one more span. */
INLINE fold_t add_span(phase_t phase, blocks_t *blocks, u32 spans_done, fold_t before,
                       fold_t total) {
    if (is_ordered(phase)) {
        int level = 0;
        for (; spans_done >> level & 1; level++) {
            total = combine(phase, blocks->totals[level], total);
            before = blocks->starts[level];
        }
        blocks->totals[level] = total;
        blocks->starts[level] = before;
    }
    return combine(phase, before, total);
}

INLINE void fold_phase(phase_t phase, work_t *work, step_t own, progress_t *progress,
                       blocks_t *blocks) {
    if (words_in(phase) == 0 || phase.number > own.stop)
        return;
    fold_t span_blocks[SPAN], total = total_of_span(phase, work, 0, span_blocks);
    ends_t span;
    span.before = progress->running[phase.number];
    span.after = progress->running[phase.number] =
        add_span(phase, &blocks[phase.number], progress->spans_done, span.before, total);
    if (phase.number == own.stop)
        return;
    if (progress->spans_done + 1 == progress->spans && !own.is_alone)
        span.after = progress->tile_after[phase.number];
    descend_span(phase, work, 0, span_blocks, span);
}

#define FOLD_PHASE(number) fold_phase(phase_at(work->inputs, number), work, own, progress, blocks);

INLINE void run_span(work_t *work, step_t own, progress_t *progress, blocks_t *blocks, u64 start,
                     u64 left) {
    load_rows(work, start, left, false);
    finish_first_phase(work);
    EACH_PHASE(FOLD_PHASE)
    progress->spans_done++;
}

/* With `stop` a constant, each step gets a loop that does only its own work. */
INLINE void run_whole_spans(work_t *work, step_t own, int stop, progress_t *progress,
                            blocks_t *blocks, u64 start, u64 end) {
    own.stop = stop;
    work->has_effects = stop >= PHASES - 1;
    /* A scan's loop is too short to run at full speed, and PoCL does not unroll it. A pragma would
     * also reach the loops that get vectorised, where it can crash LLVM 15. */
    for (; SPAN == 1 && PHASES > 1 && stop == PHASES && start + 4 <= end; start += 4) {
        UNROLLED
        for (int i = 0; i < 4; i++)
            run_span(work, own, progress, blocks, start + i, SPAN + 1);
    }
    for (; start < end; start += SPAN)
        run_span(work, own, progress, blocks, start, SPAN + 1);
}

#define RUN_IF_STOPPING_AT(number)                                           \
    if (words_in(phase_at(work->inputs, number)) > 0 && own.stop == number)  \
        run_whole_spans(work, own, number, &progress, blocks, start, limit); \
    else

INLINE void run_tile(work_t *work, step_t own, LOCAL group_t *group) {
    blocks_t blocks[PHASES];
    progress_t progress;
    progress.spans_done = 0;
    progress.spans = (u32)(own.tile_rows / SPAN);
    UNROLLED
    for (int number = 0; number < PHASES; number++) {
        phase_t phase = phase_at(work->inputs, number);
        ends_t ends = {identity(phase), identity(phase)};
        if (words_in(phase) > 0 && phase.number < own.stop && !own.is_alone)
            ends = ends_of_tile(phase, own);
        progress.running[phase.number] = ends.before;
        progress.tile_after[phase.number] = ends.after;
    }

    /* All but the launch's last span are known to be whole, which drops their tests of each row. */
    u64 start = own.tile * own.tile_rows, end = start + own.tile_rows;
    u64 limit = end < own.rows ? end : (own.rows - 1) / SPAN * SPAN;
    EACH_PHASE(RUN_IF_STOPPING_AT)
    run_whole_spans(work, own, PHASES, &progress, blocks, start, limit);
    if (end >= own.rows)
        run_span(work, own, &progress, blocks, limit, own.rows - limit);

    UNROLLED
    for (int number = 0; number < PHASES; number++) {
        phase_t phase = phase_at(work->inputs, number);
        if (words_in(phase) > 0 && phase.number == own.stop)
            entries_of(phase, own.board, own.tiles)[own.tile] = progress.running[phase.number];
        if (!is_ordered(phase) && own.is_alone)
            report_totals(phase, work->results, progress.running[phase.number]);
    }
}
