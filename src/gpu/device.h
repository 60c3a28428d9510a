/* An open GPU, as the files of this folder see it. */
#ifndef PLAIT_GPU_DEVICE_H
#define PLAIT_GPU_DEVICE_H

#include "gpu/driver.h"
#include "gpu/gpu.h"
#include "ops/host.h"

#include "gpu/kernels/shared.h"

/* Device memory that is kept between calls, and grows when one needs more. */
typedef struct pl_store {
    void *memory;
    size_t bytes;
} pl_store;

/* What belongs to one queue. Streaming uses them all, as a ring; other calls use the first. */
typedef struct pl_station {
    bool has_queue;
    pl_store board;
    /* How much of it is ready for use. A chained launch needs a tree with only earlier stamps. */
    enum { PL_NOTHING_READY, PL_HEAD_READY, PL_TREE_READY } ready;
    uint32_t stamp;
    pl_store windows; /* a chunk of each streamed buffer */
    pl_pinned pinned_windows;
    size_t pinned_bytes;
} pl_station;

typedef struct pl_results {
    mailbox_t mailbox;
    board_t board; /* a copy of its head */
    u32 is_sorted;
} pl_results;

typedef struct pl_user_pinned {
    pl_pinned pinned;
    size_t bytes;
    struct pl_user_pinned *next;
} pl_user_pinned;

/* The stores that a job on whole arrays may need at once. */
enum { PL_WORK_STORES = 7 };

struct pl_gpu {
    pl_space space; /* first, so that one can be cast to the other */
    const pl_driver *driver;
    pl_device *device;
    pl_device_facts facts;
    char name[24];
    pl_counters counters;
    unsigned fork_depth;
    bool borrows_stream;
    int threads;     /* that may fill and drain the ring */
    size_t cap;      /* on all device memory */
    size_t reserved; /* the part of that which arrays leave to the ring */

    pthread_mutex_t lock; /* over all that follows, and every driver call */
    size_t held_bytes, array_bytes, pinned_bytes;
    pl_pinned results; /* a pl_results */
    pl_station stations[PL_QUEUES];
    pl_store carry;
    pl_user_pinned *user_pinned;
    pl_store idle[PL_WORK_STORES]; /* left by the last such job, until memory runs short */
    struct pl_sort_module *sort_modules;
};

/* gpu.c. Takes the lock and makes the device current. */
plait_status pl_gpu_enter(pl_gpu *gpu);
/* Undoes that, and returns `status` with the device's name added to its message. */
plait_status pl_gpu_leave(pl_gpu *gpu, plait_status status);
/* Until queue 0 has set `count` words of pinned memory to `stamp` or, with none, is done. */
plait_status pl_gpu_wait_for_signals(pl_gpu *gpu, const uint32_t *signals, uint32_t stamp,
                                     size_t count);

/* variants.c. Builds a module, or loads it from the disk cache. The device is entered. */
plait_status pl_gpu_build(pl_gpu *gpu, const char *source, const pl_entries *entries,
                          pl_module **module, int *max_threads);

/* memory.c. The device is entered for all but the first. */
void pl_gpu_fill_in_space(pl_gpu *gpu);
plait_status pl_gpu_reserve(pl_gpu *gpu, pl_store *store, size_t bytes);
void pl_gpu_release(pl_gpu *gpu, pl_store *store);
plait_status pl_gpu_reserve_windows(pl_gpu *gpu, pl_station *station, size_t bytes);
void pl_gpu_release_all(pl_gpu *gpu);
bool pl_gpu_is_pinned(const pl_gpu *gpu, const void *memory, size_t bytes);
/* Queues a copy of contiguous elements, and counts it. */
plait_status pl_gpu_copy(pl_gpu *gpu, int queue, const pl_view *to, const pl_view *from,
                         size_t bytes);
/* Copies all of `from`, and waits. A side that is on the host may be strided. */
plait_status pl_gpu_transfer(pl_gpu *gpu, const pl_view *to, const pl_view *from, size_t size);

#endif
