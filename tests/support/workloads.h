/* The programs that several topics try in different shapes. Sharing them also shares their GPU
 * kernels. The input `x` is binding 0 and the output `y` is the last, both of one type. */
#ifndef TESTS_WORKLOADS_H
#define TESTS_WORKLOADS_H

#include "support/trial.h"

typedef enum workload {
    MAP_I32,
    MAP_U8,
    SCAN_I32,
    SCAN_F32,
    SCAN_F64,
    EXSCAN_I32,
    REDUCE_I32,
    REDUCE_F32,
    COMPACT_I32,
    COMPACT_U8,
    COMPACT_F64,
    MAP_FILTER_SCAN_I32,
    FILTER_SCAN_F32,
    WORKLOAD_COUNT
} workload;

trial *workload_trial(workload which, size_t rows);
/* Makes `y` overwrite `x`. */
trial *in_place(trial *t);

/* `y = x |> stage(op)` in the type of `x`; `stage` is "scan", "exscan" or "reduce". */
trial *combining_trial(const char *stage, plait_op op, column x);
/* Zeroes the rows of `values` that are not `kept`, and drops them again. */
trial *compaction_trial(column values, column kept);

/* For tests that make the calls themselves. */
plait_array *wrap(column c);
column running_sums(column x);

#endif
