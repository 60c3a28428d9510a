/* The jobs on whole arrays, on a GPU.
 *
 * Views may be on the host or the device. Each call returns when its work is done, with the bytes
 * of device memory that it worked in as `*scratch`. After PLAIT_ERROR_MEMORY, nothing has been
 * written. */
#ifndef PLAIT_GPU_SORT_SORT_H
#define PLAIT_GPU_SORT_SORT_H

#include "gpu/gpu.h"
#include "lang/whole.h"

plait_status pl_gpu_sort(pl_gpu *gpu, const pl_sort *sort, size_t *scratch);
plait_status pl_gpu_scatter(pl_gpu *gpu, const pl_scatter *scatter, size_t *scratch);

#endif
