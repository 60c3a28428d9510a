/* Runs a pass on a GPU, whichever driver reaches it. Threads may share one; their calls queue. */
#ifndef PLAIT_GPU_GPU_H
#define PLAIT_GPU_GPU_H

#include "core/counters.h"
#include "core/space.h"
#include "lang/ir.h"

typedef struct pl_gpu pl_gpu;
typedef struct pl_gpu_kernels pl_gpu_kernels;

/* Adds each driver's devices, or one entry that says why it has none. */
void pl_gpu_list(plait_device_info *devices, size_t capacity, size_t *count);

/* Whether `name` asks for one of the drivers, as "cuda" and "cuda:1" do. */
bool pl_gpu_is_named(const char *name);
plait_status pl_gpu_open(const char *name, const plait_options *options, int threads,
                         pl_gpu **result);
/* Moves to a stream of its own, as arrays and programs may outlive the caller's. */
void pl_gpu_give_stream_back(pl_gpu *gpu);
/* Dropping it closes the GPU. */
pl_space *pl_gpu_space(pl_gpu *gpu);
pl_counters *pl_gpu_counters(pl_gpu *gpu);

/* Refuses an address that is not in memory that this GPU can reach. `*is_managed` is only ever set.
 */
plait_status pl_gpu_check_address(pl_gpu *gpu, const void *address, bool *is_managed);
/* For the work that the caller has queued. */
plait_status pl_gpu_wait(pl_gpu *gpu);

plait_status pl_gpu_pinned_new(pl_gpu *gpu, size_t bytes, void **memory);
void pl_gpu_pinned_free(pl_gpu *gpu, void *memory);

/* Refuses a pass that needs what the device lacks. `*kernels` will hold what is built for it. */
plait_status pl_gpu_accept(const pl_gpu *gpu, const pl_pass *pass, pl_gpu_kernels **kernels);
/* The same for a pass that scatters values of this type. */
plait_status pl_gpu_accept_scatter(const pl_gpu *gpu, const pl_pass *pass, plait_type type);
/* Buffers may be on the host or the device. After PLAIT_ERROR_MEMORY, nothing has been written. */
plait_status pl_gpu_run(pl_gpu *gpu, const pl_pass *pass, pl_gpu_kernels *kernels, pl_job *job);
void pl_gpu_kernels_free(pl_gpu *gpu, pl_gpu_kernels *kernels);

#endif
