#include "core/view.h"

#include "core/util.h"

#include <stdlib.h>
#include <sys/mman.h>

/* From here up, fresh huge pages are cheaper than clearing recycled memory. */
enum { MAPPED_BYTES = 4 << 20 };

static inline void copy_each(char *to, ptrdiff_t to_stride, const char *from, ptrdiff_t from_stride,
                             size_t size, size_t count) {
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

void pl_copy_elements(void *to, ptrdiff_t to_stride, const void *from, ptrdiff_t from_stride,
                      size_t size, size_t count) {
    if (count == 0)
        return;
    if (to_stride == (ptrdiff_t)size && from_stride == to_stride)
        memcpy(to, from, size * count);
    /* A constant size turns each memcpy into one move. */
    else if (size == 1)
        copy_each(to, to_stride, from, from_stride, 1, count);
    else if (size == 2)
        copy_each(to, to_stride, from, from_stride, 2, count);
    else if (size == 4)
        copy_each(to, to_stride, from, from_stride, 4, count);
    else
        copy_each(to, to_stride, from, from_stride, 8, count);
}

void *pl_allocate_elements(size_t size, size_t count) {
    if (count > PTRDIFF_MAX / size)
        return NULL;
    size_t bytes = size * count;
    if (bytes < MAPPED_BYTES) {
        void *memory = aligned_alloc(PL_CACHE_LINE, pl_round_up(bytes + 1, PL_CACHE_LINE));
        return memory ? memset(memory, 0, bytes) : NULL;
    }
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void pl_free_elements(void *memory, size_t size, size_t count) {
    if (size * count < MAPPED_BYTES)
        free(memory);
    else if (memory)
        munmap(memory, size * count);
}
