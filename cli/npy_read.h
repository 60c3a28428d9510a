#ifndef PLAIT_CLI_NPY_READ_H
#define PLAIT_CLI_NPY_READ_H

#include "buffer.h"
#include "report.h"
#include "shape.h"

/* Reads a .npy file or stream. The array lies in `memory`, which the caller passes zeroed and frees
 * whatever the outcome. Its elements may be misaligned, and are NULL if there are none. */
exit_status npy_read(const char *path, array_view *array, buffer *memory);

#endif
