/* Rows of a pass whose buffers are all on the device, and the two ways of running them. */
#ifndef PLAIT_GPU_BATCH_H
#define PLAIT_GPU_BATCH_H

#include "gpu/device.h"
#include "gpu/emit.h"

typedef struct pl_variant {
    pl_gpu_shape shape; /* all zero until it is needed */
    pl_module *module;
} pl_variant;

struct pl_gpu_kernels {
    pl_gpu_inputs inputs;
    pl_variant variants[PL_VARIANTS];
};

typedef struct pl_batch {
    pl_gpu *gpu;
    const pl_pass *pass;
    pl_gpu_kernels *kernels;
    const pl_variant *variant;
    pl_job *job;
    const uint64_t *scalars; /* as they were before the pass, which may count into the same slot */
    const pl_view *views;    /* in the order of the kernel's parameters */
    size_t rows, tile_rows;
    int queue;
    bool is_in_place;
    /* When streaming. Chunks are equal powers of two, but for the last. */
    size_t chunk, first_row;
    bool is_whole_chunk;

    /* Results: `totals` is by slot, and valid until the next batch runs. */
    const uint64_t *totals;
    pl_fault fault;
} pl_batch;

enum {
    PL_FIXED_ARGUMENTS = 6,
    PL_MAX_ARGUMENTS = PL_FIXED_ARGUMENTS + 3 * PL_MAX_USES + PL_MAX_SLOTS
};

/* variants.c. Builds the kernel that suits the batch's rows, and sets `variant`. Of the views,
 * those on the host are taken to end up aligned. */
plait_status pl_choose_variant(pl_batch *batch, bool is_streamed);

/* batch.c */
size_t pl_tile_rows(const pl_batch *batch, size_t rows);
/* Allocates what a batch of this size needs on a queue, so that running it cannot run out. */
plait_status pl_reserve_board(const pl_batch *batch, int queue);
/* Adds the batch's totals and fault to its job. A stepped batch may still be running after. */
plait_status pl_run_batch(pl_batch *batch);

/* stream.c. Runs a batch some of whose views are on the host, and fills in its job. */
plait_status pl_stream(pl_batch *whole);

#endif
