/* The entries: each is a file with a header and then the binary. */
#include "gpu/disk_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "gpu/cache_folder.h"

typedef struct entry_header {
    char format[8];
    XXH128_hash_t key;
    uint64_t size, checksum;
} entry_header;

typedef struct entry_name {
    char text[PL_ENTRY_NAME_SIZE];
} entry_name;

static XXH128_hash_t key_of(const char *compiler, const char *source) {
    const XXH128_hash_t parts[] = {XXH3_128bits(compiler, strlen(compiler)),
                                   XXH3_128bits(source, strlen(source))};
    return XXH3_128bits(parts, sizeof parts);
}

static entry_name name_of(XXH128_hash_t key) {
    entry_name name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64 PL_ENTRY_SUFFIX, key.high64,
             key.low64);
    return name;
}

static entry_header header_of(XXH128_hash_t key, const pl_binary *binary) {
    return (entry_header){"plait 1", key, binary->size, XXH3_64bits(binary->bytes, binary->size)};
}

/* `transfer` is readv or writev. */
static bool transfer_whole(ssize_t (*transfer)(int, const struct iovec *, int), int file,
                           entry_header *header, const pl_binary *binary) {
    const struct iovec parts[] = {{header, sizeof *header}, {binary->bytes, binary->size}};
    return transfer(file, parts, 2) == (ssize_t)(sizeof *header + binary->size);
}

static bool read_entry(int file, XXH128_hash_t key, uint64_t max_bytes, pl_binary *binary) {
    struct stat status;
    entry_header header;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !pl_is_private(&status) ||
        (uint64_t)status.st_size <= sizeof header || (uint64_t)status.st_size > max_bytes)
        return false;
    const size_t size = (size_t)status.st_size - sizeof header;
    const pl_binary found = {malloc(size), size};
    if (found.bytes && transfer_whole(readv, file, &header, &found)) {
        const entry_header expected = header_of(key, &found);
        if (memcmp(&header, &expected, sizeof header) == 0) {
            *binary = found;
            return true;
        }
    }
    free(found.bytes);
    return false;
}

bool pl_disk_cache_load(const char *compiler, const char *source, pl_binary *binary) {
    pl_cache_folder folder;
    if (!pl_cache_folder_open(false, &folder))
        return false;
    const XXH128_hash_t key = key_of(compiler, source);
    const entry_name name = name_of(key);
    /* Without O_NONBLOCK, a pipe of that name would hang the call. */
    int file = openat(folder.descriptor, name.text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder.descriptor);
    if (file < 0)
        return false;
    const bool is_hit = read_entry(file, key, folder.max_bytes, binary);
    if (is_hit)
        futimens(file, NULL); /* Trimming goes by this time. */
    close(file);
    return is_hit;
}

/* There is no fsync: an entry that a crash tears fails its checksum. */
static void write_entry(int folder, XXH128_hash_t key, const pl_binary *binary) {
    const entry_name name = name_of(key);
    char temporary[sizeof name.text + sizeof ".2147483647"];
    snprintf(temporary, sizeof temporary, "%s.%d", name.text, gettid());
    int file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    entry_header header = header_of(key, binary);
    const bool is_written = transfer_whole(writev, file, &header, binary);
    if (close(file) != 0 || !is_written || renameat(folder, temporary, folder, name.text) != 0)
        unlinkat(folder, temporary, 0);
}

void pl_disk_cache_store(const char *compiler, const char *source, const pl_binary *binary) {
    const uint64_t bytes = sizeof(entry_header) + binary->size;
    /* Writing past this limit raises SIGXFSZ, which would end the caller's process. */
    struct rlimit file_size;
    if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || bytes > file_size.rlim_cur)
        return;
    pl_cache_folder folder;
    if (!pl_cache_folder_open(true, &folder))
        return;
    if (bytes <= folder.max_bytes)
        write_entry(folder.descriptor, key_of(compiler, source), binary);
    pl_cache_folder_trim(&folder);
    close(folder.descriptor);
}
