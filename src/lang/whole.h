/* The two jobs that cannot go row by row. A back end gets their arrays whole.
 *
 * Host views may have any stride and alignment; device views are contiguous and aligned to their
 * elements. Only the first `count` elements of a view are touched. A job that fails for want of
 * memory has written nothing. */
#ifndef PLAIT_LANG_WHOLE_H
#define PLAIT_LANG_WHOLE_H

#include "lang/ir.h"

/* A stable sort. -0.0 equals 0.0, and NaNs are equal and come last in either direction; keys keep
 * their bits. An output is either its own input, element for element, or overlaps no other view. */
typedef struct pl_sort {
    pl_view keys, sorted_keys;
    pl_view values, sorted_values; /* unused if `value_size` is 0 */
    size_t count;
    plait_type key_type; /* not bool */
    size_t value_size;   /* 0, 1, 2, 4 or 8 */
    bool numbers_rows;   /* `values` is unused: each row's is its number, in 8 bytes */
    bool descending;
} pl_sort;

/* Every slot starts as `identity`. Then, as if row by row, the slot at the row's position becomes
 * combine(slot, value). `slots` overlaps no other view. */
typedef struct pl_scatter {
    pl_view positions, values, slots;
    size_t count, slot_count;
    size_t position_size; /* 4 or 8; only the CPU may be given positions beyond `slot_count` */
    /* PL_SELECT takes the value, of any type. PL_MUL is for types of 32 or 64 bits, and PL_ADD,
     * PL_MIN and PL_MAX for floats. */
    pl_op combine;
    plait_type type;
    uint64_t identity;
} pl_scatter;

#endif
