/* The inside of an array, shared by array.c and copies.c. */
#ifndef PLAIT_CORE_COPIES_H
#define PLAIT_CORE_COPIES_H

#include "core/array.h"
#include "core/ranges.h"
#include "core/types.h"

typedef struct pl_copy {
    pl_space *space;
    plait_array *array;
    void *memory;
    size_t bytes;
    pl_ranges stale;
    int holds; /* by running passes */
    struct pl_copy *next;
    TAILQ_ENTRY(pl_copy) in_space;
} pl_copy;

typedef struct pl_addresses {
    uintptr_t begin, end;
} pl_addresses;

struct plait_array {
    pl_addresses extent; /* first, so that an array is its own key in the tree of them */
    plait_type type;
    size_t count, allocated; /* `allocated` is what to free; unused if wrapped */
    bool is_wrapped, is_read_only;
    pthread_mutex_t lock; /* over all that follows */
    pl_copy host;         /* the head of the list */
    pl_ranges unwanted;   /* discarded, and so current even in a copy yet to be made */
};

static inline size_t pl_element_size(const plait_array *array) {
    return pl_types[array->type].size;
}

void pl_drop_device_copies(plait_array *array);
/* Makes the range current in `space` alone or, if it is discarded, everywhere. */
plait_status pl_mark(plait_array *array, pl_range range, const pl_space *space, bool discards);

#endif
