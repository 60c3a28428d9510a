/* The disk cache's folder: where it is, whether to trust it, and which of its files are plait's. */
#ifndef PLAIT_GPU_CACHE_FOLDER_H
#define PLAIT_GPU_CACHE_FOLDER_H

#include <plait/plait.h>
#include <sys/stat.h>

/* An entry is named by its key in hexadecimal and PL_ENTRY_SUFFIX. While it is being written, the
 * name goes on with a dot and a number. */
#define PL_ENTRY_SUFFIX ".plait"
enum { PL_KEY_DIGITS = 32, PL_ENTRY_NAME_SIZE = 64 };

typedef struct pl_cache_folder {
    int descriptor; /* for the caller to close */
    uint64_t max_bytes;
} pl_cache_folder;

/* False, with no message, if the cache is off or cannot be used. */
bool pl_cache_folder_open(bool create, pl_cache_folder *folder);
/* Deletes abandoned temporaries, then the least recently used entries until the rest fit. */
void pl_cache_folder_trim(const pl_cache_folder *folder);

/* The file is this user's, and nobody else can write it. */
bool pl_is_private(const struct stat *status);

#endif
