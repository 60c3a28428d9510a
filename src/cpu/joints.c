/* Joint folds, whose operator is a list of steps like any other.
 *
 * A chunk's values are the lowest level of a binary tree. The operator runs over a whole level at
 * a time: going up, on each pair of neighbours; going down, on the prefix before a pair and the
 * pair's first half. That turns each level into its exclusive scan, with one more entry at its end.
 * Every part has its own array of levels, and a level is named by the entry where it starts. */
#include "cpu/worker.h"

enum { PAIR_BLOCK = 2 * PL_BLOCK };
/* Two levels for combining single values come before the tree. */
enum { LONE_PAIR = 0, LONE_TOTAL = PAIR_BLOCK, LOWEST = 2 * PAIR_BLOCK };

static size_t level_room(size_t count) {
    return (count / PAIR_BLOCK + 1) * PAIR_BLOCK;
}

size_t pl_level_entries(size_t chunk) {
    size_t entries = LOWEST + level_room(0);
    for (; chunk > 0; chunk /= 2)
        entries += level_room(chunk);
    return entries;
}

static const pl_joint_part *part_at(const pl_worker *worker, int number) {
    return &worker->run->program->parts[number];
}

static char *entry_of(const pl_worker *worker, const pl_joint_part *part, size_t entry) {
    return worker->levels + part->offset * worker->run->level_entries + entry * part->size;
}

static size_t lowest_entry(const pl_worker *worker, const pl_tile *tile) {
    return LOWEST + (tile->first & (worker->run->chunk - 1));
}

void pl_give_part(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_joint_part *part = part_at(worker, step->other);
    memcpy(entry_of(worker, part, lowest_entry(worker, tile)), pl_address(tile, step->in[0]),
           tile->blocks * PL_BLOCK * part->size);
}

void pl_take_part(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_joint_part *part = part_at(worker, step->other);
    size_t entry = lowest_entry(worker, tile) + (step->node->op == PL_SCAN);
    memcpy(pl_address(tile, step->out), entry_of(worker, part, entry),
           tile->blocks * PL_BLOCK * part->size);
}

void pl_fetch_operand(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_joint_part *part = part_at(worker, step->other);
    const pl_climb *climb = &worker->climb;
    void *out = pl_address(tile, step->out);
    bool is_right = step->node->ref;
    if (climb->goes_down && !is_right)
        memcpy(out, entry_of(worker, part, climb->above + tile->first),
               tile->blocks * PL_BLOCK * part->size);
    else
        part->moves->alternate(out, entry_of(worker, part, climb->below + 2 * tile->first),
                               tile->blocks, is_right && !climb->goes_down);
}

void pl_deliver_result(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_joint_part *part = part_at(worker, step->other);
    const pl_climb *climb = &worker->climb;
    const void *result = pl_address(tile, step->in[0]);
    char *above = entry_of(worker, part, climb->above + tile->first);
    if (climb->goes_down)
        part->moves->interleave(entry_of(worker, part, climb->below + 2 * tile->first), above,
                                result, tile->blocks);
    else
        memcpy(above, result, tile->blocks * PL_BLOCK * part->size);
}

static void run_operator(pl_worker *worker, const pl_joint *joint, pl_climb climb, size_t pairs) {
    const pl_step *steps = worker->run->program->steps;
    worker->climb = climb;
    for (pl_tile tile = {.cursors = worker->partial_cursors}; tile.first < pairs;
         tile.first += tile.rows) {
        tile.rows = PL_MIN_OF(pairs - tile.first, worker->run->tile);
        tile.blocks = pl_divide_up(tile.rows, PL_BLOCK);
        pl_run_steps(worker, steps + joint->first_step, steps + joint->end_step, &tile);
    }
}

static pl_totals read_entry(const pl_worker *worker, const pl_joint *joint, size_t entry) {
    pl_totals totals;
    for (int i = 0; i < joint->node->part; i++) {
        const pl_joint_part *part = part_at(worker, joint->first_part + i);
        totals.parts[i] = pl_read_scalar(part->node->type, entry_of(worker, part, entry));
    }
    return totals;
}

static void write_entry(pl_worker *worker, const pl_joint *joint, size_t entry,
                        const pl_totals *totals) {
    for (int i = 0; i < joint->node->part; i++) {
        const pl_joint_part *part = part_at(worker, joint->first_part + i);
        memcpy(entry_of(worker, part, entry), &totals->parts[i], part->size);
    }
}

static pl_totals combine(pl_worker *worker, const pl_joint *joint, const pl_totals *left,
                         const pl_totals *right) {
    write_entry(worker, joint, LONE_PAIR, left);
    write_entry(worker, joint, LONE_PAIR + 1, right);
    run_operator(worker, joint, (pl_climb){LONE_PAIR, LONE_TOTAL, false}, 1);
    return read_entry(worker, joint, LONE_TOTAL);
}

static pl_joint_ends *ends_of(const pl_worker *worker, const pl_joint *joint) {
    return &worker->joint_ends[joint - worker->run->program->joints];
}

static pl_joint_carry *carry_of(const pl_run *run, const pl_joint *joint) {
    return &run->joint_carries[joint - run->program->joints];
}

void pl_start_joints(const pl_run *run) {
    const pl_cpu_program *program = run->program;
    for (const pl_joint *joint = program->joints; joint < program->joints + program->joint_count;
         joint++) {
        for (int i = 0; i < joint->node->part; i++)
            carry_of(run, joint)->running.parts[i] =
                pl_identity_of(program->parts[joint->first_part + i].node, run->job->slots);
    }
}

void pl_climb_joint(pl_worker *worker, const pl_joint *joint, size_t rows) {
    size_t level = LOWEST;
    for (; rows > 1; level += level_room(rows), rows /= 2)
        run_operator(worker, joint, (pl_climb){level, level + level_room(rows), false}, rows / 2);
    ends_of(worker, joint)->after = read_entry(worker, joint, level);
}

/* Like a binary counter of chunks, the carry has a block for each set bit. */
void pl_trade_joint(pl_worker *worker, const pl_joint *joint, size_t chunk, size_t rows) {
    pl_joint_carry *carry = carry_of(worker->run, joint);
    pl_joint_ends *ends = ends_of(worker, joint);
    const pl_totals *start = &carry->running;
    ends->before = *start;
    if (rows < worker->run->chunk)
        return;
    int level = 0;
    for (; chunk >> level & 1; level++) {
        ends->after = combine(worker, joint, &carry->blocks[level].total, &ends->after);
        start = &carry->blocks[level].start;
    }
    carry->blocks[level].total = ends->after;
    carry->blocks[level].start = *start;
    carry->running = ends->after = combine(worker, joint, start, &ends->after);
}

static void descend(pl_worker *worker, const pl_joint *joint, size_t level, size_t count,
                    bool is_full) {
    const pl_joint_ends *ends = ends_of(worker, joint);
    if (count == 0 || (count == 1 && is_full)) {
        /* A full chunk's total may join blocks from before the chunk, so the trade has its end. */
        write_entry(worker, joint, level, &ends->before);
        write_entry(worker, joint, level + 1, &ends->after);
        return;
    }
    size_t above = level + level_room(count);
    descend(worker, joint, above, count / 2, is_full);
    run_operator(worker, joint, (pl_climb){level, above, true}, pl_divide_up(count, 2));
    if (count % 2 == 0) {
        pl_totals end = read_entry(worker, joint, above + count / 2);
        write_entry(worker, joint, level + count, &end);
    }
}

void pl_descend_joint(pl_worker *worker, const pl_joint *joint, size_t rows) {
    bool is_full = rows == worker->run->chunk;
    if (joint->is_scanned || !is_full)
        descend(worker, joint, LOWEST, rows, is_full);
    if (!is_full)
        carry_of(worker->run, joint)->running = read_entry(worker, joint, LOWEST + rows);
}

void pl_finish_joints(const pl_run *run) {
    const pl_cpu_program *program = run->program;
    for (const pl_joint *joint = program->joints; joint < program->joints + program->joint_count;
         joint++) {
        for (int i = 0; i < pl_total_count(joint->node); i++)
            run->job->slots[joint->node->ref + i] = carry_of(run, joint)->running.parts[i];
    }
}
