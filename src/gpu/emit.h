/* Writes a pass as a kernel. No name or other text from the program reaches it. */
#ifndef PLAIT_GPU_EMIT_H
#define PLAIT_GPU_EMIT_H

#include "gpu/shape.h"

typedef struct pl_gpu_buffer {
    const pl_node *use; /* its store, or any node that reads it */
    bool moves_spans, is_gathered;
    bool needs_count; /* as a parameter, after its memory and offset */
} pl_gpu_buffer;

/* The buffers and slots that a pass's kernels take, in the order of their parameters. */
typedef struct pl_gpu_inputs {
    pl_gpu_buffer buffers[PL_MAX_BUFFERS];
    uint8_t numbers[PL_MAX_BUFFERS], slots[PL_MAX_SLOTS];
    int buffer_count, slot_count;
} pl_gpu_inputs;

pl_gpu_inputs pl_find_gpu_inputs(const pl_pass *pass);

/* `*source` is whole, with nothing left to include, and the caller's to free. */
plait_status pl_emit(const pl_pass *pass, const pl_gpu_shape *shape, const pl_device_facts *facts,
                     char **source);

#endif
