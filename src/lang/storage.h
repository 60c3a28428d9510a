/* Puts rows in buffers, unless they are in one already. */
#ifndef PLAIT_LANG_STORAGE_H
#define PLAIT_LANG_STORAGE_H

#include "lang/value.h"

/* A plain value in those of `length` rows that are in `mask`, which may be PL_NONE. */
typedef struct pl_column {
    pl_value value;
    int length, mask;
} pl_column;

/* The slot that counts the rows in `mask`; what computes it is deferred. */
int pl_count_rows(pl_graph *graph, int length, int mask);

/* Defers a store, and sets the buffer's length and room. `skipped` is as for PL_STORE. */
void pl_store(pl_graph *graph, pl_column column, int buffer, int skipped);
/* The buffer that the column is simply loaded from, or PL_NONE. */
int pl_loaded_from(const pl_graph *graph, pl_column column);
/* A new temporary with the column in it. */
int pl_copy_of(pl_graph *graph, pl_column column);
/* Any buffer with the column in it, to be read only. */
int pl_buffer_of(pl_graph *graph, pl_column column);
/* Stores the column in an output, or has the temporary that holds it be that output. */
void pl_store_output(pl_graph *graph, pl_column column, int output);

/* For what takes a buffer's elements as they are, as a bool's byte may be anything. */
static inline pl_value pl_movable(pl_graph *graph, pl_value value) {
    return value.type == PLAIT_BOOL ? pl_convert(graph, value, PLAIT_U8) : value;
}

static inline pl_value pl_load(pl_graph *graph, int buffer) {
    return pl_read(graph, PL_LOAD, buffer, PL_NONE, graph->plan->buffers[buffer].type);
}

/* `position` is an i64. */
static inline pl_value pl_gather(pl_graph *graph, int buffer, int position) {
    return pl_read(graph, PL_GATHER, buffer, position, graph->plan->buffers[buffer].type);
}

#endif
