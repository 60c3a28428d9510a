/* What a kind of GPU must provide. Everything above this table is written once. */
#ifndef PLAIT_GPU_DRIVER_H
#define PLAIT_GPU_DRIVER_H

#include "core/view.h"
#include "gpu/disk_cache.h"

typedef struct pl_device pl_device;
typedef struct pl_module pl_module;

/* How a warp's lanes exchange values. The OpenCL prelude knows these numbers. */
typedef enum pl_shuffles {
    PL_SHUFFLES_NONE, /* through local memory */
    PL_SHUFFLES_ALONE,
    PL_SHUFFLES_NVIDIA,
    PL_SHUFFLES_INTEL,
    PL_SHUFFLES_KHRONOS
} pl_shuffles;

typedef struct pl_device_facts {
    char description[200];
    char compiler[512];  /* all that a compiled kernel depends on, apart from its source */
    const char *prelude; /* the embedded file that the kernels start with */
    pl_shuffles shuffles;
    int lanes;                      /* 16 or 32; or 1, if each core should take its rows serially */
    int max_threads;                /* in a group: a power of two, up to lanes squared */
    int processors;                 /* each runs groups of its own */
    size_t local_bytes, room_bytes; /* that a kernel may declare; that its room may have */
    size_t cache_bytes, memory_bytes, max_allocation, max_argument_bytes;
    bool has_addresses;   /* memory is named by its address; handles are always aligned */
    bool groups_may_wait; /* a group that has started is sure to go on running */
    bool has_f64, has_denormals, has_exact_divide, has_wide_atomics;
} pl_device_facts;

enum { PL_QUEUES = 16 };

enum { PL_RUN_PASS, PL_SPREAD_TOTALS }; /* the entries of a pass */
enum { PL_MAX_ENTRIES = 2 };

/* The kernels in a module. */
typedef struct pl_entries {
    const char *names[PL_MAX_ENTRIES]; /* any spare ones are NULL */
    size_t room_bytes;                 /* of local memory, if they use DECLARE_ROOM */
} pl_entries;

/* A kernel's arguments are all 64 bits wide, memory handles included. */
typedef struct pl_launch {
    pl_module *module;
    int entry;
    size_t groups, threads;
    const uint64_t *arguments;
    size_t argument_count;
} pl_launch;

typedef struct pl_pinned {
    void *memory;
    void *handle; /* the driver's own */
} pl_pinned;

/* A thread calls an open device between `enter` and `leave`. Several may queue and wait at once,
 * each on a queue of its own; every other call, and `launch`, is made by one at a time. */
typedef struct pl_driver {
    const char *name;

    /* These two fail with the reason that the driver, or the device, cannot be used. */
    plait_status (*count_devices)(int *count);
    plait_status (*describe)(int ordinal, pl_device_facts *facts);
    /* Queue 0 is ready at once. It is the caller's `stream`, if that is not NULL. */
    plait_status (*open)(int ordinal, void *stream, pl_device **device);
    plait_status (*add_queue)(pl_device *device, int queue);
    void (*close)(pl_device *device);
    /* Refuses what is not this device's memory. Any thread may ask, at any time. */
    plait_status (*check_address)(pl_device *device, const void *address, bool *is_managed);
    plait_status (*enter)(pl_device *device);
    void (*leave)(pl_device *device);

    /* Both are in the order of queue 0. */
    plait_status (*allocate)(pl_device *device, size_t bytes, void **memory);
    void (*release)(pl_device *device, void *memory);
    /* If groups may wait, kernels can write it too. */
    plait_status (*allocate_pinned)(pl_device *device, size_t bytes, pl_pinned *pinned);
    void (*release_pinned)(pl_device *device, pl_pinned pinned);

    /* From `source`, filling in `binary`; or, with no source, from `binary`. `*max_threads` is
     * lowered if the module cannot run groups that large. */
    plait_status (*build)(pl_device *device, const char *source, pl_binary *binary,
                          const pl_entries *entries, pl_module **module, int *max_threads);
    void (*unload)(pl_device *device, pl_module *module);

    /* Queued, and done after `wait`. Views are contiguous. */
    plait_status (*clear)(pl_device *device, int queue, const pl_view *what, size_t bytes);
    plait_status (*copy)(pl_device *device, int queue, const pl_view *to, const pl_view *from,
                         size_t bytes);
    plait_status (*launch)(pl_device *device, int queue, const pl_launch *launch);
    plait_status (*wait)(pl_device *device, int queue);
} pl_driver;

extern const pl_driver pl_cuda_driver, pl_opencl_driver;

#endif
