#ifndef PLAIT_CLI_RESULT_SHAPE_H
#define PLAIT_CLI_RESULT_SHAPE_H

#include "results.h"

/* A computed result, with its shape. An elementwise result has that of the N-dimensional inputs
 * whose rows it shares; if they disagree it is flat, and a warning says so. */
array_view shaped_result(const result_set *results, size_t index);

#endif
