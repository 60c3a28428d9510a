/* Joint folds, whose operator is a list of steps like any other.
 *
 * A chunk's values are the lowest level of a binary tree. A level keeps the firsts and the seconds
 * of its pairs apart, so that the operator can run over all of them at once. Going down, it joins
 * the prefix before each pair with the pair's first. That gives the level's exclusive scan, with
 * one more entry at its end, which takes the place of the seconds of the level below.
 *
 * Every part has its own array of entries, and all lay them out alike. A bool is one bit. */
#include "cpu/worker.h"

enum { PAIR_BLOCK = 2 * PL_BLOCK };
/* Two levels for combining single values come first, and then the scan of the lowest level. */
enum { LONE_PAIR = 0, LONE_TOTAL = 2 * PAIR_BLOCK, LOWEST_SCAN = 4 * PAIR_BLOCK };

typedef struct level {
    size_t count;
    size_t scan, firsts, seconds; /* where they start */
} level;

static size_t room_for(size_t count) {
    return (count / PAIR_BLOCK + 1) * PAIR_BLOCK;
}

static level level_after(size_t scan, size_t count) {
    size_t firsts = scan + room_for(count);
    return (level){count, scan, firsts, firsts + room_for(count / 2)};
}

static level level_above(level below) {
    return level_after(below.seconds, below.count / 2);
}

static level lowest_level(size_t rows) {
    return level_after(LOWEST_SCAN, rows);
}

size_t pl_level_entries(size_t chunk) {
    level top = lowest_level(chunk);
    while (top.count > 0)
        top = level_above(top);
    return top.seconds + room_for(0);
}

static const pl_joint_part *part_at(const pl_worker *worker, int number) {
    return &worker->run->program->parts[number];
}

static char *entry_of(const pl_worker *worker, const pl_joint_part *part, size_t entry) {
    char *entries = worker->levels + part->offset * worker->run->level_entries;
    return entries + (part->node->type == PLAIT_BOOL ? entry / 8 : entry * part->size);
}

void pl_give_part(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_run *run = worker->run;
    const pl_joint_part *part = part_at(worker, step->other);
    size_t row = tile->first & (run->chunk - 1);
    level lowest = lowest_level(PL_MIN_OF(run->chunk, run->rows - (tile->first - row)));
    part->moves->split(entry_of(worker, part, lowest.firsts + row / 2),
                       entry_of(worker, part, lowest.seconds + row / 2),
                       pl_address(tile, step->in[0]), tile->blocks);
}

void pl_take_part(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    pl_cursor *cursor = &tile->cursors[step->out];
    cursor->base =
        entry_of(worker, part_at(worker, step->other), LOWEST_SCAN + (step->node->op == PL_SCAN));
    cursor->wrap = worker->run->chunk - 1;
}

void pl_fetch_operand(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    tile->cursors[step->out].base = entry_of(worker, part_at(worker, step->other),
                                             worker->climb.operands[step->node->ref] + tile->first);
}

void pl_deliver_result(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_joint_part *part = part_at(worker, step->other);
    const pl_climb *climb = &worker->climb;
    const void *result = pl_address(tile, step->in[0]);
    if (climb->goes_down)
        part->moves->interleave(entry_of(worker, part, climb->results[0] + 2 * tile->first),
                                entry_of(worker, part, climb->operands[0] + tile->first), result,
                                tile->blocks);
    else
        part->moves->split(entry_of(worker, part, climb->results[0] + tile->first / 2),
                           entry_of(worker, part, climb->results[1] + tile->first / 2), result,
                           tile->blocks);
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

static void read_entry(const pl_worker *worker, const pl_joint *joint, size_t entry,
                       pl_totals *totals) {
    for (int i = 0; i < joint->node->part; i++) {
        const pl_joint_part *part = part_at(worker, joint->first_part + i);
        const char *at = entry_of(worker, part, entry);
        totals->parts[i] = part->node->type == PLAIT_BOOL ? *at >> entry % 8 & 1U
                                                          : pl_read_scalar(part->node->type, at);
    }
}

static void write_entry(pl_worker *worker, const pl_joint *joint, size_t entry,
                        const pl_totals *totals) {
    for (int i = 0; i < joint->node->part; i++) {
        const pl_joint_part *part = part_at(worker, joint->first_part + i);
        char *at = entry_of(worker, part, entry);
        if (part->node->type == PLAIT_BOOL)
            *at = (char)((*at & ~(1 << entry % 8)) | totals->parts[i] << entry % 8);
        else
            memcpy(at, &totals->parts[i], part->size);
    }
}

/* Puts the result in `right`. */
static void combine(pl_worker *worker, const pl_joint *joint, const pl_totals *left,
                    pl_totals *right) {
    write_entry(worker, joint, LONE_PAIR, left);
    write_entry(worker, joint, LONE_PAIR + PAIR_BLOCK, right);
    run_operator(worker, joint,
                 (pl_climb){{LONE_PAIR, LONE_PAIR + PAIR_BLOCK},
                            {LONE_TOTAL, LONE_TOTAL + PAIR_BLOCK},
                            false},
                 1);
    read_entry(worker, joint, LONE_TOTAL, right);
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
    if (pl_locates(joint->node))
        return;
    level below = lowest_level(rows);
    for (level above; below.count > 1; below = above) {
        above = level_above(below);
        run_operator(
            worker, joint,
            (pl_climb){{below.firsts, below.seconds}, {above.firsts, above.seconds}, false},
            below.count / 2);
    }
    read_entry(worker, joint, below.firsts, &ends_of(worker, joint)->after);
}

/* Like a binary counter of chunks, the carry has a block for each set bit. */
void pl_trade_joint(pl_worker *worker, const pl_joint *joint, size_t chunk, size_t rows) {
    pl_joint_carry *carry = carry_of(worker->run, joint);
    pl_joint_ends *ends = ends_of(worker, joint);
    const pl_totals *start = &carry->running;
    ends->before = *start;
    if (!(joint->node->bits & PL_REGROUPS)) {
        if (rows < worker->run->chunk)
            return;
        int bit = 0;
        for (; chunk >> bit & 1; bit++) {
            combine(worker, joint, &carry->blocks[bit].total, &ends->after);
            start = &carry->blocks[bit].start;
        }
        carry->blocks[bit].total = ends->after;
        carry->blocks[bit].start = *start;
    }
    if (rows == worker->run->chunk || pl_locates(joint->node)) {
        combine(worker, joint, start, &ends->after);
        carry->running = ends->after;
    }
}

static void descend(pl_worker *worker, const pl_joint *joint, level own, bool is_full) {
    const pl_joint_ends *ends = ends_of(worker, joint);
    if (own.count == 0 || (own.count == 1 && is_full)) {
        /* A full chunk's total may join blocks from before the chunk, so the trade has its end. */
        write_entry(worker, joint, own.scan, &ends->before);
        write_entry(worker, joint, own.scan + 1, &ends->after);
        return;
    }
    level above = level_above(own);
    descend(worker, joint, above, is_full);
    run_operator(worker, joint, (pl_climb){{above.scan, own.firsts}, {own.scan}, true},
                 pl_divide_up(own.count, 2));
    if (own.count % 2 == 0) {
        pl_totals end;
        read_entry(worker, joint, above.scan + above.count, &end);
        write_entry(worker, joint, own.scan + own.count, &end);
    }
}

void pl_descend_joint(pl_worker *worker, const pl_joint *joint, size_t rows) {
    bool is_full = rows == worker->run->chunk;
    if (pl_locates(joint->node) || (is_full && !joint->is_scanned))
        return;
    descend(worker, joint, lowest_level(rows), is_full);
    if (!is_full)
        read_entry(worker, joint, LOWEST_SCAN + rows, &carry_of(worker->run, joint)->running);
}

void pl_finish_joints(const pl_run *run) {
    const pl_cpu_program *program = run->program;
    for (const pl_joint *joint = program->joints; joint < program->joints + program->joint_count;
         joint++) {
        for (int i = 0; i < pl_total_count(joint->node); i++)
            run->job->slots[joint->node->ref + i] = carry_of(run, joint)->running.parts[i];
    }
}
