/* A run's working memory: one block, with a part for each worker and a part that they share. */
#ifndef PLAIT_CPU_WORKSPACE_H
#define PLAIT_CPU_WORKSPACE_H

#include "cpu/worker.h"

typedef struct pl_workspace {
    char *memory; /* `bytes` of it, aligned to a cache line; the caller provides it */
    size_t bytes, worker_bytes;
    /* Offsets in a worker's part. */
    size_t cursors, folds, stores, joint_ends, trees, levels, staging[2], registers[PL_LIFETIMES];
    size_t rows_held[PL_LIFETIMES];
    /* Offsets of the shared parts. */
    size_t joint_carries, turns, carries, chunk_totals;
} pl_workspace;

void pl_size_workspace(pl_workspace *space, pl_run *run);
void pl_set_up_sharing(const pl_workspace *space, pl_run *run);
/* For a team of `threads`. */
pl_worker *pl_set_up_worker(const pl_workspace *space, const pl_run *run, int number, int threads);

static inline pl_worker *pl_worker_at(const pl_workspace *space, size_t number) {
    return (pl_worker *)(void *)(space->memory + number * space->worker_bytes);
}

#endif
