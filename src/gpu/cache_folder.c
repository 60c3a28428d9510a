#include "gpu/cache_folder.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "core/error.h"

enum { DEFAULT_MEGABYTES = 256, MEGABYTE = 1 << 20, ABANDONED_AFTER_SECONDS = 600 };

/* ---- Finding and opening it ---- */

static bool read_bound(uint64_t *max_bytes) {
    const char *setting = secure_getenv("PLAIT_CACHE_MB");
    *max_bytes = (uint64_t)DEFAULT_MEGABYTES * MEGABYTE;
    if (!setting || !*setting)
        return true;
    char *end = NULL;
    unsigned long long megabytes = strtoull(setting, &end, 10);
    return isdigit((unsigned char)*setting) && !*end &&
           !__builtin_mul_overflow(megabytes, MEGABYTE, max_bytes);
}

static void locate(char *path, size_t size) {
    const char *chosen = secure_getenv("PLAIT_CACHE_DIR");
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    int length = 0;
    if (chosen && *chosen)
        length = snprintf(path, size, "%s", chosen);
    else if (caches && *caches == '/')
        length = snprintf(path, size, "%s/plait", caches);
    else if (home && *home == '/')
        length = snprintf(path, size, "%s/.cache/plait", home);
    if (length <= 0 || (size_t)length >= size)
        *path = '\0';
}

/* Any failure shows when the folder is opened. */
static void create_with_parents(char *path) {
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

bool pl_is_private(const struct stat *status) {
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Returns why the folder is unusable, or NULL. One that does not exist has the descriptor -1. */
static const char *open_private(const char *path, int *descriptor) {
    *descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (*descriptor < 0)
        return errno == ENOENT ? NULL : strerror(errno);
    struct stat status;
    if (fstat(*descriptor, &status) == 0 && pl_is_private(&status))
        return NULL;
    close(*descriptor);
    *descriptor = -1;
    return "another user owns it or can write to it";
}

bool pl_cache_folder_open(bool create, pl_cache_folder *folder) {
    char path[PATH_MAX];
    locate(path, sizeof path);
    if (!read_bound(&folder->max_bytes) || folder->max_bytes == 0)
        return false;
    if (create)
        create_with_parents(path);
    return !open_private(path, &folder->descriptor) && folder->descriptor >= 0;
}

/* ---- Listing and trimming it ---- */

typedef struct cache_file {
    char name[PL_ENTRY_NAME_SIZE];
    bool is_temporary;
    uint64_t bytes;
    struct timespec last_used;
} cache_file;

typedef struct listing {
    cache_file *files; /* from malloc */
    size_t count;
} listing;

/* What follows the key and the suffix, or NULL if the name does not start with them. */
static const char *after_entry_name(const char *name) {
    const size_t suffix_length = strlen(PL_ENTRY_SUFFIX);
    if (strspn(name, "0123456789abcdef") != PL_KEY_DIGITS ||
        strncmp(name + PL_KEY_DIGITS, PL_ENTRY_SUFFIX, suffix_length) != 0)
        return NULL;
    return name + PL_KEY_DIGITS + suffix_length;
}

static int has_plait_name(const struct dirent *found) {
    const char *rest = after_entry_name(found->d_name);
    if (!rest || strlen(found->d_name) >= PL_ENTRY_NAME_SIZE)
        return false;
    return !*rest || (*rest == '.' && rest[1] && !rest[1 + strspn(rest + 1, "0123456789")]);
}

/* Other processes add and delete files meanwhile, so any of them may be gone. Sets errno. */
static bool list_files(int folder, listing *list) {
    struct dirent **found = NULL;
    int count = scandirat(folder, ".", &found, has_plait_name, NULL);
    if (count < 0)
        return false;
    *list = (listing){calloc((size_t)count + 1, sizeof(cache_file)), 0};
    for (int i = 0; i < count; i++) {
        const char *name = found[i]->d_name;
        struct stat status;
        if (list->files && fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode)) {
            cache_file *file = &list->files[list->count++];
            *file = (cache_file){.is_temporary = *after_entry_name(name) != '\0',
                                 .bytes = (uint64_t)status.st_size,
                                 .last_used = status.st_mtim};
            memcpy(file->name, name, strlen(name) + 1);
        }
        free(found[i]);
    }
    free(found);
    return list->files != NULL;
}

static int latest_first(const void *left, const void *right) {
    struct timespec a = ((const cache_file *)left)->last_used;
    struct timespec b = ((const cache_file *)right)->last_used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

void pl_cache_folder_trim(const pl_cache_folder *folder) {
    listing list;
    if (!list_files(folder->descriptor, &list))
        return;
    qsort(list.files, list.count, sizeof *list.files, latest_first);
    const time_t abandoned_before = time(NULL) - ABANDONED_AFTER_SECONDS;
    uint64_t bytes = 0;
    for (const cache_file *file = list.files; file < list.files + list.count; file++) {
        bytes += file->is_temporary ? 0 : file->bytes;
        if (file->is_temporary ? file->last_used.tv_sec < abandoned_before
                               : bytes > folder->max_bytes)
            unlinkat(folder->descriptor, file->name, 0);
    }
    free(list.files);
}

/* ---- The public calls, which unlike the rest say what is wrong ---- */

typedef plait_status file_visitor(int folder, const cache_file *file, plait_cache_info *info);

static plait_status visit_files(file_visitor *visit, plait_cache_info *info) {
    memset(info, 0, sizeof *info);
    locate(info->folder, sizeof info->folder);
    if (!read_bound(&info->max_bytes))
        return pl_fail(PLAIT_ERROR_ARGUMENT, "PLAIT_CACHE_MB must be a whole number of megabytes");

    int folder = -1;
    listing list = {0};
    const char *problem = open_private(info->folder, &folder);
    if (folder >= 0 && !list_files(folder, &list))
        problem = strerror(errno);
    plait_status status = PLAIT_OK;
    if (problem)
        status = pl_fail(PLAIT_ERROR_ARGUMENT, "cannot use the cache folder '%s': %s", info->folder,
                         problem);
    for (size_t i = 0; i < list.count && status == PLAIT_OK; i++)
        status = visit(folder, &list.files[i], info);
    free(list.files);
    if (folder >= 0)
        close(folder);
    return status;
}

static plait_status count_file(int folder, const cache_file *file, plait_cache_info *info) {
    (void)folder;
    if (!file->is_temporary) {
        info->entries++;
        info->bytes += file->bytes;
    }
    return PLAIT_OK;
}

static plait_status delete_file(int folder, const cache_file *file, plait_cache_info *info) {
    if (unlinkat(folder, file->name, 0) == 0 || errno == ENOENT)
        return PLAIT_OK;
    return pl_fail(PLAIT_ERROR_ARGUMENT, "cannot clear the cache folder '%s': %s", info->folder,
                   strerror(errno));
}

plait_status plait_cache_describe(plait_cache_info *info) {
    if (!info)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "plait_cache_describe needs a place for its result");
    return visit_files(count_file, info);
}

plait_status plait_cache_clear(void) {
    plait_cache_info info;
    return visit_files(delete_file, &info);
}
