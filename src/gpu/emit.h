/* Writes a pass as a kernel. No name or other text from the program reaches it. */
#ifndef PLAIT_GPU_EMIT_H
#define PLAIT_GPU_EMIT_H

#include "gpu/shape.h"

enum { PL_MAX_USES = 2 * PL_MAX_BUFFERS };

/* What a pass's kernels take, in the order of their parameters. Each load, gather or store of a
 * buffer has its memory and offset, and then its count unless it moves spans. A buffer that is both
 * loaded and gathered from comes twice, as only the load follows a chunk. */
typedef struct pl_gpu_inputs {
    const pl_node *uses[PL_MAX_USES];
    bool looks_back[PL_MAX_USES]; /* a load whose rows also read the element before */
    uint8_t slots[PL_MAX_SLOTS];
    int use_count, slot_count;
} pl_gpu_inputs;

pl_gpu_inputs pl_find_gpu_inputs(const pl_pass *pass);

/* `*source` is whole, with nothing left to include, and the caller's to free. */
plait_status pl_emit(const pl_pass *pass, const pl_gpu_shape *shape, const pl_device_facts *facts,
                     char **source);

#endif
