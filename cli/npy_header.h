/* The bytes of a .npy file that come before its data. Nothing here touches a file: `path` is only
 * for messages. */
#ifndef PLAIT_CLI_NPY_HEADER_H
#define PLAIT_CLI_NPY_HEADER_H

#include "report.h"
#include "shape.h"

enum {
    NPY_PREFIX_SIZE = 12, /* enough to tell the size of a header of any version */
    NPY_MAX_HEADER_SIZE = 65536
};

typedef struct npy_header {
    plait_type type;
    array_shape shape;
    bool fortran_order;
    size_t swap_size; /* the size of the words whose bytes are not in native order, or 0 */
    size_t data_size; /* in bytes; at most PTRDIFF_MAX */
} npy_header;

/* From a file's first bytes (fewer than NPY_PREFIX_SIZE only if it has no more), finds the size of
 * its whole header, which is between NPY_PREFIX_SIZE and NPY_MAX_HEADER_SIZE. */
exit_status npy_header_size(const char *path, const char *prefix, size_t prefix_size, size_t *size);

/* Parses a header of the size that npy_header_size gave. */
exit_status npy_header_parse(const char *path, const char *bytes, size_t size, npy_header *header);

/* Writes a version 1 header for native elements in C order, and returns its size. */
size_t npy_header_format(plait_type type, const array_shape *shape,
                         char bytes[NPY_MAX_HEADER_SIZE]);

#endif
