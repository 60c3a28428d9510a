/* The interpreter: runs a chunk's phases, tile by tile and step by step. */
#include "cpu/worker.h"

static void check_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const uint64_t *faults = pl_address(tile, step->in[PL_MASK]);
    size_t blocks = step->varying >> PL_MASK & 1 ? tile->blocks : 1;
    for (size_t block = 0; block < blocks; block++) {
        uint64_t rows = faults[block] & pl_first_rows(tile->rows);
        if (rows == 0)
            continue;
        size_t row = block * PL_BLOCK + (size_t)__builtin_ctzll(rows);
        const char *details = pl_address(tile, step->in[PL_VALUE]);
        pl_fault fault = {.row = tile->first + row, .check = step->node->ref};
        if (step->in[PL_VALUE])
            memcpy(&fault.detail, details + (step->varying & 1 ? row : 0) * sizeof fault.detail,
                   sizeof fault.detail);
        pl_keep_first_fault(&worker->fault, fault);
        return;
    }
}

static void run_steps(pl_worker *worker, const pl_step *step, const pl_step *end,
                      const pl_tile *tile) {
    const pl_loops *loops = worker->run->program->loops;
    const uint64_t *slots = worker->run->job->slots;
    uint64_t turns_left = 0;
    for (; step < end; step++) {
        const pl_node *node = step->node;
        switch ((pl_step_kind)step->kind) {
        case PL_STEP_MAP:
            step->loop(pl_address(tile, step->out), pl_address(tile, step->in[0]),
                       pl_address(tile, step->in[1]), pl_address(tile, step->in[2]), tile->blocks,
                       step->varying);
            break;
        case PL_STEP_FILL:
            loops->move[node->type].fill(pl_address(tile, step->out),
                                         node->op == PL_SLOT ? slots[node->ref] : node->bits);
            break;
        case PL_STEP_INDEX:
            loops->number(pl_address(tile, step->out), tile->first, tile->blocks);
            break;
        case PL_STEP_LOAD:
            pl_load_tile(worker, step, tile);
            break;
        case PL_STEP_GATHER:
            pl_gather_tile(worker, step, tile);
            break;
        case PL_STEP_LOOP:
            turns_left = slots[node->ref];
            step += turns_left == 0 ? step->other : 0;
            break;
        case PL_STEP_REPEAT:
            step -= --turns_left > 0 ? step->other : 0;
            break;
        case PL_STEP_FOLD:
            pl_fold_tile(worker, step, tile);
            break;
        case PL_STEP_SCAN:
            pl_scan_tile(worker, step, tile);
            break;
        case PL_STEP_STORE:
            pl_store_tile(worker, step, tile);
            break;
        case PL_STEP_CHECK:
            check_tile(worker, step, tile);
            break;
        }
    }
}

void pl_run_uniform_steps(pl_worker *worker) {
    const pl_cpu_program *program = worker->run->program;
    run_steps(worker, program->steps, program->steps + program->phase_starts[0],
              &(pl_tile){0, PL_BLOCK, 1, worker->partial_cursors});
}

static void run_phase(pl_worker *worker, int phase, size_t first, size_t rows) {
    const pl_cpu_program *program = worker->run->program;
    const pl_step *begin = program->steps + program->phase_starts[phase];
    const pl_step *end = program->steps + program->phase_starts[phase + 1];
    for (const pl_step *step = begin; step < end; step++) {
        if (step->kind == PL_STEP_STORE)
            pl_start_store(worker, step, first, rows);
    }
    pl_tile tile = {.first = first, .cursors = worker->whole_cursors};
    for (size_t left = rows; left > 0; left -= tile.rows, tile.first += tile.rows) {
        tile.rows = left < PL_BLOCK ? left : PL_MIN_OF(worker->run->tile, left - left % PL_BLOCK);
        tile.blocks = pl_divide_up(tile.rows, PL_BLOCK);
        if (left < PL_BLOCK)
            tile.cursors = worker->partial_cursors;
        run_steps(worker, begin, end, &tile);
    }
    for (const pl_step *step = begin; worker->run->streams && step < end; step++) {
        if (step->kind == PL_STEP_STORE)
            pl_finish_store(worker, step);
    }
}

void pl_run_chunk(pl_worker *worker, size_t chunk) {
    const pl_run *run = worker->run;
    size_t first = chunk * run->chunk, rows = PL_MIN_OF(run->chunk, run->rows - first);
    for (int phase = 0; phase < run->program->pass->phase_count; phase++) {
        run_phase(worker, phase, first, rows);
        if (run->program->fold_count > 0)
            pl_trade_totals(worker, phase, chunk, rows);
    }
}
