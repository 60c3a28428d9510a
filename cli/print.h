#ifndef PLAIT_CLI_PRINT_H
#define PLAIT_CLI_PRINT_H

#include "shape.h"

/* Prints an array as nested lists on standard output, after "name = " unless `name` is NULL. Only
 * a terminal gets a long array abridged. A failed write shows in flush_stdout. */
void print_array(const char *name, const array_view *array);

#endif
