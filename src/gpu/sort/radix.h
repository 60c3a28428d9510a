/* A sort in two halves, so that a job can have all of its memory before it writes any. */
#ifndef PLAIT_GPU_SORT_RADIX_H
#define PLAIT_GPU_SORT_RADIX_H

#include "gpu/sort/modules.h"
#include "gpu/sort/work.h"

/* The keys or the values, on the device. */
typedef struct pl_sort_column {
    pl_view input, output, spare;
} pl_sort_column;

typedef struct pl_radix {
    const pl_sort *sort;
    const pl_sort_module *module;
    pl_sort_column keys, values;
    pl_view board;
    size_t chunk_rows, chunks, cleared_bytes;
} pl_radix;

/* Builds the kernels and reserves the memory. There is at least one row. */
plait_status pl_radix_prepare(pl_work *work, const pl_sort *sort, pl_radix *radix);
/* Uploads the inputs and queues the launches. The results are left in the columns' outputs. */
plait_status pl_radix_run(pl_work *work, const pl_radix *radix);

#endif
