/* Tuples exist only while planning. Back ends see their leaves, the plain values in them. */
#ifndef PLAIT_LANG_TUPLE_H
#define PLAIT_LANG_TUPLE_H

#include "lang/value.h"

enum { PL_MAX_LEAVES = 16, PL_MAX_TUPLE_PARTS = 16384 };

/* The parts of all a program's tuples. */
typedef struct pl_tuples {
    pl_graph *graph;
    int count;
    pl_value parts[PL_MAX_TUPLE_PARTS];
} pl_tuples;

static inline bool pl_is_tuple(pl_value value) {
    return value.part_count > 0;
}

static inline pl_value pl_part_of(const pl_tuples *tuples, pl_value tuple, int number) {
    return tuples->parts[tuple.first_part + number];
}

/* A tuple whose parts the caller is to fill in, or after an error a plain value. */
pl_value pl_new_tuple(pl_tuples *tuples, int part_count);

/* A plain value is its own only leaf. `leaves` may be NULL, to count them. */
int pl_leaves_of(const pl_tuples *tuples, pl_value value, pl_value *leaves);
/* The shape of `like`, with other leaves. */
pl_value pl_with_leaves(pl_tuples *tuples, pl_value like, const pl_value *leaves);
bool pl_same_shape(const pl_tuples *tuples, pl_value a, pl_value b);
bool pl_same_type(const pl_tuples *tuples, pl_value a, pl_value b);
/* pl_settle for each leaf. */
pl_value pl_settle_all(pl_tuples *tuples, pl_value value);

/* Such as "f32" or "(i32, (bool, f64))". */
typedef struct pl_type_name {
    char text[10 * PL_MAX_LEAVES];
} pl_type_name;
pl_type_name pl_name_of_type(const pl_tuples *tuples, pl_value value);

#endif
