/* How a pass is laid over a GPU's threads. The tuning lives here, apart from the kernels. */
#ifndef PLAIT_GPU_SHAPE_H
#define PLAIT_GPU_SHAPE_H

#include "gpu/driver.h"
#include "lang/ir.h"

/* A pass has a kernel for each combination of these that its calls need. */
enum { PL_LOOKS_AHEAD = 1, PL_WIDE_COUNTS = 2, PL_VARIANTS = 4 };

typedef struct pl_gpu_shape {
    int lanes, threads, runs, span;
    int resident_groups; /* on one processor; it caps each thread's registers */
    size_t tile_rows;
    size_t lag; /* in tiles; 0 if looking ahead would not pay */
    int fold_words[2]; /* of all phases, with narrow and with wide counts */
    bool has_masked_store;
} pl_gpu_shape;

pl_gpu_shape pl_shape_pass(const pl_pass *pass, const pl_device_facts *facts);

static inline int pl_words_of_fold(const pl_node *fold, bool has_wide_counts) {
    return fold->op == PL_COUNT && !has_wide_counts ? 1 : pl_types[fold->type].size / 4;
}

#endif
