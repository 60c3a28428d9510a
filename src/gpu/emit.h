/* Writes a pass as a kernel. No name or other text from the program reaches it. */
#ifndef PLAIT_GPU_EMIT_H
#define PLAIT_GPU_EMIT_H

#include "gpu/shape.h"

/* The buffers and slots that a pass's kernels take, in the order of their parameters. */
typedef struct pl_gpu_inputs {
    uint8_t buffers[PL_MAX_BUFFERS], slots[PL_MAX_SLOTS];
    int uses[PL_MAX_BUFFERS]; /* for each of those buffers its load, or else its gather or store */
    int buffer_count, slot_count;
} pl_gpu_inputs;

pl_gpu_inputs pl_find_gpu_inputs(const pl_pass *pass);

/* `*source` is whole, with nothing left to include, and the caller's to free. */
plait_status pl_emit(const pl_pass *pass, const pl_gpu_shape *shape, const char *prelude,
                     char **source);

#endif
