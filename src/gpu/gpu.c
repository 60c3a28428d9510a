/* Finding, opening and closing GPUs, and their memory. */
#include "core/error.h"
#include "core/process.h"
#include "core/util.h"
#include "gpu/device.h"

#include <stdio.h>
#include <stdlib.h>

static const pl_driver *const drivers[] = {&pl_cuda_driver};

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

static plait_status allocate(pl_space *space, size_t bytes, void **memory) {
    pl_gpu *gpu = (pl_gpu *)space;
    PL_TRY(pl_gpu_enter(gpu));
    return pl_gpu_leave(gpu, gpu->driver->allocate(gpu->device, bytes, memory));
}

static void release(pl_space *space, void *memory) {
    pl_gpu *gpu = (pl_gpu *)space;
    if (pl_gpu_enter(gpu) != PLAIT_OK)
        return;
    gpu->driver->release(gpu->device, memory);
    pl_gpu_leave(gpu, PLAIT_OK);
}

static plait_status copy(pl_space *space, const pl_view *to, const pl_view *from, size_t size) {
    pl_gpu *gpu = (pl_gpu *)space;
    PL_TRY(pl_gpu_enter(gpu));
    return pl_gpu_leave(gpu, pl_gpu_transfer(gpu, to, from, size));
}

static void destroy(pl_space *space) {
    pl_gpu *gpu = (pl_gpu *)space;
    if (gpu->device && pl_gpu_enter(gpu) == PLAIT_OK) {
        if (gpu->board)
            gpu->driver->release(gpu->device, gpu->board);
        if (gpu->mailbox)
            gpu->driver->release_pinned(gpu->device, gpu->mailbox);
        pl_gpu_leave(gpu, PLAIT_OK);
        gpu->driver->close(gpu->device);
    }
    free(gpu);
}

static plait_status connect(pl_gpu *gpu, int ordinal) {
    int count;
    PL_TRY(gpu->driver->count_devices(&count));
    if (ordinal >= count)
        return pl_fail(PLAIT_ERROR_DEVICE, "the last device is %s:%d", gpu->driver->name,
                       count - 1);
    PL_TRY(gpu->driver->describe(ordinal, &gpu->facts));
    PL_TRY(gpu->driver->open(ordinal, &gpu->device));
    PL_TRY(pl_gpu_enter(gpu));
    void *mailbox = NULL;
    plait_status status = gpu->driver->allocate_pinned(gpu->device, sizeof(mailbox_t), &mailbox);
    gpu->mailbox = mailbox;
    return pl_gpu_leave(gpu, status);
}

plait_status pl_gpu_open(const char *name, pl_gpu **result) {
    int ordinal = 0;
    pl_gpu *gpu = malloc(sizeof *gpu);
    if (!gpu)
        return pl_no_memory();
    *gpu = (pl_gpu){.space = {allocate, release, copy, destroy, 1},
                    .driver = parse_name(name, &ordinal),
                    .fork_depth = pl_fork_depth(),
                    .lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(gpu->name, sizeof gpu->name, "%s:%d", gpu->driver->name, ordinal);
    plait_status status = connect(gpu, ordinal);
    if (status == PLAIT_OK) {
        *result = gpu;
        return PLAIT_OK;
    }
    destroy(&gpu->space);
    return pl_fail(status, "the device '%s' is unavailable: %s", name, plait_error());
}

pl_space *pl_gpu_space(pl_gpu *gpu) {
    return &gpu->space;
}

pl_counters *pl_gpu_counters(pl_gpu *gpu) {
    return &gpu->counters;
}

plait_status pl_gpu_check_address(pl_gpu *gpu, const void *address) {
    PL_TRY(check_not_forked(gpu));
    return gpu->driver->check_address(gpu->device, address);
}
