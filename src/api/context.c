#include "api/context.h"

#include "core/error.h"
#include "core/util.h"

#include <stdio.h>
#include <stdlib.h>

const char *plait_version(void) {
    return PLAIT_VERSION;
}

static plait_status choose_device(plait_context *context, const char *device,
                                  const plait_options *options) {
    if (options->cuda_stream && strncmp(device, "cuda", strlen("cuda")) != 0)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "a CUDA stream was given, but the device is '%.100s'",
                       device);
    if (pl_gpu_is_named(device))
        return pl_gpu_open(device, options, context->cpu.threads, &context->gpu);
    context->places_by_size = strcmp(device, "auto") == 0;
    context->placer.threads = context->cpu.threads;
    context->placer.vector_bytes = context->cpu.loops.vector_bytes;
    if (strcmp(device, "serial") == 0)
        context->cpu.threads = 1;
    else if (!context->places_by_size && strcmp(device, "cpu") != 0)
        return pl_fail(
            PLAIT_ERROR_DEVICE,
            "unknown device '%.100s'; expected auto, serial, cpu, cuda[:N] or opencl[:N]", device);
    return PLAIT_OK;
}

/* A caller built against another header may know fewer fields, or more that it left at zero. */
static plait_status read_options(const plait_options *given, plait_options *options) {
    *options = (plait_options){0};
    if (!given)
        return PLAIT_OK;
    if (given->size < offsetof(plait_options, threads) + sizeof given->threads)
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "the options' size is %zu; set it to sizeof(plait_options)", given->size);
    for (size_t i = sizeof *options; i < given->size; i++) {
        if (((const char *)given)[i])
            return pl_fail(PLAIT_ERROR_ARGUMENT, "the options set a field that plait %s lacks",
                           PLAIT_VERSION);
    }
    memcpy(options, given, PL_MIN_OF(given->size, sizeof *options));
    return PLAIT_OK;
}

plait_status plait_open_with(const char *device, const plait_options *given,
                             plait_context **result) {
    if (!result)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the pointer to receive the context is NULL");
    *result = NULL;
    plait_options options;
    PL_TRY(read_options(given, &options));
    const char *from_environment = device ? NULL : getenv("PLAIT_DEVICE");
    bool uses_environment = from_environment && *from_environment;

    plait_context *context = calloc(1, sizeof *context);
    if (!context)
        return pl_no_memory();
    context->users = 1;
    plait_status status = pl_cpu_open(&context->cpu, options.threads);
    if (status == PLAIT_OK) {
        status = choose_device(context,
                               uses_environment ? from_environment
                               : device         ? device
                                                : "auto",
                               &options);
        if (status != PLAIT_OK && uses_environment)
            pl_set_error("PLAIT_DEVICE: %s", plait_error());
    }
    if (status == PLAIT_OK)
        *result = context;
    else
        free(context);
    return status;
}

plait_status plait_open(const char *device, plait_context **context) {
    return plait_open_with(device, NULL, context);
}

void pl_context_drop(plait_context *context) {
    if (atomic_fetch_sub(&context->users, 1) > 1)
        return;
    pl_cache_clear(context);
    if (context->gpu)
        pl_space_drop(pl_gpu_space(context->gpu));
    pl_cpu_close(&context->cpu);
    free(context);
}

void plait_close(plait_context *context) {
    if (context && context->gpu)
        pl_gpu_give_stream_back(context->gpu);
    if (context)
        pl_context_drop(context);
}

plait_status plait_pinned_new(plait_context *context, size_t bytes, void **memory) {
    if (!context || !memory)
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "the context or the pointer to receive the memory is NULL");
    *memory = NULL;
    if (context->gpu)
        return pl_gpu_pinned_new(context->gpu, bytes, memory);
    return posix_memalign(memory, PL_CACHE_LINE, PL_MAX_OF(bytes, 1)) == 0 ? PLAIT_OK
                                                                           : pl_no_memory();
}

void plait_pinned_free(plait_context *context, void *memory) {
    if (context && context->gpu)
        pl_gpu_pinned_free(context->gpu, memory);
    else if (context)
        free(memory);
}

uint64_t plait_read_counter(const plait_context *context, plait_counter counter) {
    if (!context || (unsigned)counter >= PLAIT_COUNTER_COUNT)
        return 0;
    uint64_t on_gpu = context->gpu ? pl_gpu_counters(context->gpu)->values[counter] : 0;
    return context->counters.values[counter] + on_gpu;
}

plait_status plait_devices(plait_device_info *devices, size_t capacity, size_t *count) {
    if (!count || (!devices && capacity > 0))
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the device list or its count is NULL");
    pl_cpu cpu;
    PL_TRY(pl_cpu_open(&cpu, 0));
    const char *const names[] = {"serial", "cpu"};
    const int threads[] = {1, cpu.threads};
    *count = PL_LENGTH(names);
    for (size_t i = 0; i < PL_MIN_OF(capacity, *count); i++) {
        devices[i] = (plait_device_info){.available = true};
        snprintf(devices[i].name, sizeof devices[i].name, "%s", names[i]);
        snprintf(devices[i].description, sizeof devices[i].description, "%d thread%s, %s",
                 threads[i], threads[i] == 1 ? "" : "s", cpu.loops.name);
    }
    pl_cpu_close(&cpu);
    pl_gpu_list(devices, capacity, count);
    return PLAIT_OK;
}
