/* Memory for an input: fresh pages, or a file's own. Failures set errno. */
#ifndef PLAIT_CLI_BUFFER_H
#define PLAIT_CLI_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct buffer {
    unsigned char *bytes;
    size_t size;
} buffer;

/* `size` is not 0. */
bool buffer_allocate(buffer *memory, size_t size);
/* Maps the first `size` bytes of a regular file, read-only. */
bool buffer_map_file(buffer *memory, int descriptor, size_t size);
/* A zeroed buffer is allowed. */
void buffer_free(buffer *memory);

#endif
