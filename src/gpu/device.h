/* An open GPU, as the files of this folder see it. */
#ifndef PLAIT_GPU_DEVICE_H
#define PLAIT_GPU_DEVICE_H

#include "gpu/driver.h"
#include "gpu/gpu.h"
#include "ops/host.h"

#include "gpu/kernels/shared.h"

#include <pthread.h>

struct pl_gpu {
    pl_space space; /* first, so that one can be cast to the other */
    const pl_driver *driver;
    pl_device *device;
    pl_device_facts facts;
    char name[24];
    pl_counters counters;
    unsigned fork_depth;

    pthread_mutex_t lock; /* over all that follows, and every driver call */
    mailbox_t *mailbox;
    void *board;
    size_t board_bytes;
    uint32_t stamp; /* of the last launch since the board was cleared */
};

/* Takes the lock and makes the device current. */
plait_status pl_gpu_enter(pl_gpu *gpu);
/* Undoes that, and returns `status` with the device's name added to its message. */
plait_status pl_gpu_leave(pl_gpu *gpu, plait_status status);

/* Copies all of `from`, of any stride, and waits. The device is entered. */
plait_status pl_gpu_transfer(pl_gpu *gpu, const pl_view *to, const pl_view *from, size_t size);

#endif
