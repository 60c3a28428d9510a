/* What a kind of GPU must provide. Everything above this table is written once. */
#ifndef PLAIT_GPU_DRIVER_H
#define PLAIT_GPU_DRIVER_H

#include "core/view.h"

typedef struct pl_device pl_device;
typedef struct pl_kernel pl_kernel;

typedef struct pl_device_facts {
    char description[200];
    int lanes;      /* threads that can exchange values without a barrier */
    int processors; /* each runs groups of its own */
    size_t cache_bytes;
} pl_device_facts;

/* A kernel's arguments are all 64 bits wide. */
typedef struct pl_argument {
    uint64_t bits;
    bool is_memory;
} pl_argument;

typedef struct pl_launch {
    pl_kernel *kernel;
    size_t groups, threads;
    const pl_argument *arguments;
    size_t argument_count;
} pl_launch;

/* Calls on an open device are made one at a time, between `enter` and `leave`. Those that are
 * queued run in order, and are done after `wait`. */
typedef struct pl_driver {
    const char *name;
    const char *prelude; /* the embedded file that the kernels start with */

    /* These two fail with the reason that the driver, or the device, cannot be used. */
    plait_status (*count_devices)(int *count);
    plait_status (*describe)(int ordinal, pl_device_facts *facts);
    plait_status (*open)(int ordinal, pl_device **device);
    void (*close)(pl_device *device);
    /* Refuses what is not this device's memory. Any thread may ask, at any time. */
    plait_status (*check_address)(pl_device *device, const void *address);
    plait_status (*enter)(pl_device *device);
    void (*leave)(pl_device *device);

    plait_status (*allocate)(pl_device *device, size_t bytes, void **memory);
    void (*release)(pl_device *device, void *memory);
    /* Host memory that kernels can write. */
    plait_status (*allocate_pinned)(pl_device *device, size_t bytes, void **memory);
    void (*release_pinned)(pl_device *device, void *memory);

    plait_status (*build)(pl_device *device, const char *source, pl_kernel **kernel);
    void (*unload)(pl_device *device, pl_kernel *kernel);

    /* Queued. Views are contiguous. */
    plait_status (*clear)(pl_device *device, void *memory, size_t bytes);
    plait_status (*copy)(pl_device *device, const pl_view *to, const pl_view *from, size_t bytes);
    plait_status (*launch)(pl_device *device, const pl_launch *launch);
    plait_status (*wait)(pl_device *device);
} pl_driver;

extern const pl_driver pl_cuda_driver;

#endif
