/* Scans and reductions in the language's one combining order. */
#ifndef TESTS_COMBINE_H
#define TESTS_COMBINE_H

#include "oracle/operators.h"

enum { COMBINER_COUNT = PLAIT_XOR + 1 };

const char *combiner_name(plait_op op);
/* NO_TYPE if the language refuses the pair. */
plait_type combined_type(plait_op op, plait_type values);
binary_op combining_op(plait_op op);
value identity_of(plait_op op, plait_type type);

/* Entry n is the reduction of the first n rows, so there is one entry more than there are rows.
 * The work is done in `type`; rows in which `kept` is false hold the identity. */
column totals_in(plait_type type, plait_op op, column values, column kept);
/* The same in the operator's own result type. */
column totals(plait_op op, column values, column kept);

column scan_from(column all_totals);
column exscan_from(column all_totals);
column reduction_from(column all_totals);

#endif
