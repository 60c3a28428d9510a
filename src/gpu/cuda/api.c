#include "gpu/cuda/api.h"

#include "core/util.h"

pl_cuda_api pl_cuda;

plait_status pl_cuda_check(int result, const char *action) {
    if (result == 0)
        return PLAIT_OK;
    const char *meaning = NULL;
    pl_cuda.cuGetErrorString(result, &meaning);
    return pl_fail(result == CU_OUT_OF_MEMORY ? PLAIT_ERROR_MEMORY : PLAIT_ERROR_DEVICE,
                   "could not %s: %s (CUDA error %d)", action, meaning ? meaning : "unknown error",
                   result);
}

static plait_status open_driver(void) {
    static const char *const names[] = {PL_CUDA_FUNCTIONS(PL_FUNCTION_NAME)};
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return pl_fail(PLAIT_ERROR_DEVICE, "no NVIDIA driver (%s)", dlerror());
    PL_TRY(pl_find_symbols(library, names, PL_LENGTH(names), &pl_cuda));
    return pl_cuda_check(pl_cuda.cuInit(0), "start the NVIDIA driver");
}

plait_status pl_cuda_load(void) {
    static pl_once once = PL_ONCE_INITIALIZER;
    return pl_start_once(&once, open_driver, "CUDA");
}
