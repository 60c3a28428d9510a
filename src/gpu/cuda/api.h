/* The part of CUDA's driver API that plait uses, declared here so that building needs no toolkit.
 * The names are the exported symbols: several differ from cuda.h's macros by a version suffix. */
#ifndef PLAIT_GPU_CUDA_API_H
#define PLAIT_GPU_CUDA_API_H

#include "gpu/symbols.h"

typedef struct cu_pool_properties {
    int allocation_type, handle_types, location_type, location;
    unsigned char zero[72];
} cu_pool_properties;

enum {
    CU_OUT_OF_MEMORY = 2,
    CU_NON_BLOCKING = 1,
    CU_ATTRIBUTE_MAX_THREADS = 1,
    CU_ATTRIBUTE_WARP_SIZE = 10,
    CU_ATTRIBUTE_PROCESSORS = 16,
    CU_ATTRIBUTE_L2_BYTES = 38,
    CU_ATTRIBUTE_MAJOR = 75,
    CU_ATTRIBUTE_MINOR = 76,
    CU_ATTRIBUTE_MOST_SHARED_BYTES = 97,
    CU_ATTRIBUTE_HAS_POOLS = 115,
    CU_FUNCTION_DYNAMIC_SHARED_BYTES = 8,
    CU_POINTER_MEMORY_TYPE = 2,
    CU_POINTER_IS_MANAGED = 8,
    CU_POINTER_ORDINAL = 9,
    CU_MEMORY_ON_DEVICE = 2,
    CU_POOL_PINNED = 1,
    CU_POOL_ON_DEVICE = 1,
    CU_POOL_RELEASE_THRESHOLD = 4,
    CU_HOST_MAPPED = 2
};

#define PL_CUDA_FUNCTIONS(X)                                                              \
    X(cuInit, unsigned)                                                                   \
    X(cuDriverGetVersion, int *)                                                          \
    X(cuGetErrorString, int, const char **)                                               \
    X(cuDeviceGetCount, int *)                                                            \
    X(cuDeviceGet, int *, int)                                                            \
    X(cuDeviceGetName, char *, int, int)                                                  \
    X(cuDeviceGetAttribute, int *, int, int)                                              \
    X(cuDeviceTotalMem_v2, size_t *, int)                                                 \
    X(cuDevicePrimaryCtxRetain, void **, int)                                             \
    X(cuDevicePrimaryCtxRelease_v2, int)                                                  \
    X(cuCtxPushCurrent_v2, void *)                                                        \
    X(cuCtxPopCurrent_v2, void **)                                                        \
    X(cuStreamCreate, void **, unsigned)                                                  \
    X(cuStreamGetCtx, void *, void **)                                                    \
    X(cuStreamDestroy_v2, void *)                                                         \
    X(cuStreamSynchronize, void *)                                                        \
    X(cuMemPoolCreate, void **, const cu_pool_properties *)                               \
    X(cuMemPoolDestroy, void *)                                                           \
    X(cuMemPoolSetAttribute, void *, int, void *)                                         \
    X(cuMemAllocFromPoolAsync, void **, size_t, void *, void *)                           \
    X(cuMemFreeAsync, void *, void *)                                                     \
    X(cuMemAlloc_v2, void **, size_t)                                                     \
    X(cuMemFree_v2, void *)                                                               \
    X(cuMemHostAlloc, void **, size_t, unsigned)                                          \
    X(cuMemFreeHost, void *)                                                              \
    X(cuMemsetD8Async, void *, unsigned char, size_t, void *)                             \
    X(cuMemcpyAsync, void *, const void *, size_t, void *)                                \
    X(cuPointerGetAttributes, unsigned, int *, void **, const void *)                     \
    X(cuModuleLoadData, void **, const void *)                                            \
    X(cuModuleUnload, void *)                                                             \
    X(cuModuleGetFunction, void **, void *, const char *)                                 \
    X(cuFuncSetAttribute, void *, int, int)                                               \
    X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
      unsigned, void *, void **, void **)

typedef struct pl_cuda_api {
    PL_CUDA_FUNCTIONS(PL_FUNCTION_POINTER)
} pl_cuda_api;

/* Usable once pl_cuda_load has succeeded. Device addresses are passed as pointers. */
extern pl_cuda_api pl_cuda;

plait_status pl_cuda_load(void);
/* `action` completes "could not ...". */
plait_status pl_cuda_check(int result, const char *action);

#endif
