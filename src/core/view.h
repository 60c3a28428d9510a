/* Elements in memory, as back ends see them. */
#ifndef PLAIT_CORE_VIEW_H
#define PLAIT_CORE_VIEW_H

#include <plait/plait.h>

typedef struct pl_view {
    void *memory;  /* a host address, or the driver's name for device memory */
    size_t offset; /* bytes from `memory` to the first element; 0 on the host */
    ptrdiff_t stride;
    size_t count; /* of an output: its room */
    bool on_device;
    bool overwritten; /* an input that the pass replaces in place */
} pl_view;

/* `count` elements of a view, from `first` on. */
static inline pl_view pl_subview(pl_view view, size_t first, size_t count) {
    if (view.on_device)
        view.offset += first * (size_t)view.stride;
    else if (first > 0)
        view.memory = (char *)view.memory + (ptrdiff_t)first * view.stride;
    view.count = count;
    return view;
}

/* Copies `count` elements of `size` bytes between host memory of any strides. */
void pl_copy_elements(void *to, ptrdiff_t to_stride, const void *from, ptrdiff_t from_stride,
                      size_t size, size_t count);

/* Zeroed host memory, aligned to a cache line; NULL if there is none. */
void *pl_allocate_elements(size_t size, size_t count);
void pl_free_elements(void *memory, size_t size, size_t count);

#endif
