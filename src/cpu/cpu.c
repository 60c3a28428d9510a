/* Sizes a run, lays out its memory and starts its threads. */
#include "core/error.h"
#include "cpu/threads.h"
#include "cpu/worker.h"

#include <fenv.h>
#include <stdlib.h>

enum {
    MAX_THREADS = 4096,
    STACK_BYTES = 16 << 10,     /* a run that fits allocates nothing */
    CHUNK_BYTES = 256 << 10,    /* what a thread touches in one phase is still in L2 for the next */
    LONE_TREE_CHUNK = 4096,     /* long enough to repay the walk over a tree's top levels */
    STREAMING_BYTES = 16 << 20, /* outputs this large would only push the inputs out of the cache */
};

typedef struct pl_scratch {
    size_t bytes;
    _Alignas(PL_CACHE_LINE) char memory[];
} pl_scratch;

typedef struct team {
    pl_run run;
    char *workspaces;
    size_t workspace_bytes;
    int active; /* how many workers there turned out to be */
} team;

plait_status pl_cpu_open(pl_cpu *cpu, int threads) {
    const char *wanted = getenv("PLAIT_THREADS");
    if (threads < 0 || threads > MAX_THREADS)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "threads is %d; expected 0 to %d", threads,
                       MAX_THREADS);
    if (threads == 0 && wanted && *wanted) {
        char *end;
        long number = strtol(wanted, &end, 10);
        if (*end != '\0' || number < 1 || number > MAX_THREADS)
            return pl_fail(PLAIT_ERROR_ARGUMENT,
                           "PLAIT_THREADS is '%.100s'; expected a number from 1 to %d", wanted,
                           MAX_THREADS);
        threads = (int)number;
    }
    cpu->threads = threads ? threads : pl_default_threads();
    atomic_init(&cpu->spare, NULL);
    return pl_choose_loops(&cpu->loops);
}

void pl_cpu_close(pl_cpu *cpu) {
    free(atomic_load(&cpu->spare));
}

/* Hands out consecutive pieces of `memory`; with NULL, only adds up their sizes. */
typedef struct carver {
    char *memory;
    size_t used;
} carver;

static inline void *carve(carver *from, size_t count, size_t size) {
    void *piece = from->memory ? from->memory + from->used : NULL;
    from->used += pl_round_up(count * size, PL_CACHE_LINE);
    return piece;
}

static size_t rows_held(const pl_run *run, pl_lifetime lifetime) {
    size_t rows = lifetime == PL_UNIFORM   ? PL_BLOCK
                  : lifetime == PL_IN_TILE ? run->tile
                                           : run->chunk;
    return PL_MIN_OF(rows, pl_round_up(run->rows + !run->rows, PL_BLOCK));
}

static inline void carve_worker(carver *from, const pl_run *run, pl_worker *worker,
                                char *registers[PL_LIFETIMES]) {
    const pl_cpu_program *program = run->program;
    carve(from, 1, sizeof *worker);
    worker->whole_cursors = carve(from, (size_t)program->register_count, sizeof(pl_cursor));
    worker->partial_cursors = carve(from, (size_t)program->register_count, sizeof(pl_cursor));
    worker->folds = carve(from, (size_t)program->fold_count, sizeof(pl_fold_state));
    worker->stores = carve(from, (size_t)program->store_count, sizeof(pl_store_state));
    worker->trees = carve(from, (size_t)program->tree_count, run->tree_bytes);
    for (int i = 0; i < 2; i++)
        worker->staging[i] = carve(from, rows_held(run, PL_IN_TILE) + PL_BLOCK, sizeof(double));
    for (pl_lifetime i = 0; i < PL_LIFETIMES; i++)
        registers[i] = carve(from, rows_held(run, i), program->row_bits[i] / 8);
}

static void carve_team(carver *from, team *crew) {
    pl_run *run = &crew->run;
    crew->workspaces = carve(from, (size_t)run->workers, crew->workspace_bytes);
    if (run->workers == 1)
        return;
    size_t folds = (size_t)run->program->fold_count;
    run->turns = carve(from, (size_t)run->program->pass->phase_count, sizeof(pl_turn));
    run->carries = carve(from, folds, sizeof(pl_carry));
    run->chunk_totals = carve(from, run->chunk_count * folds, sizeof(uint64_t));
}

static bool is_direct(const pl_run *run, const pl_register *reg) {
    if (reg->buffer == PL_NONE || reg->is_narrow)
        return false;
    const pl_view *view = &run->job->buffers[reg->buffer];
    return view->stride == (ptrdiff_t)reg->bits / 8 && !view->overwritten &&
           !(reg->is_output && run->streams);
}

static void point_cursors(pl_worker *worker, char *registers[PL_LIFETIMES]) {
    const pl_run *run = worker->run;
    for (int i = 0; i < run->program->register_count; i++) {
        const pl_register *reg = &run->program->registers[i];
        pl_cursor own = {registers[reg->lifetime] + rows_held(run, reg->lifetime) * reg->offset / 8,
                         reg->lifetime == PL_IN_CHUNK ? run->chunk - 1 : 0, reg->bits};
        worker->partial_cursors[i] = worker->whole_cursors[i] = own;
        if (run->rows >= PL_BLOCK && is_direct(run, reg))
            worker->whole_cursors[i] =
                (pl_cursor){run->job->buffers[reg->buffer].memory, SIZE_MAX, reg->bits};
    }
}

static pl_worker *worker_at(const team *crew, size_t number) {
    return (pl_worker *)(void *)(crew->workspaces + number * crew->workspace_bytes);
}

static void work(void *shared, int thread, int threads) {
    team *crew = shared;
    const pl_run *run = &crew->run;
    int active = PL_MIN_OF(threads, run->workers);
    if (thread >= active)
        return;
    if (thread == 0)
        crew->active = active;
    pl_worker *worker = worker_at(crew, (size_t)thread);
    char *registers[PL_LIFETIMES];
    carve_worker(&(carver){(char *)worker, 0}, run, worker, registers);
    worker->run = run;
    worker->is_alone = active == 1;
    worker->fault = (pl_fault){.row = UINT64_MAX};
    point_cursors(worker, registers);

    /* The caller may flush denormals, round another way or trap. */
    femode_t callers_mode;
    if (run->program->uses_floats) {
        fegetmode(&callers_mode);
        fesetmode(FE_DFL_MODE);
    }
    pl_start_folds(worker);
    pl_run_uniform_steps(worker);
    for (size_t chunk = (size_t)thread; chunk < run->chunk_count; chunk += (size_t)active)
        pl_run_chunk(worker, chunk);
    if (worker->is_alone)
        pl_finish_folds(worker);
    if (run->streams)
        run->program->loops->fence();
    if (run->program->uses_floats)
        fesetmode(&callers_mode);
}

static void run_team(team *crew, int threads) {
    pl_run *run = &crew->run;
    for (int i = 0; i < run->program->pass->phase_count; i++)
        atomic_init(&run->turns[i].chunk, 0);
    for (int i = 0; i < run->program->fold_count; i++)
        run->carries[i].rows = 0;
    /* Always the whole team: OpenMP ends the threads that a smaller one leaves out. */
    pl_in_parallel(threads, work, crew);
    if (crew->active > 1)
        pl_finish_folds(worker_at(crew, (run->chunk_count - 1) % (size_t)crew->active));
}

static bool writes_in_place(const pl_run *run) {
    for (int i = 0; i < run->program->register_count; i++) {
        int buffer = run->program->registers[i].buffer;
        if (buffer != PL_NONE && run->job->buffers[buffer].overwritten)
            return true;
    }
    return false;
}

static void size_run(pl_run *run, int threads) {
    const pl_cpu_program *program = run->program;
    run->tile = program->tile;
    run->chunk = PL_MAX_OF(run->tile, program->tree_count ? LONE_TREE_CHUNK : 0);
    run->workers = 1;
    if (run->rows <= run->tile) {
        run->chunk_count = run->rows > 0;
    } else {
        size_t touched = program->read_bytes + program->row_bits[PL_IN_CHUNK] / 8 + 1;
        size_t share = PL_MIN_OF(run->rows / (2 * (size_t)threads), 2 * CHUNK_BYTES / touched);
        if (threads > 1 || program->pass->phase_count == 1)
            run->chunk = pl_floor_power(PL_MAX_OF(share, run->tile));
        run->chunk_count = pl_divide_up(run->rows, run->chunk);
        run->workers = (int)PL_MIN_OF((size_t)threads, run->chunk_count);
        /* In place, the lines to be written are already in the cache. */
        run->streams = program->written_bytes > 0 &&
                       run->rows >= STREAMING_BYTES / program->written_bytes &&
                       !writes_in_place(run);
    }
    run->tree_bytes = program->tree_count ? pl_tree_bytes(rows_held(run, PL_IN_CHUNK)) : 0;
}

static pl_scratch *take_scratch(pl_cpu *cpu, size_t bytes) {
    pl_scratch *scratch = atomic_exchange(&cpu->spare, NULL);
    if (scratch && scratch->bytes >= bytes)
        return scratch;
    free(scratch);
    scratch = aligned_alloc(PL_CACHE_LINE, sizeof *scratch + bytes);
    if (scratch)
        scratch->bytes = bytes;
    return scratch;
}

plait_status pl_cpu_run(pl_cpu *cpu, const pl_cpu_program *program, pl_job *job, int threads) {
    team crew = {
        .run = {.program = program, .job = job, .rows = job->slots[program->pass->length]}};
    size_run(&crew.run, threads);
    carver sizes = {0};
    carve_worker(&sizes, &crew.run, &(pl_worker){0}, (char *[PL_LIFETIMES]){0});
    crew.workspace_bytes = sizes.used;
    sizes.used = 0;
    carve_team(&sizes, &crew);
    job->scratch = sizes.used;

    _Alignas(PL_CACHE_LINE) char on_stack[STACK_BYTES];
    pl_scratch *scratch = NULL;
    if (sizes.used > sizeof on_stack && !(scratch = take_scratch(cpu, sizes.used)))
        return pl_no_memory();
    carve_team(&(carver){scratch ? scratch->memory : on_stack, 0}, &crew);
    if (crew.run.workers > 1)
        run_team(&crew, cpu->threads);
    else
        work(&crew, 0, 1);
    for (int i = 0; i < crew.active; i++)
        pl_keep_first_fault(&job->fault, worker_at(&crew, (size_t)i)->fault);
    if (scratch)
        free(atomic_exchange(&cpu->spare, scratch));
    return PLAIT_OK;
}
