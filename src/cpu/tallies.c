/* Tallies. The first worker adds to the buffers themselves, and each other one to tables of its
 * own, which are merged in at the end. */
#include "cpu/scatter.h"
#include "cpu/worker.h"

#include <math.h>

static size_t table_bytes(const pl_run *run, const pl_node *tally) {
    return pl_round_up(run->job->slots[tally->bits] * pl_types[tally->type].size, PL_CACHE_LINE);
}

/* A scatter with no rows yet, into a worker's table. */
static pl_scatter into_table(const pl_run *run, int number, size_t worker) {
    const pl_node *const *tallies = run->program->tallies, *tally = tallies[number];
    pl_scatter scatter = {.slots = run->job->buffers[tally->ref],
                          .slot_count = run->job->slots[tally->bits],
                          .combine = tally->combine,
                          .type = tally->type};
    if (worker > 0) {
        char *table = run->tables + (worker - 1) * run->table_bytes;
        for (int i = 0; i < number; i++)
            table += table_bytes(run, tallies[i]);
        scatter.slots = (pl_view){.memory = table, .stride = pl_types[tally->type].size};
    }
    return scatter;
}

int pl_size_tallies(pl_run *run, int threads) {
    run->table_bytes = 0;
    for (int i = 0; i < run->program->tally_count; i++)
        run->table_bytes += table_bytes(run, run->program->tallies[i]);
    /* One more thread takes rows / threads^2 off the time, and adds a table to clear and merge. */
    double repaid = sqrt((double)run->rows * 2 / (double)(run->table_bytes + 1));
    return (int)PL_MAX_OF(PL_MIN_OF(repaid, threads), 1);
}

void pl_start_tallies(const pl_run *run) {
    for (int i = 0; i < run->program->tally_count; i++) {
        pl_scatter scatter = into_table(run, i, 0);
        pl_fill_slots(&scatter);
    }
}

/* An operand's live rows. */
static pl_view live_rows(pl_worker *worker, const pl_step *step, const pl_tile *tile, int operand,
                         void *staging) {
    const pl_cpu_program *program = worker->run->program;
    plait_type type = program->pass->nodes[step->node->operands[operand]].type;
    pl_view rows = {.memory = pl_address(tile, step->in[operand]), .count = tile->rows};
    if (!(step->varying >> operand & 1))
        return rows;
    rows.stride = pl_types[type].size;
    if (step->in[PL_MASK]) {
        rows.count = program->loops->move[type].compress(staging, rows.memory,
                                                         pl_address(tile, step->in[PL_MASK]),
                                                         tile->rows, SIZE_MAX, rows.memory);
        rows.memory = staging;
    }
    return rows;
}

void pl_tally_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    pl_scatter scatter = into_table(worker->run, step->other, worker->number);
    scatter.positions = live_rows(worker, step, tile, PL_POSITION, worker->staging[0]);
    scatter.values = live_rows(worker, step, tile, PL_VALUE, worker->staging[1]);
    scatter.count = scatter.positions.count;
    scatter.position_size = (size_t)scatter.positions.stride;
    pl_scatter_rows(&scatter);
}

static void merge_table(const pl_scatter *into, const pl_view *table, const uint64_t *numbers) {
    for (size_t done = 0; done < into->slot_count; done += PL_BLOCK) {
        pl_scatter block = *into;
        block.count = PL_MIN_OF(into->slot_count - done, PL_BLOCK);
        block.slots = pl_subview(into->slots, done, block.count);
        block.values = pl_subview(*table, done, block.count);
        block.positions = (pl_view){.memory = (void *)numbers, .stride = sizeof *numbers};
        block.position_size = sizeof *numbers;
        pl_scatter_rows(&block);
    }
}

void pl_finish_tallies(const pl_run *run, size_t workers) {
    uint64_t numbers[PL_BLOCK];
    run->program->loops->number(numbers, 0, 1);
    for (int i = 0; i < run->program->tally_count; i++) {
        const pl_scatter into = into_table(run, i, 0);
        for (size_t worker = 1; worker < workers; worker++) {
            const pl_view table = into_table(run, i, worker).slots;
            merge_table(&into, &table, numbers);
        }
    }
}
