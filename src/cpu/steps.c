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
        if (step->in[PL_VALUE]) {
            plait_type type =
                worker->run->program->pass->nodes[step->node->operands[PL_VALUE]].type;
            fault.detail =
                pl_read_scalar(type, details + (step->varying & 1 ? row : 0) * pl_types[type].size);
        }
        pl_keep_first_fault(&worker->fault, fault);
        return;
    }
}

static void mark_first(uint64_t *mask, const pl_tile *tile) {
    memset(mask, 0, tile->blocks * sizeof *mask);
    mask[0] = tile->first == 0;
}

void pl_run_steps(pl_worker *worker, const pl_step *step, const pl_step *end, const pl_tile *tile) {
    const pl_loops *loops = worker->run->program->loops;
    const uint64_t *slots = worker->run->job->slots;
    uint64_t turns_left = 0;
    for (; step < end; step++) {
        const pl_node *node = step->node;
        if (step->is_merged && tile->rows >= PL_BLOCK)
            continue;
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
            if (!pl_is_in_buffer(tile, step->out))
                pl_load_tile(worker, step, tile);
            break;
        case PL_STEP_FIRST:
            mark_first(pl_address(tile, step->out), tile);
            break;
        case PL_STEP_EARLIER:
            pl_load_tile(worker, step, tile);
            break;
        case PL_STEP_SEARCH:
            pl_search_tile(worker, step, tile);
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
        case PL_STEP_GIVE_PART:
            pl_give_part(worker, step, tile);
            break;
        case PL_STEP_TAKE_PART:
            pl_take_part(worker, step, tile);
            break;
        case PL_STEP_LOCATE:
            pl_locate_in_tile(worker, step, tile);
            break;
        case PL_STEP_OPERAND:
            pl_fetch_operand(worker, step, tile);
            break;
        case PL_STEP_RESULT:
            pl_deliver_result(worker, step, tile);
            break;
        case PL_STEP_TALLY:
            pl_tally_tile(worker, step, tile);
            break;
        case PL_STEP_STORE:
            if (!step->may_be_direct || !pl_is_in_buffer(tile, step->in[PL_VALUE]))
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
    pl_run_steps(
        worker, program->steps, program->steps + program->phase_starts[0],
        &(pl_tile){0, PL_BLOCK, 1,
                   worker->run->rows < PL_BLOCK ? worker->partial_cursors : worker->whole_cursors,
                   NULL});
}

/* One phase on its way over one chunk. */
typedef struct sweep {
    pl_worker *worker;
    int phase;
    size_t chunk, rows, left;
    const pl_step *begin, *end;
    pl_tile tile;
} sweep;

static inline void start_sweep(sweep *s, pl_worker *worker, size_t chunk, int phase) {
    const pl_run *run = worker->run;
    size_t first = chunk * run->chunk, rows = PL_MIN_OF(run->chunk, run->rows - first);
    const pl_step *steps = run->program->steps;
    const int *starts = run->program->phase_starts;
    *s = (sweep){worker,
                 phase,
                 chunk,
                 rows,
                 rows,
                 steps + starts[phase],
                 steps + starts[phase + 1],
                 {.first = first, .cursors = worker->whole_cursors}};
    for (const pl_step *step = s->begin; step < s->end; step++) {
        if (step->kind == PL_STEP_STORE)
            pl_start_store(worker, step, first, rows);
    }
}

static const char *dense_input(const pl_run *run, const pl_step *step, size_t first) {
    const pl_view *view = &run->job->buffers[step->kind == PL_STEP_LOAD ? step->node->ref : 0];
    bool is_dense = step->kind == PL_STEP_LOAD && view->stride == pl_types[step->node->stored].size;
    return is_dense && first + run->tile <= run->rows ? pl_element(view, first) : NULL;
}

/* Asks for the inputs of the tile after next, to arrive while this thread computes and writes. One
 * of them is left to the loops of `writing`, if there is such a sweep. */
static void prefetch_inputs(const sweep *s, sweep *writing) {
    const pl_run *run = s->worker->run;
    size_t skipped = s->left > run->tile ? 0 : (s->worker->chunk_step - 1) * run->chunk;
    for (const pl_step *step = s->begin; step < s->end; step++) {
        const char *next = dense_input(run, step, s->tile.first + run->tile + skipped);
        if (next && writing && step->node->stored == step->node->type) {
            writing->tile.wanted = next;
            writing = NULL;
        } else if (next) {
            for (size_t at = 0; at < run->tile * pl_types[step->node->stored].size;
                 at += PL_CACHE_LINE)
                __builtin_prefetch(next + at);
        }
    }
}

static inline void sweep_tile(sweep *s) {
    pl_tile *tile = &s->tile;
    tile->rows = PL_MIN_OF(s->worker->run->tile, s->left - s->left % PL_BLOCK);
    if (s->left < PL_BLOCK) {
        tile->rows = s->left;
        tile->cursors = s->worker->partial_cursors;
    }
    tile->blocks = pl_divide_up(tile->rows, PL_BLOCK);
    pl_run_steps(s->worker, s->begin, s->end, tile);
    tile->first += tile->rows;
    s->left -= tile->rows;
}

static inline void finish_sweep(sweep *s) {
    const pl_run *run = s->worker->run;
    while (s->left > 0) {
        /* A later phase reads nothing new, so it can fetch the first input of the next chunk. */
        if (run->is_beyond_l2 && s->phase > 0)
            s->tile.wanted = dense_input(run, run->program->steps + run->program->phase_starts[0],
                                         s->tile.first + s->worker->chunk_step * run->chunk);
        sweep_tile(s);
        if (run->is_large && s->phase == 0)
            prefetch_inputs(s, NULL);
    }
    for (const pl_step *step = s->begin; run->streams && step < s->end; step++) {
        if (step->kind == PL_STEP_STORE)
            pl_finish_store(s->worker, step);
    }
    if (run->program->fold_count + run->program->joint_count > 0)
        pl_trade_totals(s->worker, s->phase, s->chunk, s->rows);
}

static void run_phases(pl_worker *worker, size_t chunk, int first, int end) {
    for (int phase = first; phase < end; phase++) {
        sweep s;
        start_sweep(&s, worker, chunk, phase);
        finish_sweep(&s);
    }
}

void pl_run_chunks(pl_worker *worker, size_t chunk) {
    for (; chunk < worker->run->chunk_count; chunk += worker->chunk_step)
        run_phases(worker, chunk, 0, worker->run->program->pass->phase_count);
}

void pl_run_chunks_overlapped(pl_worker *worker, pl_worker *next, size_t chunk) {
    const pl_run *run = worker->run;
    int last = run->program->pass->phase_count - 1;
    run_phases(worker, chunk, 0, last);
    while (chunk + worker->chunk_step < run->chunk_count) {
        sweep writing, reading;
        start_sweep(&writing, worker, chunk, last);
        chunk += worker->chunk_step;
        start_sweep(&reading, next, chunk, 0);
        while (reading.left > 0 && writing.left > 0) {
            sweep_tile(&reading);
            prefetch_inputs(&reading, &writing);
            sweep_tile(&writing);
        }
        finish_sweep(&writing);
        finish_sweep(&reading);
        run_phases(next, chunk, 1, last);
        next = worker;
        worker = reading.worker;
    }
    run_phases(worker, chunk, last, last + 1);
}
