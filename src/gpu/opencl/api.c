#include "gpu/opencl/api.h"

#include "core/util.h"

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

pl_opencl_api pl_opencl;

static void *devices[MAX_DEVICES];
static unsigned device_count;

plait_status pl_opencl_check(int result, const char *action) {
    if (result == 0)
        return PLAIT_OK;
    bool lacks_memory = result == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                        result == CL_OUT_OF_HOST_MEMORY || result == CL_INVALID_BUFFER_SIZE;
    const char *meaning = lacks_memory                    ? "out of memory"
                          : result == CL_OUT_OF_RESOURCES ? "it ran out of resources or failed"
                                                          : "the driver refused";
    return pl_fail(lacks_memory ? PLAIT_ERROR_MEMORY : PLAIT_ERROR_DEVICE,
                   "could not %s: %s (OpenCL error %d)", action, meaning, result);
}

/* A device may be of several types. */
static void add_devices(void *platform, uint64_t type) {
    void *found[MAX_DEVICES];
    unsigned count;
    if (pl_opencl.clGetDeviceIDs(platform, type, MAX_DEVICES, found, &count) != 0)
        return;
    for (unsigned i = 0; i < PL_MIN_OF(count, MAX_DEVICES) && device_count < MAX_DEVICES; i++) {
        unsigned known = 0;
        while (known < device_count && devices[known] != found[i])
            known++;
        if (known == device_count)
            devices[device_count++] = found[i];
    }
}

static plait_status open_loader(void) {
    static const char *const names[] = {PL_OPENCL_CALLS(PL_FUNCTION_NAME)
                                            PL_OPENCL_MAKERS(PL_FUNCTION_NAME)};
    static const uint64_t types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                     CL_DEVICE_TYPE_CPU};
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return pl_fail(PLAIT_ERROR_DEVICE, "no OpenCL loader (%s)", dlerror());
    PL_TRY(pl_find_symbols(library, names, PL_LENGTH(names), &pl_opencl));
    void *platforms[MAX_PLATFORMS];
    unsigned count = 0;
    if (pl_opencl.clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) != 0 || count == 0)
        return pl_fail(PLAIT_ERROR_DEVICE, "no OpenCL driver is registered with the loader");
    for (size_t i = 0; i < PL_LENGTH(types); i++) {
        for (unsigned platform = 0; platform < PL_MIN_OF(count, MAX_PLATFORMS); platform++)
            add_devices(platforms[platform], types[i]);
    }
    return device_count > 0 ? PLAIT_OK
                            : pl_fail(PLAIT_ERROR_DEVICE, "the OpenCL drivers find no device");
}

plait_status pl_opencl_load(int *count) {
    static pl_once once = PL_ONCE_INITIALIZER;
    PL_TRY(pl_start_once(&once, open_loader, "OpenCL"));
    *count = (int)device_count;
    return PLAIT_OK;
}

void *pl_opencl_device(int ordinal) {
    return devices[ordinal];
}
