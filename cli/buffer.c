#include "buffer.h"

#include <sys/mman.h>

static bool map(buffer *memory, size_t size, int protection, int flags, int descriptor) {
    void *bytes = mmap(NULL, size, protection, MAP_PRIVATE | flags, descriptor, 0);
    if (bytes == MAP_FAILED)
        return false;
    *memory = (buffer){bytes, size};
    return true;
}

bool buffer_allocate(buffer *memory, size_t size) {
    if (!map(memory, size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1))
        return false;
    /* Faulting in small pages would cost more than filling them. */
    madvise(memory->bytes, size, MADV_HUGEPAGE);
    return true;
}

bool buffer_map_file(buffer *memory, int descriptor, size_t size) {
    return map(memory, size, PROT_READ, 0, descriptor);
}

void buffer_free(buffer *memory) {
    if (memory->bytes)
        munmap(memory->bytes, memory->size);
    *memory = (buffer){0};
}
