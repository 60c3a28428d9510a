#include "support/cuda_driver.h"

#include <dlfcn.h>
#include <stdlib.h>

struct cuda_driver cuda;

static void load_driver(void) {
    const struct {
        const char *name;
        void *slot;
    } symbols[] = {
        {"cuInit", &cuda.init},
        {"cuDeviceGet", &cuda.get_device},
        {"cuDevicePrimaryCtxRetain", &cuda.retain_primary},
        {"cuDevicePrimaryCtxRelease_v2", &cuda.release_primary},
        {"cuCtxPushCurrent_v2", &cuda.push_context},
        {"cuCtxPopCurrent_v2", &cuda.pop_context},
        {"cuCtxSynchronize", &cuda.synchronize},
        {"cuCtxGetCurrent", &cuda.current_context},
        {"cuCtxCreate_v2", &cuda.create_context},
        {"cuCtxDestroy_v2", &cuda.destroy_context},
        {"cuStreamCreate", &cuda.create_stream},
        {"cuStreamDestroy_v2", &cuda.destroy_stream},
        {"cuMemsetD32Async", &cuda.fill_later},
        {"cuMemAlloc_v2", &cuda.allocate},
        {"cuMemFree_v2", &cuda.free},
        {"cuMemcpyHtoD_v2", &cuda.upload},
        {"cuMemcpyDtoH_v2", &cuda.download},
    };
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *address = library ? dlsym(library, symbols[i].name) : NULL;
        if (!address)
            fail_test("cannot load %s: %s", symbols[i].name, dlerror());
        memcpy(symbols[i].slot, &address, sizeof address);
    }
    assert_int_equal(cuda.init(0), 0);
}

int cuda_handle(const test_device *device) {
    const char *colon = strchr(device->name, ':');
    int handle = 0;
    assert_int_equal(cuda.get_device(&handle, colon ? (int)strtol(colon + 1, NULL, 10) : 0), 0);
    return handle;
}

void enter_primary_context(const test_device *device) {
    if (!cuda.download)
        load_driver();
    void *context = NULL;
    assert_int_equal(cuda.retain_primary(&context, cuda_handle(device)), 0);
    assert_int_equal(cuda.push_context(context), 0);
}

void leave_context(void) {
    void *context = NULL;
    assert_int_equal(cuda.pop_context(&context), 0);
}
