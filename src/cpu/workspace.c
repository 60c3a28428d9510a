#include "cpu/workspace.h"

static size_t reserve(size_t *used, size_t bytes) {
    size_t offset = *used;
    *used += (bytes + PL_CACHE_LINE - 1) & ~(size_t)(PL_CACHE_LINE - 1);
    return offset;
}

void pl_size_workspace(pl_workspace *space, pl_run *run) {
    const pl_cpu_program *program = run->program;
    size_t all_rows = (run->rows | (PL_BLOCK - 1)) + 1, folds = (size_t)program->fold_count;
    space->rows_held[PL_UNIFORM] = PL_BLOCK;
    space->rows_held[PL_BORROWED] = 0;
    space->rows_held[PL_IN_TILE] = PL_MIN_OF(run->tile, all_rows);
    space->rows_held[PL_IN_CHUNK] = PL_MIN_OF(run->chunk, all_rows);
    run->tree_bytes = program->tree_count ? pl_tree_bytes(space->rows_held[PL_IN_CHUNK]) : 0;

    size_t used = 0;
    reserve(&used, sizeof(pl_worker));
    space->cursors = reserve(&used, 2 * (size_t)program->register_count * sizeof(pl_cursor));
    space->folds = reserve(&used, folds * sizeof(pl_fold_state));
    space->stores = reserve(&used, (size_t)program->store_count * sizeof(pl_store_state));
    space->trees = reserve(&used, (size_t)program->tree_count * run->tree_bytes);
    if (program->joint_count > 0) {
        run->level_entries = pl_level_entries(space->rows_held[PL_IN_CHUNK]);
        space->levels = reserve(&used, run->level_entries * program->part_bytes);
        space->joint_ends = reserve(&used, (size_t)program->joint_count * sizeof(pl_joint_ends));
    } else {
        space->levels = space->joint_ends = 0;
    }
    for (int i = 0; i < 2; i++)
        space->staging[i] =
            reserve(&used, (space->rows_held[PL_IN_TILE] + PL_BLOCK) * sizeof(double));
    for (int i = 0; i < PL_LIFETIMES; i++)
        space->registers[i] = reserve(&used, space->rows_held[i] * program->row_bits[i] / 8);
    space->worker_bytes = used;

    if (pl_worker_count(run, run->threads) > 1) {
        used *= pl_worker_count(run, run->threads);
        space->turns = reserve(&used, (size_t)program->pass->phase_count * sizeof(pl_turn));
        space->carries = reserve(&used, folds * sizeof(pl_carry));
        space->chunk_totals = reserve(&used, run->chunk_count * folds * sizeof(uint64_t));
    }
    space->joint_carries = reserve(&used, (size_t)program->joint_count * sizeof(pl_joint_carry));
    space->bytes = used;
}

void pl_set_up_sharing(const pl_workspace *space, pl_run *run) {
    run->turns = (void *)(space->memory + space->turns);
    run->carries = (void *)(space->memory + space->carries);
    run->chunk_totals = (void *)(space->memory + space->chunk_totals);
    for (int i = 0; i < run->program->pass->phase_count; i++)
        atomic_init(&run->turns[i].chunk, 0);
    for (int i = 0; i < run->program->fold_count; i++)
        run->carries[i].rows = 0;
}

static void point_at_buffers(pl_worker *worker) {
    const pl_run *run = worker->run;
    for (int i = 0; i < run->program->register_count; i++) {
        const pl_register *reg = &run->program->registers[i];
        worker->whole_cursors[i] = worker->partial_cursors[i];
        if (reg->buffer == PL_NONE || reg->is_narrow || (reg->is_output && run->streams))
            continue;
        const pl_view *view = &run->job->buffers[reg->buffer];
        if (view->stride == (ptrdiff_t)reg->bits / 8 && !view->overwritten)
            worker->whole_cursors[i] = (pl_cursor){view->memory, SIZE_MAX, reg->bits};
    }
}

pl_worker *pl_set_up_worker(const pl_workspace *space, const pl_run *run, int number, int threads) {
    const pl_cpu_program *program = run->program;
    pl_worker *worker = pl_worker_at(space, (size_t)number);
    char *own = (char *)worker;
    pl_cursor *cursors = (void *)(own + space->cursors);
    *worker = (pl_worker){.run = run,
                          .is_alone = pl_worker_count(run, threads) == 1,
                          .number = (size_t)number,
                          .chunk_step = (size_t)threads,
                          .fault.row = UINT64_MAX,
                          .whole_cursors = cursors + program->register_count,
                          .partial_cursors = cursors,
                          .folds = (void *)(own + space->folds),
                          .stores = (void *)(own + space->stores),
                          .joint_ends = (void *)(own + space->joint_ends),
                          .trees = own + space->trees,
                          .levels = own + space->levels,
                          .staging = {own + space->staging[0], own + space->staging[1]}};
    for (const pl_register *reg = program->registers, *end = reg + program->register_count;
         reg < end; reg++) {
        size_t offset =
            space->registers[reg->lifetime] + space->rows_held[reg->lifetime] * reg->offset / 8;
        *cursors++ =
            (pl_cursor){own + offset, reg->lifetime == PL_IN_CHUNK ? run->chunk - 1 : 0, reg->bits};
    }
    if (run->rows >= PL_BLOCK)
        point_at_buffers(worker);
    if (program->fold_count > 0)
        pl_start_folds(worker);
    if (program->phase_starts[0] > 0)
        pl_run_uniform_steps(worker);
    return worker;
}
