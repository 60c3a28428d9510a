/* Finding, opening and closing GPUs, and their memory. */
#include "core/error.h"
#include "core/process.h"
#include "core/threads.h"
#include "core/util.h"
#include "gpu/device.h"
#include "gpu/sort/modules.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RESERVED = 160 << 20, POLL_NANOSECONDS = 100000 };

static const pl_driver *const drivers[] = {&pl_cuda_driver, &pl_opencl_driver};

static void list_device(plait_device_info *devices, size_t capacity, size_t *count,
                        const char *name, plait_status status, const char *description) {
    if (*count < capacity) {
        plait_device_info *info = &devices[*count];
        info->available = status == PLAIT_OK;
        snprintf(info->name, sizeof info->name, "%s", name);
        snprintf(info->description, sizeof info->description, "%s",
                 info->available ? description : plait_error());
    }
    ++*count;
}

void pl_gpu_list(plait_device_info *devices, size_t capacity, size_t *count) {
    for (size_t i = 0; i < PL_LENGTH(drivers); i++) {
        int found = 0;
        plait_status status = drivers[i]->count_devices(&found);
        if (status != PLAIT_OK)
            list_device(devices, capacity, count, drivers[i]->name, status, "");
        for (int ordinal = 0; status == PLAIT_OK && ordinal < found; ordinal++) {
            char name[sizeof devices->name];
            snprintf(name, sizeof name, "%s:%d", drivers[i]->name, ordinal);
            pl_device_facts facts;
            list_device(devices, capacity, count, name, drivers[i]->describe(ordinal, &facts),
                        facts.description);
        }
    }
}

/* Reads "driver" or "driver:N". */
static const pl_driver *parse_name(const char *name, int *ordinal) {
    for (size_t i = 0; i < PL_LENGTH(drivers); i++) {
        size_t length = strlen(drivers[i]->name);
        if (strncmp(name, drivers[i]->name, length) != 0)
            continue;
        const char *number = name + length + (name[length] == ':');
        size_t digits = strspn(number, "0123456789");
        *ordinal = (int)strtol(number, NULL, 10);
        if (number[digits] == '\0' && digits < 10 && (digits > 0) == (name[length] == ':'))
            return drivers[i];
    }
    return NULL;
}

bool pl_gpu_is_named(const char *name) {
    return parse_name(name, &(int){0}) != NULL;
}

static plait_status check_not_forked(const pl_gpu *gpu) {
    if (gpu->fork_depth == pl_fork_depth())
        return PLAIT_OK;
    return pl_fail(PLAIT_ERROR_DEVICE, "%s was opened before a fork, so the child cannot use it",
                   gpu->name);
}

plait_status pl_gpu_enter(pl_gpu *gpu) {
    PL_TRY(check_not_forked(gpu));
    pthread_mutex_lock(&gpu->lock);
    plait_status status = gpu->driver->enter(gpu->device);
    if (status != PLAIT_OK) {
        pthread_mutex_unlock(&gpu->lock);
        pl_set_error("%s: %s", gpu->name, plait_error());
    }
    return status;
}

plait_status pl_gpu_leave(pl_gpu *gpu, plait_status status) {
    gpu->driver->leave(gpu->device);
    pthread_mutex_unlock(&gpu->lock);
    return status == PLAIT_OK ? status : pl_fail(status, "%s: %s", gpu->name, plait_error());
}

static void destroy(pl_space *space) {
    pl_gpu *gpu = (pl_gpu *)space;
    while (gpu->user_pinned && check_not_forked(gpu) == PLAIT_OK)
        pl_gpu_pinned_free(gpu, gpu->user_pinned->pinned.memory);
    if (gpu->device && pl_gpu_enter(gpu) == PLAIT_OK) {
        pl_gpu_release_all(gpu);
        pl_sort_modules_free(gpu);
        if (gpu->results.memory)
            gpu->driver->release_pinned(gpu->device, gpu->results);
        pl_gpu_leave(gpu, PLAIT_OK);
        gpu->driver->close(gpu->device);
    }
    free(gpu);
}

static plait_status connect(pl_gpu *gpu, int ordinal, const plait_options *options) {
    int count;
    PL_TRY(gpu->driver->count_devices(&count));
    if (ordinal >= count)
        return pl_fail(PLAIT_ERROR_DEVICE, "the last device is %s:%d", gpu->driver->name,
                       count - 1);
    PL_TRY(gpu->driver->describe(ordinal, &gpu->facts));
    PL_TRY(gpu->driver->open(ordinal, options->cuda_stream, &gpu->device));
    gpu->cap = gpu->facts.memory_bytes;
    if (options->device_memory_cap > 0)
        gpu->cap = PL_MIN_OF(gpu->cap, options->device_memory_cap);
    gpu->reserved = PL_MIN_OF(gpu->cap / 4, MOST_RESERVED);
    pl_gpu_fill_in_space(gpu);

    /* The first allocations set the driver's allocators up, which no call should have to wait for.
     */
    PL_TRY(pl_gpu_enter(gpu));
    plait_status status =
        gpu->driver->allocate_pinned(gpu->device, sizeof(pl_results), &gpu->results);
    if (status == PLAIT_OK)
        status = pl_gpu_reserve(gpu, &gpu->stations[0].board, 2 * sizeof(board_t));
    return pl_gpu_leave(gpu, status);
}

plait_status pl_gpu_open(const char *name, const plait_options *options, int threads,
                         pl_gpu **result) {
    int ordinal = 0;
    const pl_driver *driver = parse_name(name, &ordinal);
    assert(driver);
    pl_gpu *gpu = malloc(sizeof *gpu);
    if (!gpu)
        return pl_no_memory();
    *gpu = (pl_gpu){.space = {.destroy = destroy, .users = 1, .lock = PTHREAD_MUTEX_INITIALIZER},
                    .driver = driver,
                    .fork_depth = pl_fork_depth(),
                    .threads = threads,
                    .lock = PTHREAD_MUTEX_INITIALIZER};
    TAILQ_INIT(&gpu->space.copies);
    gpu->borrows_stream = options->cuda_stream != NULL;
    snprintf(gpu->name, sizeof gpu->name, "%s:%d", gpu->driver->name, ordinal);
    plait_status status = connect(gpu, ordinal, options);
    if (status == PLAIT_OK) {
        *result = gpu;
        return PLAIT_OK;
    }
    destroy(&gpu->space);
    return pl_fail(status, "the device '%s' is unavailable: %s", name, plait_error());
}

void pl_gpu_give_stream_back(pl_gpu *gpu) {
    if (!gpu->borrows_stream || pl_gpu_enter(gpu) != PLAIT_OK)
        return;
    gpu->borrows_stream = false;
    gpu->driver->wait(gpu->device, 0);
    pl_gpu_leave(gpu, gpu->driver->add_queue(gpu->device, 0));
}

pl_space *pl_gpu_space(pl_gpu *gpu) {
    return &gpu->space;
}

pl_counters *pl_gpu_counters(pl_gpu *gpu) {
    return &gpu->counters;
}

plait_status pl_gpu_check_address(pl_gpu *gpu, const void *address, bool *is_managed) {
    PL_TRY(check_not_forked(gpu));
    return gpu->driver->check_address(gpu->device, address, is_managed);
}

plait_status pl_gpu_wait(pl_gpu *gpu) {
    PL_TRY(pl_gpu_enter(gpu));
    return pl_gpu_leave(gpu, gpu->driver->wait(gpu->device, 0));
}

/* A launch that fails never signals, so the driver has the last word. */
plait_status pl_gpu_wait_for_signals(pl_gpu *gpu, const uint32_t *signals, uint32_t stamp,
                                     size_t count) {
    size_t heard = 0;
    for (int64_t start = pl_nanoseconds(); count && pl_nanoseconds() - start < POLL_NANOSECONDS;) {
        while (__atomic_load_n(&signals[heard], __ATOMIC_ACQUIRE) == stamp) {
            if (++heard == count)
                return PLAIT_OK;
        }
    }
    return gpu->driver->wait(gpu->device, 0);
}
