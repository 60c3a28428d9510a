/* How a sort is laid over a GPU's threads. The tuning lives here, apart from the kernels. */
#ifndef PLAIT_GPU_SORT_SHAPE_H
#define PLAIT_GPU_SORT_SHAPE_H

#include "gpu/driver.h"
#include "lang/whole.h"

typedef enum pl_sort_method {
    PL_SORT_ALONE,   /* one group does it all; see alone.cl */
    PL_SORT_CHAINED, /* a launch for each place; see chained.cl */
    PL_SORT_STEPPED, /* two for each place, and no group waits; see stepped.cl */
    PL_SORT_SERIAL,  /* the same with one thread to a group; see serial.cl */
    PL_SCATTER_LAST, /* see last_wins.cl */
    PL_SCATTER_FOLD  /* see fold_runs.cl */
} pl_sort_method;

/* All that a module's source depends on, besides the device. A scatter's keys are its positions. */
typedef struct pl_sort_shape {
    int method; /* a pl_sort_method */
    int key_bytes, value_bytes;
    int has_float_keys;
    int count_bytes;   /* of a number of rows */
    int combine, type; /* of a fold: a pl_op and a plait_type */
    int lanes, threads, rows;
    int resident_groups; /* on one processor; it caps each thread's registers */
    int copies;          /* of each counter, so that a warp's lanes seldom meet in a bank */
    int room_bytes;
} pl_sort_shape;

/* Neither has groups of more than `max_threads`. */
pl_sort_shape pl_shape_sort(const pl_sort *sort, const pl_device_facts *facts, int max_threads);
pl_sort_shape pl_shape_scatter(const pl_scatter *scatter, const pl_device_facts *facts,
                               int max_threads);

static inline size_t pl_sort_tile_rows(const pl_sort_shape *shape) {
    return (size_t)shape->threads * (size_t)shape->rows;
}

/* How many rows each group takes, where each takes one stretch of whole tiles. */
size_t pl_sort_chunk_rows(const pl_sort_shape *shape, const pl_device_facts *facts, size_t count);

#endif
