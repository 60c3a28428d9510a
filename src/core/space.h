/* A device's memory, as arrays see it. Where a space is expected, NULL is the host. */
#ifndef PLAIT_CORE_SPACE_H
#define PLAIT_CORE_SPACE_H

#include "core/view.h"

#include <stdatomic.h>

typedef struct pl_space pl_space;

struct pl_space {
    plait_status (*allocate)(pl_space *space, size_t bytes, void **memory);
    void (*release)(pl_space *space, void *memory);
    /* Copies all of `from`. At least one side is on the device. */
    plait_status (*copy)(pl_space *space, const pl_view *to, const pl_view *from, size_t size);
    void (*destroy)(pl_space *space);
    /* Its context, and each array with a copy in it. */
    _Atomic size_t users;
};

static inline void pl_space_drop(pl_space *space) {
    if (space && atomic_fetch_sub(&space->users, 1) == 1)
        space->destroy(space);
}

#endif
