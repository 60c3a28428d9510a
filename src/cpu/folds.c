/* Reductions, counts and scans across tiles, chunks and threads.
 *
 * A float scan builds its chunk's tree on the way up in one phase, and walks down it in the next.
 * The tree keeps every second level: each is a quarter as long as the one below. */
#include "core/threads.h"
#include "cpu/worker.h"

static size_t size_of(const pl_fold *fold) {
    return pl_types[fold->node->type].size;
}

static bool is_ordered(const pl_fold *fold) {
    return fold->loops->up != NULL;
}

/* A level is scanned in whole blocks, and to one entry past its end. */
static size_t level_room(size_t count) {
    return (count / PL_BLOCK + 1) * PL_BLOCK;
}

size_t pl_tree_bytes(size_t chunk) {
    size_t entries = 0;
    for (size_t count = chunk; count > 0; count /= 4)
        entries += level_room(count / 4);
    return entries * sizeof(double);
}

static char *tree_of(const pl_worker *worker, const pl_fold *fold) {
    return worker->trees + fold->tree * worker->run->tree_bytes;
}

/* Where a tile's quads are in the lowest level. */
static char *quads_of(const pl_worker *worker, const pl_fold *fold, const pl_tile *tile) {
    return tree_of(worker, fold) + (tile->first & (worker->run->chunk - 1)) / 4 * size_of(fold);
}

static uint64_t read_entry(const pl_fold *fold, const char *level, size_t entry) {
    return pl_read_scalar(fold->node->type, level + entry * size_of(fold));
}

static void write_entry(const pl_fold *fold, char *level, size_t entry, uint64_t bits) {
    memcpy(level + entry * size_of(fold), &bits, size_of(fold));
}

/* Builds the levels above one of `count` entries; returns the total if that is a power of two. */
static uint64_t climb(const pl_fold *fold, char *level, size_t count) {
    for (; count >= 4; count /= 4) {
        char *above = level + level_room(count) * size_of(fold);
        fold->loops->up(above, level, pl_divide_up(count, PL_BLOCK));
        level = above;
    }
    uint64_t first = read_entry(fold, level, 0);
    return count == 2 ? fold->loops->combine(first, read_entry(fold, level, 1)) : first;
}

/* Turns a level's totals into their exclusive scan. */
static void descend(const pl_fold *fold, const pl_fold_state *state, char *level, size_t count,
                    bool is_full) {
    if (count == 0) {
        write_entry(fold, level, 0, state->before);
        return;
    }
    char *above = level + level_room(count) * size_of(fold);
    descend(fold, state, above, count / 4, is_full);
    fold->loops->down(level, level, above, level_room(count) / PL_BLOCK, false, level);
    /* A full chunk's total may join blocks from before the chunk, so the trade has the answer. */
    if (is_full)
        write_entry(fold, level, count, state->after);
}

void pl_start_folds(pl_worker *worker) {
    const pl_cpu_program *program = worker->run->program;
    for (int i = 0; i < program->fold_count; i++) {
        pl_fold_state *state = &worker->folds[i];
        state->carry.rows = 0;
        state->after = state->running[0] = state->running[1] = program->folds[i].node->bits;
    }
}

/* Where order is free, one running total is enough. */
static void push(const pl_fold *fold, pl_carry *carry, size_t rows, uint64_t total) {
    if (is_ordered(fold)) {
        pl_carry_push(carry, fold->loops->combine, rows, total);
    } else {
        carry->partials[0] = carry->rows ? fold->loops->combine(carry->partials[0], total) : total;
        carry->rows = 1;
    }
}

static uint64_t total_of(const pl_fold *fold, const pl_carry *carry) {
    return pl_carry_total(carry, fold->loops->combine, fold->node->bits);
}

static void total_tile(const pl_fold *fold, pl_carry *carry, const char *values,
                       const uint64_t *mask, size_t rows) {
    for (size_t done = 0, piece; done < rows; done += piece) {
        piece = is_ordered(fold) ? pl_floor_power(rows - done) : rows;
        uint64_t total, identity = fold->node->bits;
        if (piece >= PL_BLOCK) {
            total = fold->loops->total(values + done * size_of(fold),
                                       mask ? mask + done / PL_BLOCK : NULL, piece / PL_BLOCK,
                                       identity);
        } else {
            uint64_t own = (pl_first_rows(piece) << done) & (mask ? *mask : UINT64_MAX);
            total = fold->loops->total(values, &own, 1, identity);
        }
        push(fold, carry, piece, total);
    }
}

static void sum_tile(const pl_fold *fold, pl_carry *carry, const pl_step *step,
                     const pl_tile *tile) {
    for (size_t done = 0, piece; done < tile->rows; done += piece) {
        piece = pl_floor_power(tile->rows - done);
        const void *operands[PL_SUM_OPERANDS];
        for (int i = 0; i < PL_SUM_OPERANDS; i++) {
            size_t skipped =
                step->merged_varying >> i & 1 ? done * tile->cursors[step->merged[i]].bits / 8 : 0;
            operands[i] = (char *)pl_address(tile, step->merged[i]) + skipped;
        }
        push(fold, carry, piece, step->sum(operands, step->merged_varying, piece / PL_BLOCK));
    }
}

void pl_fold_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_cpu_program *program = worker->run->program;
    const pl_fold *fold = &program->folds[step->fold];
    pl_carry *carry = &worker->folds[step->fold].carry;
    const void *values = pl_address(tile, step->in[PL_VALUE]);
    const uint64_t *mask = step->in[PL_MASK] ? pl_address(tile, step->in[PL_MASK]) : NULL;
    if (step->sum && tile->rows >= PL_BLOCK)
        sum_tile(fold, carry, step, tile);
    else if (fold->node->op == PL_COUNT)
        push(fold, carry, 1, program->loops->count(mask, tile->rows));
    else if (fold->node->op == PL_PREFIX && is_ordered(fold))
        fold->loops->up(quads_of(worker, fold, tile), values, tile->blocks);
    /* Alone, an integer scan just runs on from one chunk into the next. */
    else if (fold->node->op == PL_REDUCE || !worker->is_alone)
        total_tile(fold, carry, values, mask, tile->rows);
}

void pl_scan_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_fold *fold = &worker->run->program->folds[step->fold];
    bool inclusive = step->node->op == PL_SCAN;
    void *out = pl_address(tile, step->out);
    const void *values = pl_address(tile, step->in[PL_VALUE]);
    uint64_t *running = &worker->folds[step->fold].running[inclusive];
    if (is_ordered(fold))
        fold->loops->down(out, values, quads_of(worker, fold, tile), tile->blocks, inclusive,
                          pl_wanted(tile, values));
    else
        *running = fold->loops->scan(out, values, tile->blocks, *running, fold->node->bits,
                                     inclusive, pl_wanted(tile, values));
}

static bool has_tree(const pl_fold *fold) {
    return fold->node->op == PL_PREFIX && is_ordered(fold);
}

static void trade_alone(pl_worker *worker, int number, size_t rows) {
    const pl_fold *fold = &worker->run->program->folds[number];
    pl_fold_state *state = &worker->folds[number];
    if (has_tree(fold) && rows == worker->run->chunk)
        push(fold, &state->carry, rows, climb(fold, tree_of(worker, fold), rows / 4));
    else if (has_tree(fold))
        climb(fold, tree_of(worker, fold), rows / 4);
    state->before = state->after;
    state->after = total_of(fold, &state->carry);
}

/* Leaves the chunk's total in `after`. The last chunk's blocks stay in the carry. */
static void total_chunk(pl_worker *worker, int number, size_t chunk, size_t rows) {
    const pl_run *run = worker->run;
    const pl_fold *fold = &run->program->folds[number];
    pl_fold_state *state = &worker->folds[number];
    state->after = has_tree(fold) ? climb(fold, tree_of(worker, fold), rows / 4)
                                  : total_of(fold, &state->carry);
    if (rows == run->chunk)
        state->carry.rows = 0;
    if (!fold->is_waited_for)
        run->chunk_totals[chunk * (size_t)run->program->fold_count + (size_t)number] = state->after;
}

static void trade_with_others(pl_worker *worker, int number) {
    const pl_run *run = worker->run;
    const pl_fold *fold = &run->program->folds[number];
    pl_fold_state *state = &worker->folds[number];
    state->before = state->running[0] = state->running[1] = total_of(fold, &run->carries[number]);
    push(fold, &run->carries[number], run->chunk, state->after);
    state->after = total_of(fold, &run->carries[number]);
}

void pl_trade_totals(pl_worker *worker, int phase, size_t chunk, size_t rows) {
    const pl_run *run = worker->run;
    const pl_fold *folds = run->program->folds;
    int first = 0, end = run->program->fold_count;
    while (first < end && folds[first].node->phase < phase)
        first++;
    while (end > first && folds[end - 1].node->phase > phase)
        end--;

    const pl_joint *joints = run->program->joints, *joints_end = joints + run->program->joint_count;
    while (joints < joints_end && joints->node->phase < phase)
        joints++;
    while (joints_end > joints && joints_end[-1].node->phase > phase)
        joints_end--;

    bool waits = joints < joints_end && !worker->is_alone;
    for (const pl_joint *joint = joints; joint < joints_end; joint++)
        pl_climb_joint(worker, joint, rows);
    for (int i = first; i < end; i++) {
        if (!worker->is_alone)
            total_chunk(worker, i, chunk, rows);
        else if (folds[i].is_waited_for)
            trade_alone(worker, i, rows);
        waits |= folds[i].is_waited_for && !worker->is_alone;
    }
    if (waits)
        pl_wait_for_turn(&run->turns[phase].chunk, chunk);
    for (const pl_joint *joint = joints; joint < joints_end; joint++)
        pl_trade_joint(worker, joint, chunk, rows);
    if (waits) {
        for (int i = first; i < end; i++) {
            if (folds[i].is_waited_for)
                trade_with_others(worker, i);
        }
        atomic_store_explicit(&run->turns[phase].chunk, chunk + 1, memory_order_release);
    }
    for (const pl_joint *joint = joints; joint < joints_end; joint++)
        pl_descend_joint(worker, joint, rows);
    for (int i = first; i < end; i++) {
        if (has_tree(&folds[i]))
            descend(&folds[i], &worker->folds[i], tree_of(worker, &folds[i]), rows / 4,
                    rows == run->chunk);
    }
}

void pl_finish_folds(const pl_worker *last) {
    const pl_run *run = last->run;
    for (int i = 0; i < run->program->fold_count; i++) {
        const pl_fold *fold = &run->program->folds[i];
        if (fold->node->op == PL_PREFIX)
            continue;
        uint64_t *result = &run->job->slots[fold->node->ref];
        if (!last->is_alone && fold->is_waited_for) {
            *result = last->folds[i].after;
            continue;
        }
        pl_carry full_chunks;
        full_chunks.rows = 0;
        for (size_t chunk = 0; !last->is_alone && chunk < run->rows / run->chunk; chunk++)
            push(fold, &full_chunks, 1,
                 run->chunk_totals[chunk * (size_t)run->program->fold_count + (size_t)i]);
        *result = pl_carry_total(&last->folds[i].carry, fold->loops->combine,
                                 total_of(fold, &full_chunks));
    }
}
