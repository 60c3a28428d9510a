/* Brings elements into native byte order and C order. No pointer need be aligned. */
#ifndef PLAIT_CLI_LAYOUT_H
#define PLAIT_CLI_LAYOUT_H

#include "shape.h"

/* Reverses each word of 2, 4 or 8 bytes. `to` may be `from`. */
void swap_bytes(void *to, const void *from, size_t byte_count, size_t word_size);

/* Whether C order and Fortran order put this shape's elements in different places. */
bool orders_differ(const array_shape *shape);

/* Copies a non-empty array from Fortran order to C order. */
void fortran_to_c_order(void *to, const void *from, const array_shape *shape, size_t element_size);

#endif
