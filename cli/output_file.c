#include "output_file.h"

#include "temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; /* as in the kernel */

/* The functions that return bool set errno when they fail. */

static exit_status cannot_write(const output_file *file) {
    return FAIL("%s: cannot write: %s", file->path, strerror(errno));
}

static bool fail_with(int error) {
    errno = error;
    return false;
}

static bool join(char path[PATH_MAX], const char *folder, const char *name) {
    const char *slash = *folder && strcmp(folder, "/") != 0 ? "/" : "";
    return snprintf(path, PATH_MAX, "%s%s%s", folder, slash, name) < PATH_MAX ||
           fail_with(ENAMETOOLONG);
}

static int descriptor_named(const char *folder, const char *name) {
    char descriptors[PATH_MAX];
    if (!realpath("/dev/fd", descriptors) || strcmp(folder, descriptors) != 0)
        return -1;
    return (int)strtol(name, NULL, 10);
}

/* Follows links one at a time: realpath stops at a link to a file that is yet to be made, and goes
 * straight past a descriptor to the file behind it. */
static bool resolve(output_file *file, char folder[PATH_MAX]) {
    char path[PATH_MAX];
    if (!join(path, "", file->path))
        return false;
    for (int links = 0; links <= MOST_LINKS; links++) {
        char name[PATH_MAX];
        const char *slash = strrchr(path, '/');
        if (!join(name, "", slash ? slash + 1 : path))
            return false;
        if (!*name)
            return fail_with(EISDIR);
        if (!realpath(dirname(path), folder) || !join(file->resolved, folder, name))
            return false;

        char target[PATH_MAX];
        ssize_t length = readlink(file->resolved, target, sizeof target - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        target[length] = '\0';
        file->descriptor = descriptor_named(folder, name);
        if (file->descriptor >= 0)
            return true;
        if (!join(path, target[0] == '/' ? "" : folder, target))
            return false;
    }
    return fail_with(ELOOP);
}

static bool is_writable(output_file *file, const char *folder) {
    file->exists = stat(file->resolved, &file->existing) == 0;
    if (file->descriptor >= 0)
        return true;
    if (file->exists && S_ISDIR(file->existing.st_mode))
        return fail_with(EISDIR);
    /* A rename alone would replace a file that its owner has made read-only. */
    if (file->exists && access(file->resolved, W_OK) != 0)
        return false;
    return output_file_is_stream(file) || access(folder, W_OK | X_OK) == 0;
}

exit_status output_file_locate(const char *path, output_file *file) {
    *file = (output_file){.path = path, .descriptor = -1};
    char folder[PATH_MAX];
    return resolve(file, folder) && is_writable(file, folder) ? STATUS_OK : cannot_write(file);
}

bool output_file_is_stream(const output_file *file) {
    return file->descriptor >= 0 || (file->exists && !S_ISREG(file->existing.st_mode));
}

bool output_file_is_stdout(const output_file *file) {
    return file->descriptor == STDOUT_FILENO;
}

/* Makes a temporary file look like the one that it replaces, or like any new file. */
static bool set_permissions(int descriptor, const output_file *file) {
    if (!file->exists) {
        mode_t mask = umask(0);
        umask(mask);
        return fchmod(descriptor, 0666 & ~mask) == 0;
    }
    /* Only root may give a file away, and others only to their own groups. */
    const struct stat *old = &file->existing;
    bool keeps_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                       fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    /* Another group gets no more than everyone had. */
    mode_t group_bits = keeps_group ? S_IRWXG : (old->st_mode & S_IRWXO) << 3;
    return fchmod(descriptor, old->st_mode & (S_IRWXU | group_bits | S_IRWXO)) == 0;
}

static bool write_whole(int descriptor, byte_range part) {
    for (size_t done = 0; done < part.size;) {
        ssize_t written = write(descriptor, (const char *)part.bytes + done, part.size - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

/* Only a hint, which speeds up the writes. Not for a replacement: ext4 puts the data on disk before
 * the rename, so that a power cut cannot lose both versions, only if no space was reserved. */
static void reserve_space(int descriptor, const byte_range *parts, size_t part_count) {
    size_t size = 0;
    for (size_t i = 0; i < part_count; i++)
        size += parts[i].size;
    fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, (off_t)size);
}

static int open_for_writing(const output_file *file) {
    if (file->descriptor >= 0) /* Opening its path anew would lose its position. */
        return dup(file->descriptor);
    if (output_file_is_stream(file))
        return open(file->resolved, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    return temporary_create(file->resolved);
}

exit_status output_file_write(const output_file *file, const byte_range *parts, size_t part_count) {
    int descriptor = open_for_writing(file);
    if (descriptor < 0)
        return cannot_write(file);
    if (!file->exists)
        reserve_space(descriptor, parts, part_count);
    bool succeeded = output_file_is_stream(file) || set_permissions(descriptor, file);
    for (size_t i = 0; succeeded && i < part_count; i++)
        succeeded = write_whole(descriptor, parts[i]);
    exit_status status = succeeded ? STATUS_OK : cannot_write(file);
    if (close(descriptor) != 0 && !status)
        status = cannot_write(file);
    return status;
}
