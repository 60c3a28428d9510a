/* Where an -o path leads, and how bytes get there safely. */
#ifndef PLAIT_CLI_OUTPUT_FILE_H
#define PLAIT_CLI_OUTPUT_FILE_H

#include "report.h"

#include <sys/stat.h>

typedef struct output_file {
    const char *path;        /* as the user wrote it */
    char resolved[PATH_MAX]; /* absolute, with symbolic links followed */
    int descriptor;          /* the open descriptor that a path such as /dev/stdout names, or -1 */
    bool exists;
    struct stat existing;
} output_file;

typedef struct byte_range {
    const void *bytes;
    size_t size;
} byte_range;

/* Checks that `path` can be written, so that a mistake shows before the work. Changes nothing. */
exit_status output_file_locate(const char *path, output_file *file);

/* Whether it is a device, a pipe or an open descriptor, where a write cannot be taken back. */
bool output_file_is_stream(const output_file *file);
bool output_file_is_stdout(const output_file *file);

/* Writes the parts in order: straight to a stream, and otherwise to a temporary file, which
 * temporaries_commit puts in place. */
exit_status output_file_write(const output_file *file, const byte_range *parts, size_t part_count);

#endif
