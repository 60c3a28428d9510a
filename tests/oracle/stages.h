/* What each stage does to a pipeline's rows. Every stage works out all its rows at once. */
#ifndef TESTS_STAGES_H
#define TESTS_STAGES_H

#include "oracle/combine.h"
#include "oracle/term.h"

/* The columns have a row for each place in the combining order, dropped or not. */
typedef struct pipeline {
    term *it;    /* its leaves are columns */
    term *index; /* one term for the pipeline's life, whose column the stages replace */
    column kept;
    bool is_scalar;
} pipeline;

/* `result` is in terms of the constants `left` and `right`, which take each pair in turn. */
typedef struct combiner {
    term *left, *right, *result, *identity;
    bool is_built_in;
} combiner;

combiner built_in_combiner(plait_op op, term *values);
/* The caller sets `result` and `identity`. */
combiner own_combiner(term *values);

/* A pipeline that has one row and no `it` yet. */
pipeline scalar_pipeline(void);
void start_rows(pipeline *p, size_t count);
/* The kept rows of `it`, as a name holds them. */
term *results_of(const pipeline *p);

/* A `key`, or the `op` of scatter, is NULL if the stage has none. */
void map_stage(pipeline *p, term *expression);
void filter_stage(pipeline *p, const term *condition);
void scan_stage(pipeline *p, const combiner *op, term *key, bool is_exclusive);
void reduce_stage(pipeline *p, const combiner *op, term *key);
void unique_stage(pipeline *p, term *key);
void count_stage(pipeline *p);
/* False if there are no rows, which is a fault. */
bool extreme_stage(pipeline *p, bool is_greatest);
void sort_stage(pipeline *p, term *key, bool is_descending);
void expand_stage(pipeline *p, const term *counts);
void scatter_stage(pipeline *p, term *at, size_t slot_count, const combiner *op);
void histogram_stage(pipeline *p, size_t bin_count);

/* The rows of `keys` as a stable, ascending sort leaves them, and the keys in that order. */
column sorting_order(column keys);
column in_order(column keys);

#endif
