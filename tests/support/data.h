/* Seeded test data. */
#ifndef TESTS_DATA_H
#define TESTS_DATA_H

#include "oracle/column.h"

/* Enough rows for every edge of a vector, tile or chunk; and enough for several threads. */
size_t many_rows(void);
size_t some_rows(void);

/* Integers over the type's whole range. Floats of both signs and many magnitudes, whose sum
 * depends on the order of adding. */
column random_values(plait_type type, size_t count, uint64_t seed);
/* Whole numbers from `low` to `high`, both included. */
column random_between(plait_type type, size_t count, int64_t low, int64_t high, uint64_t seed);
/* Bools, true in about `percent` of the rows. */
column random_flags(size_t count, unsigned percent, uint64_t seed);
/* Runs of values picked from `choices`, with lengths of every magnitude up to `longest`. */
column random_runs(column choices, size_t count, size_t longest, uint64_t seed);
/* Values whose running `op` keeps changing, rather than settling in the first few rows. */
column values_to_combine(plait_op op, plait_type type, size_t count, uint64_t seed);
/* Limits, shift counts, rounding ties, denormals, infinities and the like. */
column edge_values(plait_type type);
/* `edges` over and over, each for `rows_per_value` rows. */
column cycled(column edges, size_t rows, size_t rows_per_value);

/* False for the types that a quick run leaves out. */
bool is_type_tested(plait_type type);

#endif
