/* Sizes a run, lays out its memory and starts its threads. */
#include "core/error.h"
#include "core/threads.h"
#include "cpu/float_mode.h"
#include "cpu/workspace.h"

#include <stdlib.h>

enum {
    MAX_THREADS = 4096,
    STACK_BYTES = 16 << 10,  /* a run that fits allocates nothing */
    CHUNK_BYTES = 256 << 10, /* what a thread touches in one phase is still in L2 for the next */
    LONE_TREE_CHUNK = 4096,  /* long enough to repay the walk over a tree's top levels */
    L2_BYTES = 4 << 20,      /* of input: more than a team's own caches keep between calls */
    LARGE_BYTES = 16 << 20,  /* of output: too much for the cache to be of use */
    /* Reads and writes overlap only if they alternate finely, but each tile costs time per step. */
    LARGE_RUN_TILE = 512,
    FEW_STEPS = 4
};

typedef struct pl_scratch {
    size_t bytes;
    _Alignas(PL_CACHE_LINE) char memory[];
} pl_scratch;

typedef struct team {
    pl_run run;
    pl_workspace space;
    int threads; /* how many there turned out to be */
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

static void work(void *shared, int thread, int threads) {
    team *crew = shared;
    const pl_run *run = &crew->run;
    threads = PL_MIN_OF(threads, run->threads);
    if (thread >= threads)
        return;
    if (thread == 0)
        crew->threads = threads;
    femode_t callers_mode;
    bool changed_mode = run->program->uses_floats && pl_enter_default_mode(&callers_mode);

    pl_worker *worker = pl_set_up_worker(&crew->space, run, thread, threads);
    if (run->overlaps)
        pl_run_chunks_overlapped(
            worker, pl_set_up_worker(&crew->space, run, threads + thread, threads), (size_t)thread);
    else
        pl_run_chunks(worker, (size_t)thread);
    if (run->streams)
        run->program->loops->fence();
    if (changed_mode)
        fesetmode(&callers_mode);
}

static void collect(const team *crew) {
    const pl_run *run = &crew->run;
    size_t workers = pl_worker_count(run, crew->threads);
    for (size_t i = 0; i < workers; i++)
        pl_keep_first_fault(&run->job->fault, pl_worker_at(&crew->space, i)->fault);
    if (run->program->joint_count > 0)
        pl_finish_joints(run);
    if (run->program->tally_count > 0)
        pl_finish_tallies(run, workers);
    if (run->program->fold_count == 0)
        return;
    femode_t callers_mode;
    bool changed_mode = run->program->uses_floats && pl_enter_default_mode(&callers_mode);
    pl_finish_folds(
        pl_worker_at(&crew->space, workers <= 1 ? 0 : (run->chunk_count - 1) % workers));
    if (changed_mode)
        fesetmode(&callers_mode);
}

static bool writes_in_place(const pl_run *run) {
    for (int i = 0; i < run->program->register_count; i++) {
        int buffer = run->program->registers[i].buffer;
        if (buffer != PL_NONE && run->job->buffers[buffer].overwritten)
            return true;
    }
    return false;
}

static void size_long_run(pl_run *run, int threads) {
    const pl_cpu_program *program = run->program;
    bool has_phases = program->pass->phase_count > 1;
    run->is_large = program->written_bytes > 0 && run->rows >= LARGE_BYTES / program->written_bytes;
    run->is_beyond_l2 = run->rows * program->read_bytes > L2_BYTES;
    /* In place, the lines to be written are already in the cache. */
    run->streams = run->is_large && !writes_in_place(run);
    run->overlaps = run->is_large && has_phases && program->tally_count + program->joint_count == 0;
    if (run->is_large)
        run->tile = PL_MIN_OF(run->tile, program->step_count <= FEW_STEPS ? LARGE_RUN_TILE
                                                                          : 2 * LARGE_RUN_TILE);
    if (threads > 1 || run->overlaps || !has_phases || program->joint_count > 0) {
        size_t row_bytes = PL_MAX_OF(program->row_bits[PL_IN_CHUNK] / 8, sizeof(float))
                           << (run->overlaps || run->is_beyond_l2);
        size_t chunk = PL_MIN_OF(run->rows / (2 * (size_t)threads),
                                 CHUNK_BYTES / (row_bytes + program->part_bytes));
        run->chunk = pl_floor_power(PL_MAX_OF(chunk, run->tile));
    }
    run->chunk_count = pl_divide_up(run->rows, run->chunk);
    run->threads = (int)PL_MIN_OF((size_t)threads, run->chunk_count);
}

void *pl_take_scratch(pl_cpu *cpu, size_t bytes) {
    pl_scratch *scratch = atomic_exchange(&cpu->spare, NULL);
    if (scratch && scratch->bytes >= bytes)
        return scratch->memory;
    free(scratch);
    scratch = aligned_alloc(PL_CACHE_LINE, sizeof *scratch + bytes);
    if (!scratch)
        return NULL;
    scratch->bytes = bytes;
    return scratch->memory;
}

void pl_keep_scratch(pl_cpu *cpu, void *memory) {
    void *scratch = (char *)memory - offsetof(pl_scratch, memory);
    free(atomic_exchange(&cpu->spare, scratch));
}

static void run_team(const pl_cpu *cpu, team *crew) {
    pl_run *run = &crew->run;
    if (pl_worker_count(run, run->threads) > 1)
        pl_set_up_sharing(&crew->space, run);
    if (run->program->joint_count > 0) {
        run->joint_carries = (void *)(crew->space.memory + crew->space.joint_carries);
        pl_start_joints(run);
    }
    if (run->program->tally_count > 0)
        pl_start_tallies(run);
    /* Always the whole team: OpenMP ends the threads that a smaller one leaves out. */
    if (run->threads > 1)
        pl_in_parallel(cpu->threads, work, crew);
    else
        work(crew, 0, 1);
    collect(crew);
}

plait_status pl_cpu_run(pl_cpu *cpu, const pl_cpu_program *program, pl_job *job, int threads) {
    team crew;
    size_t rows = job->slots[program->pass->length];
    crew.run = (pl_run){.program = program,
                        .job = job,
                        .rows = rows,
                        .tile = program->tile,
                        .chunk = program->tree_count ? LONE_TREE_CHUNK : program->tile,
                        .chunk_count = rows > 0,
                        .threads = 1};
    if (program->tally_count > 0)
        threads = pl_size_tallies(&crew.run, threads);
    if (rows > program->tile)
        size_long_run(&crew.run, threads);
    pl_size_workspace(&crew.space, &crew.run);
    size_t tables = crew.run.table_bytes * ((size_t)crew.run.threads - 1);
    job->scratch = crew.space.bytes + tables;

    _Alignas(PL_CACHE_LINE) char on_stack[STACK_BYTES];
    char *scratch = NULL;
    if (crew.space.bytes > sizeof on_stack && !(scratch = pl_take_scratch(cpu, crew.space.bytes)))
        return pl_no_memory();
    crew.space.memory = scratch ? scratch : on_stack;
    bool has_tables = tables == 0 || (crew.run.tables = pl_allocate_elements(1, tables));
    if (has_tables)
        run_team(cpu, &crew);
    if (tables > 0)
        pl_free_elements(crew.run.tables, 1, tables);
    if (scratch)
        pl_keep_scratch(cpu, scratch);
    return has_tables ? PLAIT_OK : pl_no_memory();
}
