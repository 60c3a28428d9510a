/* The language's types, and the rules that convert between them. */
#ifndef PLAIT_LANG_VALUE_H
#define PLAIT_LANG_VALUE_H

#include "lang/graph.h"

typedef struct pl_value {
    int node;
    plait_type type;
    /* A literal or a number. It is held as i64, u64 or f64 until it meets a type to take. */
    bool is_untyped;
    bool is_picked;      /* from among narrower integers, all of them from `low` to `high` */
    uint8_t part_count;  /* if it is not 0, this is a tuple, and only `first_part` matters */
    uint16_t first_part; /* in its pl_tuples */
    pl_wide low, high;   /* what an untyped integer may be; equal for a literal */
} pl_value;

static inline pl_value pl_typed(int node, plait_type type) {
    return (pl_value){.node = node, .type = type};
}

static inline bool pl_is_literal(pl_value value) {
    return value.is_untyped && value.type != PLAIT_F64 && value.low == value.high;
}

pl_value pl_integer_literal(pl_graph *graph, pl_wide integer);
pl_value pl_real_literal(pl_graph *graph, double real);
pl_value pl_number_in_slot(pl_graph *graph, int slot, pl_shape shape);

/* A node that reads a slot or a buffer, as a value of the type kept there. */
pl_value pl_read(pl_graph *graph, pl_op op, int ref, int position, plait_type type);
static inline pl_value pl_row_number(pl_graph *graph) {
    return pl_read(graph, PL_INDEX, 0, PL_NONE, PLAIT_I64);
}
/* The node to put in a slot or a buffer; a bool becomes 0 or 1. */
int pl_storable(pl_graph *graph, pl_value value);
/* The way back. */
pl_value pl_from_stored(pl_graph *graph, int node, plait_type type);

/* What a cast does. */
pl_value pl_convert(pl_graph *graph, pl_value value, plait_type type);
/* Gives an untyped value the type that it has alone. */
pl_value pl_settle(pl_graph *graph, pl_value value);
int pl_truth(pl_graph *graph, pl_value value);

/* Whether `type` holds every value that the integer may have. */
bool pl_fits(pl_value integer, plait_type type);
/* The same, going by what it was picked from. */
bool pl_stays_within(pl_value integer, plait_type type);
/* Notes that any type which holds `a` and `b` holds the result. */
pl_value pl_picked(pl_value result, pl_value a, pl_value b);
/* The type of arithmetic on the two. False for a signed integer with a u64. */
bool pl_common_type(pl_value a, pl_value b, plait_type *type);
/* `op` is one of the four comparisons. Integers compare by value. */
int pl_compare(pl_graph *graph, pl_op op, pl_value a, pl_value b);

#endif
