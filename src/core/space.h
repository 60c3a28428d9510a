/* A device's memory, as arrays see it. Where a space is expected, NULL is the host. */
#ifndef PLAIT_CORE_SPACE_H
#define PLAIT_CORE_SPACE_H

#include "core/view.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct pl_space pl_space;

struct pl_space {
    plait_status (*allocate)(pl_space *space, size_t bytes, void **memory);
    void (*release)(pl_space *space, void *memory, size_t bytes);
    /* Copies all of `from`. At least one side is on the device. */
    plait_status (*copy)(pl_space *space, const pl_view *to, const pl_view *from, size_t size);
    void (*destroy)(pl_space *space);
    size_t capacity, max_allocation; /* for all arrays, and for one */
    _Atomic size_t users;            /* its context, and each array with a copy in it */

    pthread_mutex_t lock;         /* over the list; taken after any array's */
    TAILQ_HEAD(, pl_copy) copies; /* the least recently used first */
};

static inline void pl_space_drop(pl_space *space) {
    if (space && atomic_fetch_sub(&space->users, 1) == 1)
        space->destroy(space);
}

#endif
