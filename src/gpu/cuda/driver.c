/* CUDA, in the primary context that the runtime API and its users share. */
#include "gpu/driver.h"

#include "core/util.h"
#include "gpu/cuda/api.h"
#include "gpu/cuda/nvrtc.h"

#include <stdio.h>
#include <stdlib.h>

/* Freed memory stays in the pool up to this part of the device's. */
enum { POOLED_FRACTION = 32, ARGUMENT_BYTES = 4096, STATIC_SHARED_BYTES = 48 << 10 };

struct pl_device {
    int ordinal, handle, architecture, driver_version;
    size_t memory_bytes;
    const pl_nvrtc *nvrtc;
    void *context, *streams[PL_QUEUES];
    bool borrows_stream; /* the first is the caller's */
    void *pool;          /* NULL where the device has none */
};

struct pl_module {
    void *handle, *functions[PL_MAX_ENTRIES];
    unsigned room_bytes;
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
    *device = (pl_device){.ordinal = ordinal};
    PL_TRY(pl_cuda_check(pl_cuda.cuDeviceGet(&device->handle, ordinal), "find the GPU"));
    PL_TRY(pl_cuda_check(pl_cuda.cuDeviceTotalMem_v2(&device->memory_bytes, device->handle),
                         "size its memory"));
    PL_TRY(pl_cuda_check(pl_cuda.cuDriverGetVersion(&device->driver_version),
                         "read the driver's version"));
    device->architecture =
        10 * attribute(device, CU_ATTRIBUTE_MAJOR) + attribute(device, CU_ATTRIBUTE_MINOR);
    return pl_nvrtc_find(device->driver_version, device->architecture, &device->nvrtc);
}

static plait_status describe(int ordinal, pl_device_facts *facts) {
    pl_device device;
    char name[128];
    PL_TRY(identify(ordinal, &device));
    PL_TRY(
        pl_cuda_check(pl_cuda.cuDeviceGetName(name, sizeof name, device.handle), "read its name"));
    int room_bytes = attribute(&device, CU_ATTRIBUTE_MOST_SHARED_BYTES);
    *facts = (pl_device_facts){.prelude = "gpu/cuda/prelude.cl",
                               .shuffles = PL_SHUFFLES_NVIDIA,
                               .lanes = attribute(&device, CU_ATTRIBUTE_WARP_SIZE),
                               .max_threads = attribute(&device, CU_ATTRIBUTE_MAX_THREADS),
                               .processors = attribute(&device, CU_ATTRIBUTE_PROCESSORS),
                               .local_bytes = STATIC_SHARED_BYTES,
                               .room_bytes = (size_t)PL_MAX_OF(room_bytes, STATIC_SHARED_BYTES),
                               .cache_bytes = (size_t)attribute(&device, CU_ATTRIBUTE_L2_BYTES),
                               .memory_bytes = device.memory_bytes,
                               .max_allocation = device.memory_bytes,
                               .max_argument_bytes = ARGUMENT_BYTES,
                               .has_addresses = true,
                               .groups_may_wait = true,
                               .has_f64 = true,
                               .has_denormals = true,
                               .has_exact_divide = true,
                               .has_wide_atomics = true};
    pl_nvrtc_describe(device.nvrtc, device.architecture, facts->compiler, sizeof facts->compiler);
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
        if (device->streams[0])
            pl_cuda.cuStreamSynchronize(device->streams[0]);
        for (int i = 0; i < PL_QUEUES; i++) {
            if (device->streams[i] && (i > 0 || !device->borrows_stream))
                pl_cuda.cuStreamDestroy_v2(device->streams[i]);
        }
        if (device->pool)
            pl_cuda.cuMemPoolDestroy(device->pool);
        leave(device);
    }
    if (device->context)
        pl_cuda.cuDevicePrimaryCtxRelease_v2(device->handle);
    free(device);
}

/* The first is a blocking stream, so it runs after what the caller has put on the default one. */
static plait_status add_queue(pl_device *device, int queue) {
    device->streams[queue] = NULL;
    device->borrows_stream &= queue > 0;
    return pl_cuda_check(
        pl_cuda.cuStreamCreate(&device->streams[queue], queue > 0 ? CU_NON_BLOCKING : 0),
        "create a stream");
}

static plait_status borrow_stream(pl_device *device, void *stream) {
    void *context;
    PL_TRY(pl_cuda_check(pl_cuda.cuStreamGetCtx(stream, &context), "use the given stream"));
    if (context != device->context)
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "the given stream is not of this GPU's primary context");
    device->streams[0] = stream;
    device->borrows_stream = true;
    return PLAIT_OK;
}

static plait_status create_stream_and_pool(pl_device *device, void *stream) {
    PL_TRY(stream ? borrow_stream(device, stream) : add_queue(device, 0));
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

static plait_status set_up(pl_device *device, int ordinal, void *stream) {
    PL_TRY(identify(ordinal, device));
    PL_TRY(pl_cuda_check(pl_cuda.cuDevicePrimaryCtxRetain(&device->context, device->handle),
                         "start its context"));
    PL_TRY(enter(device));
    plait_status status = create_stream_and_pool(device, stream);
    leave(device);
    return status;
}

static plait_status open_device(int ordinal, void *stream, pl_device **result) {
    pl_device *device = malloc(sizeof *device);
    if (!device)
        return pl_no_memory();
    plait_status status = set_up(device, ordinal, stream);
    if (status == PLAIT_OK)
        *result = device;
    else
        close_device(device);
    return status;
}

static plait_status allocate(pl_device *device, size_t bytes, void **memory) {
    char action[48];
    int result = device->pool ? pl_cuda.cuMemAllocFromPoolAsync(memory, bytes, device->pool,
                                                                device->streams[0])
                              : pl_cuda.cuMemAlloc_v2(memory, bytes);
    if (result == 0)
        return PLAIT_OK;
    snprintf(action, sizeof action, "allocate %zu bytes", bytes);
    return pl_cuda_check(result, action);
}

static void release(pl_device *device, void *memory) {
    if (device->pool)
        pl_cuda.cuMemFreeAsync(memory, device->streams[0]);
    else
        pl_cuda.cuMemFree_v2(memory);
}

static plait_status allocate_pinned(pl_device *device, size_t bytes, pl_pinned *pinned) {
    (void)device;
    return pl_cuda_check(pl_cuda.cuMemHostAlloc(&pinned->memory, bytes, CU_HOST_MAPPED),
                         "pin host memory");
}

static void release_pinned(pl_device *device, pl_pinned pinned) {
    (void)device;
    pl_cuda.cuMemFreeHost(pinned.memory);
}

/* One stray access would end all CUDA work in the process, the caller's too. */
static plait_status check_address(pl_device *device, const void *address, bool *is_managed) {
    int questions[] = {CU_POINTER_MEMORY_TYPE, CU_POINTER_IS_MANAGED, CU_POINTER_ORDINAL};
    int type = 0, managed = 0, ordinal = 0;
    void *answers[] = {&type, &managed, &ordinal};
    PL_TRY(pl_cuda_check(pl_cuda.cuPointerGetAttributes(3, questions, answers, address),
                         "look up an address"));
    *is_managed |= managed != 0;
    if (managed || (type == CU_MEMORY_ON_DEVICE && ordinal == device->ordinal))
        return PLAIT_OK;
    if (type == CU_MEMORY_ON_DEVICE)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "%p is on cuda:%d", address, ordinal);
    return pl_fail(PLAIT_ERROR_ARGUMENT,
                   "%p is not device memory; pass host memory with PLAIT_SPAN", address);
}

static void unload(pl_device *device, pl_module *module) {
    /* A launch that has signalled may not have left the GPU yet. */
    pl_cuda.cuStreamSynchronize(device->streams[0]);
    if (module->handle)
        pl_cuda.cuModuleUnload(module->handle);
    free(module);
}

static plait_status load(pl_module *module, const pl_binary *binary, const pl_entries *entries) {
    PL_TRY(
        pl_cuda_check(pl_cuda.cuModuleLoadData(&module->handle, binary->bytes), "load a kernel"));
    module->room_bytes = (unsigned)entries->room_bytes;
    for (int i = 0; i < PL_MAX_ENTRIES && entries->names[i]; i++) {
        PL_TRY(pl_cuda_check(
            pl_cuda.cuModuleGetFunction(&module->functions[i], module->handle, entries->names[i]),
            "find a kernel"));
        if (module->room_bytes > STATIC_SHARED_BYTES)
            PL_TRY(pl_cuda_check(pl_cuda.cuFuncSetAttribute(module->functions[i],
                                                            CU_FUNCTION_DYNAMIC_SHARED_BYTES,
                                                            (int)module->room_bytes),
                                 "give a kernel its shared memory"));
    }
    return PLAIT_OK;
}

/* A kernel's launch bounds make it fit the groups that it was written for. */
static plait_status build(pl_device *device, const char *source, pl_binary *binary,
                          const pl_entries *entries, pl_module **result,
                          int *max_threads) { /* NOLINT(*non-const-parameter) */
    (void)max_threads;
    if (source)
        PL_TRY(pl_nvrtc_compile(device->nvrtc, device->architecture, source, &binary->bytes,
                                &binary->size));
    pl_module *module = calloc(1, sizeof *module);
    if (!module)
        return pl_no_memory();
    plait_status status = load(module, binary, entries);
    if (status == PLAIT_OK)
        *result = module;
    else
        unload(device, module);
    return status;
}

static plait_status clear(pl_device *device, int queue, const pl_view *what, size_t bytes) {
    return pl_cuda_check(pl_cuda.cuMemsetD8Async((char *)what->memory + what->offset, 0, bytes,
                                                 device->streams[queue]),
                         "clear memory");
}

static plait_status copy(pl_device *device, int queue, const pl_view *to, const pl_view *from,
                         size_t bytes) {
    return pl_cuda_check(pl_cuda.cuMemcpyAsync((char *)to->memory + to->offset,
                                               (char *)from->memory + from->offset, bytes,
                                               device->streams[queue]),
                         "copy data");
}

static plait_status launch(pl_device *device, int queue, const pl_launch *what) {
    void *arguments[ARGUMENT_BYTES / sizeof *what->arguments];
    for (size_t i = 0; i < what->argument_count; i++)
        arguments[i] = (void *)&what->arguments[i];
    return pl_cuda_check(
        pl_cuda.cuLaunchKernel(what->module->functions[what->entry], (unsigned)what->groups, 1, 1,
                               (unsigned)what->threads, 1, 1, what->module->room_bytes,
                               device->streams[queue], arguments, NULL),
        "launch a kernel");
}

static plait_status wait(pl_device *device, int queue) {
    return pl_cuda_check(pl_cuda.cuStreamSynchronize(device->streams[queue]), "finish its work");
}

const pl_driver pl_cuda_driver = {
    .name = "cuda",
    .count_devices = count_devices,
    .describe = describe,
    .open = open_device,
    .add_queue = add_queue,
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
