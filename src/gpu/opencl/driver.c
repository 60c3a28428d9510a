/* OpenCL 1.2 and later, through the ICD loader. */
#include "gpu/driver.h"

#include "core/util.h"
#include "gpu/opencl/api.h"
#include "gpu/opencl/facts.h"

#include <stdlib.h>

struct pl_device {
    void *handle, *context, *queues[PL_QUEUES];
    const char *build_options;
};

struct pl_module {
    void *program, *kernels[PL_MAX_ENTRIES];
};

static plait_status add_queue(pl_device *device, int queue) {
    int result;
    device->queues[queue] =
        pl_opencl.clCreateCommandQueue(device->context, device->handle, 0, &result);
    return pl_opencl_check(result, "create a queue");
}

static void close_device(pl_device *device) {
    for (int i = 0; i < PL_QUEUES; i++) {
        if (device->queues[i]) {
            pl_opencl.clFinish(device->queues[i]);
            pl_opencl.clReleaseCommandQueue(device->queues[i]);
        }
    }
    if (device->context)
        pl_opencl.clReleaseContext(device->context);
    free(device);
}

static plait_status set_up(pl_device *device, int ordinal) {
    pl_device_facts facts;
    PL_TRY(pl_opencl_describe(ordinal, &facts));
    device->build_options = pl_opencl_build_options(&facts);
    device->handle = pl_opencl_device(ordinal);
    int result;
    device->context = pl_opencl.clCreateContext(NULL, 1, &device->handle, NULL, NULL, &result);
    PL_TRY(pl_opencl_check(result, "create a context"));
    return add_queue(device, 0);
}

static plait_status open_device(int ordinal, void *stream, pl_device **result) {
    (void)stream;
    pl_device *device = calloc(1, sizeof *device);
    if (!device)
        return pl_no_memory();
    plait_status status = set_up(device, ordinal);
    if (status == PLAIT_OK)
        *result = device;
    else
        close_device(device);
    return status;
}

static plait_status check_address(pl_device *device, const void *address,
                                  bool *is_managed) { /* NOLINT(*non-const-parameter) */
    (void)device;
    (void)is_managed;
    (void)address;
    return pl_fail(PLAIT_ERROR_ARGUMENT, "it needs a context opened on \"cuda\"");
}

static plait_status enter(pl_device *device) {
    (void)device;
    return PLAIT_OK;
}

static void leave(pl_device *device) {
    (void)device;
}

static plait_status wait(pl_device *device, int queue) {
    return pl_opencl_check(pl_opencl.clFinish(device->queues[queue]), "finish its work");
}

static plait_status clear(pl_device *device, int queue, const pl_view *what, size_t bytes) {
    const char zero = 0;
    return pl_opencl_check(pl_opencl.clEnqueueFillBuffer(device->queues[queue], what->memory, &zero,
                                                         1, what->offset, bytes, CL_NO_EVENTS),
                           "clear memory");
}

static void release(pl_device *device, void *memory) {
    (void)device;
    pl_opencl.clReleaseMemObject(memory);
}

/* Drivers put off finding the memory until its first use, so that use is made here. */
static plait_status allocate(pl_device *device, size_t bytes, void **memory) {
    int result;
    *memory = pl_opencl.clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &result);
    PL_TRY(pl_opencl_check(result, "allocate memory"));
    static const char zero = 0;
    result =
        pl_opencl.clEnqueueWriteBuffer(device->queues[0], *memory, true, 0, 1, &zero, CL_NO_EVENTS);
    if (result != 0)
        release(device, *memory);
    return pl_opencl_check(result == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                                                         : result,
                           "allocate memory");
}

static plait_status allocate_pinned(pl_device *device, size_t bytes, pl_pinned *pinned) {
    int result;
    pinned->handle = pl_opencl.clCreateBuffer(
        device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &result);
    PL_TRY(pl_opencl_check(result, "pin host memory"));
    pinned->memory =
        pl_opencl.clEnqueueMapBuffer(device->queues[0], pinned->handle, true, CL_MAP_READ_AND_WRITE,
                                     0, bytes, CL_NO_EVENTS, &result);
    if (result != 0)
        release(device, pinned->handle);
    return pl_opencl_check(result, "pin host memory");
}

static void release_pinned(pl_device *device, pl_pinned pinned) {
    pl_opencl.clEnqueueUnmapMemObject(device->queues[0], pinned.handle, pinned.memory,
                                      CL_NO_EVENTS);
    pl_opencl.clFinish(device->queues[0]);
    release(device, pinned.handle);
}

static void unload(pl_device *device, pl_module *module) {
    (void)device;
    for (int i = 0; i < PL_MAX_ENTRIES; i++) {
        if (module->kernels[i])
            pl_opencl.clReleaseKernel(module->kernels[i]);
    }
    if (module->program)
        pl_opencl.clReleaseProgram(module->program);
    free(module);
}

static plait_status report_log(const pl_device *device, void *program, int result) {
    size_t size = 0;
    pl_opencl.clGetProgramBuildInfo(program, device->handle, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        pl_opencl.clGetProgramBuildInfo(program, device->handle, CL_PROGRAM_BUILD_LOG, size, log,
                                        NULL);
    pl_set_error("its compiler failed with error %d:\n%s", result, log ? log : "");
    free(log);
    return PLAIT_ERROR_DEVICE;
}

/* Leaves `binary` empty if the driver offers none. */
static void fetch_binary(void *program, pl_binary *binary) {
    size_t size = 0;
    pl_opencl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    binary->bytes = size > 0 ? malloc(size) : NULL;
    if (binary->bytes &&
        pl_opencl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary->bytes,
                                   &binary->bytes, NULL) == 0)
        binary->size = size;
}

static plait_status load(pl_device *device, const char *source, pl_binary *binary,
                         const pl_entries *entries, pl_module *module, int *max_threads) {
    int result;
    module->program =
        source ? pl_opencl.clCreateProgramWithSource(device->context, 1, &source, NULL, &result)
               : pl_opencl.clCreateProgramWithBinary(device->context, 1, &device->handle,
                                                     &binary->size, &binary->bytes, NULL, &result);
    PL_TRY(pl_opencl_check(result, "create a program"));
    result = pl_opencl.clBuildProgram(module->program, 1, &device->handle, device->build_options,
                                      NULL, NULL);
    if (result != 0)
        return report_log(device, module->program, result);
    for (int i = 0; i < PL_MAX_ENTRIES && entries->names[i]; i++) {
        module->kernels[i] = pl_opencl.clCreateKernel(module->program, entries->names[i], &result);
        PL_TRY(pl_opencl_check(result, "find a kernel"));
        size_t most;
        PL_TRY(pl_opencl_check(
            pl_opencl.clGetKernelWorkGroupInfo(module->kernels[i], device->handle,
                                               CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL),
            "size a kernel's groups"));
        *max_threads = (int)PL_MIN_OF((size_t)*max_threads, PL_MAX_OF(most, 1));
    }
    if (source)
        fetch_binary(module->program, binary);
    return PLAIT_OK;
}

static plait_status build(pl_device *device, const char *source, pl_binary *binary,
                          const pl_entries *entries, pl_module **result, int *max_threads) {
    pl_module *module = calloc(1, sizeof *module);
    if (!module)
        return pl_no_memory();
    plait_status status = load(device, source, binary, entries, module, max_threads);
    if (status == PLAIT_OK)
        *result = module;
    else
        unload(device, module);
    return status;
}

static plait_status copy(pl_device *device, int queue, const pl_view *to, const pl_view *from,
                         size_t bytes) {
    void *own = device->queues[queue];
    int result;
    if (!to->on_device)
        result = pl_opencl.clEnqueueReadBuffer(own, from->memory, false, from->offset, bytes,
                                               to->memory, CL_NO_EVENTS);
    else if (!from->on_device)
        result = pl_opencl.clEnqueueWriteBuffer(own, to->memory, false, to->offset, bytes,
                                                from->memory, CL_NO_EVENTS);
    else
        result = pl_opencl.clEnqueueCopyBuffer(own, from->memory, to->memory, from->offset,
                                               to->offset, bytes, CL_NO_EVENTS);
    return pl_opencl_check(result, "copy data");
}

static plait_status launch(pl_device *device, int queue, const pl_launch *what) {
    void *kernel = what->module->kernels[what->entry];
    for (unsigned i = 0; i < what->argument_count; i++)
        PL_TRY(pl_opencl_check(
            pl_opencl.clSetKernelArg(kernel, i, sizeof what->arguments[i], &what->arguments[i]),
            "pass a kernel's argument"));
    size_t items = what->groups * what->threads;
    return pl_opencl_check(pl_opencl.clEnqueueNDRangeKernel(device->queues[queue], kernel, 1, NULL,
                                                            &items, &what->threads, CL_NO_EVENTS),
                           "launch a kernel");
}

const pl_driver pl_opencl_driver = {
    .name = "opencl",
    .count_devices = pl_opencl_load,
    .describe = pl_opencl_describe,
    .open = open_device,
    .add_queue = add_queue,
    .close = close_device,
    .check_address = check_address,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .build = build,
    .unload = unload,
    .clear = clear,
    .copy = copy,
    .launch = launch,
    .wait = wait,
};
