#include "support/cuda_memory.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "support/harness.h"

/* Device addresses are 64-bit integers to the driver, and are passed just as pointers are. */
static struct {
    int (*init)(unsigned flags);
    int (*get_device)(int *device, int ordinal);
    int (*retain_primary)(void **context, int device);
    int (*release_primary)(int device);
    int (*push_context)(void *context);
    int (*pop_context)(void **context);
    int (*synchronize)(void);
    int (*allocate)(void **address, size_t bytes);
    int (*free)(void *address);
    int (*upload)(void *to, const void *from, size_t bytes);
    int (*download)(void *to, const void *from, size_t bytes);
} driver;

static void load_driver(void) {
    const struct {
        const char *name;
        void *slot;
    } symbols[] = {
        {"cuInit", &driver.init},
        {"cuDeviceGet", &driver.get_device},
        {"cuDevicePrimaryCtxRetain", &driver.retain_primary},
        {"cuDevicePrimaryCtxRelease_v2", &driver.release_primary},
        {"cuCtxPushCurrent_v2", &driver.push_context},
        {"cuCtxPopCurrent_v2", &driver.pop_context},
        {"cuCtxSynchronize", &driver.synchronize},
        {"cuMemAlloc_v2", &driver.allocate},
        {"cuMemFree_v2", &driver.free},
        {"cuMemcpyHtoD_v2", &driver.upload},
        {"cuMemcpyDtoH_v2", &driver.download},
    };
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *address = library ? dlsym(library, symbols[i].name) : NULL;
        if (!address)
            fail_test("cannot load %s: %s", symbols[i].name, dlerror());
        memcpy(symbols[i].slot, &address, sizeof address);
    }
    assert_int_equal(driver.init(0), 0);
}

static int handle_of(const test_device *device) {
    const char *colon = strchr(device->name, ':');
    int handle = 0;
    assert_int_equal(driver.get_device(&handle, colon ? (int)strtol(colon + 1, NULL, 10) : 0), 0);
    return handle;
}

/* No context stays current between calls, so plait has to find the primary one itself. */
static void enter_context(const test_device *device) {
    if (!driver.download)
        load_driver();
    void *context = NULL;
    assert_int_equal(driver.retain_primary(&context, handle_of(device)), 0);
    assert_int_equal(driver.push_context(context), 0);
}

static void leave_context(void) {
    void *context = NULL;
    assert_int_equal(driver.pop_context(&context), 0);
}

void *copy_to_cuda(const test_device *device, const void *host, size_t bytes) {
    void *on_device = NULL;
    enter_context(device);
    assert_int_equal(driver.allocate(&on_device, bytes), 0);
    assert_int_equal(driver.upload(on_device, host, bytes), 0);
    /* An upload from pageable memory may return before it has landed. */
    assert_int_equal(driver.synchronize(), 0);
    leave_context();
    return on_device;
}

void move_from_cuda(const test_device *device, void *host, void *on_device, size_t bytes) {
    enter_context(device);
    assert_int_equal(driver.download(host, on_device, bytes), 0);
    assert_int_equal(driver.free(on_device), 0);
    leave_context();
    /* One hold is this call's, and one has kept the memory alive since copy_to_cuda. */
    for (int hold = 0; hold < 2; hold++)
        assert_int_equal(driver.release_primary(handle_of(device)), 0);
}
