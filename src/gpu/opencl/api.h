/* The part of OpenCL 1.2 that plait uses, declared here so that building needs no headers. */
#ifndef PLAIT_GPU_OPENCL_API_H
#define PLAIT_GPU_OPENCL_API_H

#include "gpu/symbols.h"

enum {
    CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CL_OUT_OF_RESOURCES = -5,
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_INVALID_BUFFER_SIZE = -61,

    CL_DEVICE_TYPE_CPU = 2,
    CL_DEVICE_TYPE_GPU = 4,
    CL_DEVICE_TYPE_ACCELERATOR = 8,
    CL_FP_DENORM = 1,
    CL_FP_ROUND_TO_NEAREST = 4,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 128,
    CL_MEM_READ_WRITE = 1,
    CL_MEM_ALLOC_HOST_PTR = 16,
    CL_MAP_READ_AND_WRITE = 3,

    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
    CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010,
    CL_DEVICE_MAX_PARAMETER_SIZE = 0x1017,
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101f,
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    CL_DEVICE_ENDIAN_LITTLE = 0x1026,
    CL_DEVICE_COMPILER_AVAILABLE = 0x1028,
    CL_DEVICE_NAME = 0x102b,
    CL_DRIVER_VERSION = 0x102d,
    CL_DEVICE_VERSION = 0x102f,
    CL_DEVICE_EXTENSIONS = 0x1030,
    CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
    CL_PROGRAM_BINARY_SIZES = 0x1165,
    CL_PROGRAM_BINARIES = 0x1166,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_KERNEL_WORK_GROUP_SIZE = 0x11b0,
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    CL_DEVICE_WAVEFRONT_WIDTH_AMD = 0x4043,
    CL_DEVICE_SUB_GROUP_SIZES_INTEL = 0x4108
};

/* The last three parameters of a queued call: its events, which plait does not use. */
#define CL_EVENTS unsigned, const void *, void *
#define CL_NO_EVENTS 0, NULL, NULL

/* Those that return an error code. */
#define PL_OPENCL_CALLS(X)                                                                     \
    X(clGetPlatformIDs, unsigned, void **, unsigned *)                                         \
    X(clGetDeviceIDs, void *, uint64_t, unsigned, void **, unsigned *)                         \
    X(clGetDeviceInfo, void *, unsigned, size_t, void *, size_t *)                             \
    X(clReleaseContext, void *)                                                                \
    X(clReleaseCommandQueue, void *)                                                           \
    X(clReleaseMemObject, void *)                                                              \
    X(clReleaseProgram, void *)                                                                \
    X(clReleaseKernel, void *)                                                                 \
    X(clBuildProgram, void *, unsigned, void *const *, const char *, void *, void *)           \
    X(clGetProgramInfo, void *, unsigned, size_t, void *, size_t *)                            \
    X(clGetProgramBuildInfo, void *, void *, unsigned, size_t, void *, size_t *)               \
    X(clGetKernelWorkGroupInfo, void *, void *, unsigned, size_t, void *, size_t *)            \
    X(clSetKernelArg, void *, unsigned, size_t, const void *)                                  \
    X(clEnqueueNDRangeKernel, void *, void *, unsigned, const size_t *, const size_t *,        \
      const size_t *, CL_EVENTS)                                                               \
    X(clEnqueueReadBuffer, void *, void *, unsigned, size_t, size_t, void *, CL_EVENTS)        \
    X(clEnqueueWriteBuffer, void *, void *, unsigned, size_t, size_t, const void *, CL_EVENTS) \
    X(clEnqueueCopyBuffer, void *, void *, void *, size_t, size_t, size_t, CL_EVENTS)          \
    X(clEnqueueFillBuffer, void *, void *, const void *, size_t, size_t, size_t, CL_EVENTS)    \
    X(clEnqueueUnmapMemObject, void *, void *, void *, CL_EVENTS)                              \
    X(clFinish, void *)

/* Those that return an object, and the error code through their last parameter. */
#define PL_OPENCL_MAKERS(X)                                                                      \
    X(clCreateContext, const intptr_t *, unsigned, void *const *, void *, void *)                \
    X(clCreateCommandQueue, void *, void *, uint64_t)                                            \
    X(clCreateBuffer, void *, uint64_t, size_t, void *)                                          \
    X(clCreateProgramWithSource, void *, unsigned, const char **, const size_t *)                \
    X(clCreateProgramWithBinary, void *, unsigned, void *const *, const size_t *, void *const *, \
      int *)                                                                                     \
    X(clCreateKernel, void *, const char *)                                                      \
    X(clEnqueueMapBuffer, void *, void *, unsigned, uint64_t, size_t, size_t, CL_EVENTS)

#define PL_MAKER_POINTER(symbol, ...) \
    void *(*symbol)(__VA_ARGS__, int *); /* NOLINT(*macro-parentheses) */

typedef struct pl_opencl_api {
    PL_OPENCL_CALLS(PL_FUNCTION_POINTER)
    PL_OPENCL_MAKERS(PL_MAKER_POINTER)
} pl_opencl_api;

/* Usable once pl_opencl_load has succeeded. */
extern pl_opencl_api pl_opencl;

/* Also lists every platform's devices, GPUs first. */
plait_status pl_opencl_load(int *device_count);
void *pl_opencl_device(int ordinal);
/* `action` completes "could not ...". */
plait_status pl_opencl_check(int result, const char *action);

#endif
