/* CUDA, in the primary context that the runtime API and its users share. */
#include "gpu/driver.h"

#include "gpu/cuda/api.h"
#include "gpu/cuda/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>

/* Freed memory stays in the pool up to this part of the device's. */
enum { POOLED_FRACTION = 32, MAX_ARGUMENTS = 1024 };

struct pl_device {
    int ordinal, handle, architecture;
    size_t memory_bytes;
    const pl_nvrtc *nvrtc;
    void *context, *stream;
    void *pool; /* NULL where the device has none */
};

struct pl_kernel {
    void *module, *function;
};

static int attribute(const pl_device *device, int which) {
    int value = 0;
    pl_cuda.cuDeviceGetAttribute(&value, which, device->handle);
    return value;
}

static plait_status count_devices(int *count) {
    PL_TRY(pl_cuda_load());
    PL_TRY(pl_cuda_check(pl_cuda.cuDeviceGetCount(count), "count the GPUs"));
    return *count > 0 ? PLAIT_OK : pl_fail(PLAIT_ERROR_DEVICE, "the NVIDIA driver finds no GPU");
}

static plait_status identify(int ordinal, pl_device *device) {
    int version;
    *device = (pl_device){.ordinal = ordinal};
    PL_TRY(pl_cuda_check(pl_cuda.cuDeviceGet(&device->handle, ordinal), "find the GPU"));
    PL_TRY(pl_cuda_check(pl_cuda.cuDeviceTotalMem_v2(&device->memory_bytes, device->handle),
                         "size its memory"));
    PL_TRY(pl_cuda_check(pl_cuda.cuDriverGetVersion(&version), "read the driver's version"));
    device->architecture =
        10 * attribute(device, CU_ATTRIBUTE_MAJOR) + attribute(device, CU_ATTRIBUTE_MINOR);
    return pl_nvrtc_find(version, device->architecture, &device->nvrtc);
}

static plait_status describe(int ordinal, pl_device_facts *facts) {
    pl_device device;
    char name[128];
    PL_TRY(identify(ordinal, &device));
    PL_TRY(
        pl_cuda_check(pl_cuda.cuDeviceGetName(name, sizeof name, device.handle), "read its name"));
    *facts = (pl_device_facts){.lanes = attribute(&device, CU_ATTRIBUTE_WARP_SIZE),
                               .processors = attribute(&device, CU_ATTRIBUTE_PROCESSORS),
                               .cache_bytes = (size_t)attribute(&device, CU_ATTRIBUTE_L2_BYTES)};
    snprintf(facts->description, sizeof facts->description,
             "%s, sm_%d, %d multiprocessors, %zu MiB", name, device.architecture, facts->processors,
             device.memory_bytes >> 20);
    return PLAIT_OK;
}

static plait_status enter(pl_device *device) {
    return pl_cuda_check(pl_cuda.cuCtxPushCurrent_v2(device->context), "enter its context");
}

static void leave(pl_device *device) {
    (void)device;
    pl_cuda.cuCtxPopCurrent_v2(&(void *){NULL});
}

static void close_device(pl_device *device) {
    if (device->context && pl_cuda.cuCtxPushCurrent_v2(device->context) == 0) {
        if (device->stream) {
            pl_cuda.cuStreamSynchronize(device->stream);
            pl_cuda.cuStreamDestroy_v2(device->stream);
        }
        if (device->pool)
            pl_cuda.cuMemPoolDestroy(device->pool);
        leave(device);
    }
    if (device->context)
        pl_cuda.cuDevicePrimaryCtxRelease_v2(device->handle);
    free(device);
}

/* The stream is a blocking one, so it runs after what the caller has put on the default stream. */
static plait_status create_stream_and_pool(pl_device *device) {
    PL_TRY(pl_cuda_check(pl_cuda.cuStreamCreate(&device->stream, 0), "create a stream"));
    if (!attribute(device, CU_ATTRIBUTE_HAS_POOLS))
        return PLAIT_OK;
    cu_pool_properties properties = {.allocation_type = CU_POOL_PINNED,
                                     .location_type = CU_POOL_ON_DEVICE,
                                     .location = device->ordinal};
    uint64_t kept = device->memory_bytes / POOLED_FRACTION;
    PL_TRY(
        pl_cuda_check(pl_cuda.cuMemPoolCreate(&device->pool, &properties), "create a memory pool"));
    return pl_cuda_check(
        pl_cuda.cuMemPoolSetAttribute(device->pool, CU_POOL_RELEASE_THRESHOLD, &kept),
        "size the memory pool");
}

static plait_status set_up(pl_device *device, int ordinal) {
    PL_TRY(identify(ordinal, device));
    PL_TRY(pl_cuda_check(pl_cuda.cuDevicePrimaryCtxRetain(&device->context, device->handle),
                         "start its context"));
    PL_TRY(enter(device));
    plait_status status = create_stream_and_pool(device);
    leave(device);
    return status;
}

static plait_status open_device(int ordinal, pl_device **result) {
    pl_device *device = malloc(sizeof *device);
    if (!device)
        return pl_no_memory();
    plait_status status = set_up(device, ordinal);
    if (status == PLAIT_OK)
        *result = device;
    else
        close_device(device);
    return status;
}

static plait_status allocate(pl_device *device, size_t bytes, void **memory) {
    char action[48];
    bytes += bytes == 0;
    int result = device->pool
                     ? pl_cuda.cuMemAllocFromPoolAsync(memory, bytes, device->pool, device->stream)
                     : pl_cuda.cuMemAlloc_v2(memory, bytes);
    if (result == 0)
        return PLAIT_OK;
    snprintf(action, sizeof action, "allocate %zu bytes", bytes);
    return pl_cuda_check(result, action);
}

static void release(pl_device *device, void *memory) {
    if (device->pool)
        pl_cuda.cuMemFreeAsync(memory, device->stream);
    else
        pl_cuda.cuMemFree_v2(memory);
}

static plait_status allocate_pinned(pl_device *device, size_t bytes, void **memory) {
    (void)device;
    return pl_cuda_check(pl_cuda.cuMemHostAlloc(memory, bytes, CU_HOST_MAPPED), "pin host memory");
}

static void release_pinned(pl_device *device, void *memory) {
    (void)device;
    pl_cuda.cuMemFreeHost(memory);
}

/* One stray access would end all CUDA work in the process, the caller's too. */
static plait_status check_address(pl_device *device, const void *address) {
    int questions[] = {CU_POINTER_MEMORY_TYPE, CU_POINTER_IS_MANAGED, CU_POINTER_ORDINAL};
    int type = 0, is_managed = 0, ordinal = 0;
    void *answers[] = {&type, &is_managed, &ordinal};
    PL_TRY(pl_cuda_check(pl_cuda.cuPointerGetAttributes(3, questions, answers, address),
                         "look up an address"));
    if (is_managed || (type == CU_MEMORY_ON_DEVICE && ordinal == device->ordinal))
        return PLAIT_OK;
    if (type == CU_MEMORY_ON_DEVICE)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "%p is on cuda:%d", address, ordinal);
    return pl_fail(PLAIT_ERROR_ARGUMENT,
                   "%p is not device memory; pass host memory with PLAIT_SPAN", address);
}

static void unload(pl_device *device, pl_kernel *kernel) {
    if (kernel->module) {
        /* A launch that has signalled may not have left the GPU yet. */
        pl_cuda.cuStreamSynchronize(device->stream);
        pl_cuda.cuModuleUnload(kernel->module);
    }
    free(kernel);
}

static plait_status load(pl_kernel *kernel, const void *binary) {
    PL_TRY(pl_cuda_check(pl_cuda.cuModuleLoadData(&kernel->module, binary), "load a kernel"));
    return pl_cuda_check(pl_cuda.cuModuleGetFunction(&kernel->function, kernel->module, "run_pass"),
                         "find a kernel");
}

static plait_status build(pl_device *device, const char *source, pl_kernel **result) {
    void *binary;
    size_t size;
    PL_TRY(pl_nvrtc_compile(device->nvrtc, device->architecture, source, &binary, &size));
    pl_kernel *kernel = calloc(1, sizeof *kernel);
    plait_status status = kernel ? load(kernel, binary) : pl_no_memory();
    free(binary);
    if (status == PLAIT_OK)
        *result = kernel;
    else if (kernel)
        unload(device, kernel);
    return status;
}

static plait_status clear(pl_device *device, void *memory, size_t bytes) {
    return pl_cuda_check(pl_cuda.cuMemsetD8Async(memory, 0, bytes, device->stream), "clear memory");
}

static plait_status copy(pl_device *device, const pl_view *to, const pl_view *from, size_t bytes) {
    return pl_cuda_check(pl_cuda.cuMemcpyAsync((char *)to->memory + to->offset,
                                               (char *)from->memory + from->offset, bytes,
                                               device->stream),
                         "copy data");
}

static plait_status launch(pl_device *device, const pl_launch *what) {
    void *arguments[MAX_ARGUMENTS];
    for (size_t i = 0; i < what->argument_count; i++)
        arguments[i] = (void *)&what->arguments[i].bits;
    return pl_cuda_check(pl_cuda.cuLaunchKernel(what->kernel->function, (unsigned)what->groups, 1,
                                                1, (unsigned)what->threads, 1, 1, 0, device->stream,
                                                arguments, NULL),
                         "launch a kernel");
}

static plait_status wait(pl_device *device) {
    return pl_cuda_check(pl_cuda.cuStreamSynchronize(device->stream), "finish its work");
}

const pl_driver pl_cuda_driver = {
    .name = "cuda",
    .prelude = "gpu/cuda/prelude.cl",
    .count_devices = count_devices,
    .describe = describe,
    .open = open_device,
    .close = close_device,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .check_address = check_address,
    .build = build,
    .unload = unload,
    .clear = clear,
    .copy = copy,
    .launch = launch,
    .wait = wait,
};
