/* Compiled kernels, kept between processes. A cache that cannot be used is only ever a miss. */
#ifndef PLAIT_GPU_DISK_CACHE_H
#define PLAIT_GPU_DISK_CACHE_H

#include <plait/plait.h>

typedef struct pl_binary {
    void *bytes; /* from malloc */
    size_t size;
} pl_binary;

/* `compiler` names everything besides the source that the binary depends on. */
bool pl_disk_cache_load(const char *compiler, const char *source, pl_binary *binary);
void pl_disk_cache_store(const char *compiler, const char *source, const pl_binary *binary);

#endif
