/* Compiles kernels with NVRTC, which needs no GPU. */
#ifndef PLAIT_GPU_CUDA_NVRTC_H
#define PLAIT_GPU_CUDA_NVRTC_H

#include <plait/plait.h>

typedef struct pl_nvrtc pl_nvrtc;

/* The newest installed release that suits the driver and the GPU. Versions are as in
 * cuDriverGetVersion; architectures are as in sm_90. */
plait_status pl_nvrtc_find(int driver_version, int architecture, const pl_nvrtc **found);

/* Names the release and the options, for the disk cache. */
void pl_nvrtc_describe(const pl_nvrtc *nvrtc, int architecture, char *text, size_t size);

/* `*binary` is for cuModuleLoadData, and the caller's to free. */
plait_status pl_nvrtc_compile(const pl_nvrtc *nvrtc, int architecture, const char *source,
                              void **binary, size_t *size);

#endif
