#include "oracle/combine.h"

#include <math.h>

static const struct {
    const char *name;
    binary_op op;
} combiners[COMBINER_COUNT] = {
    [PLAIT_SUM] = {"sum", ADD},     [PLAIT_PRODUCT] = {"product", MULTIPLY},
    [PLAIT_MIN] = {"min", MINIMUM}, [PLAIT_MAX] = {"max", MAXIMUM},
    [PLAIT_AND] = {"and", BIT_AND}, [PLAIT_OR] = {"or", BIT_OR},
    [PLAIT_XOR] = {"xor", BIT_XOR},
};

const char *combiner_name(plait_op op) {
    return combiners[op].name;
}

plait_type combined_type(plait_op op, plait_type values) {
    if (facts[values].is_float)
        return op >= PLAIT_AND ? NO_TYPE : values;
    if (op != PLAIT_SUM && op != PLAIT_PRODUCT)
        return values;
    return facts[values].is_signed || values == PLAIT_BOOL ? PLAIT_I64 : PLAIT_U64;
}

binary_op combining_op(plait_op op) {
    return combiners[op].op;
}

value identity_of(plait_op op, plait_type type) {
    switch (op) {
    case PLAIT_PRODUCT:
        return from_integer(type, 1);
    case PLAIT_MIN:
        return from_real(type, INFINITY); /* saturates to an integer type's largest value */
    case PLAIT_MAX:
        return type == PLAIT_BOOL ? from_integer(type, 0) : from_real(type, -INFINITY);
    case PLAIT_AND:
        return from_integer(type, -1);
    default:
        return from_integer(type, 0);
    }
}

/* The first n rows end in a block as long as n's lowest set bit, and the blocks before it are
 * those of a shorter prefix. So each total is an earlier total combined with one balanced tree. */
column totals_in(plait_type type, plait_op op, column values, column kept) {
    const binary_op combine = combining_op(op);
    const value identity = identity_of(op, type);
    value latest_tree[64] = {0}; /* of 2^level rows */
    column result = zeros(type, values.count + 1);
    set_value(result, 0, identity);
    for (size_t n = 1; n <= values.count; n++) {
        bool is_kept = is_true(value_at(kept, n - 1));
        value tree = is_kept ? cast_value(type, value_at(values, n - 1)) : identity;
        size_t level = 0;
        for (; (n >> level) % 2 == 0; level++)
            tree = apply_binary(combine, type, latest_tree[level], tree);
        latest_tree[level] = tree;
        value before = value_at(result, n - ((size_t)1 << level));
        set_value(result, n, apply_binary(combine, type, before, tree));
    }
    return result;
}

column totals(plait_op op, column values, column kept) {
    return totals_in(combined_type(op, values.type), op, values, kept);
}

column scan_from(column all_totals) {
    return slice(all_totals, 1, all_totals.count - 1);
}

column exscan_from(column all_totals) {
    return slice(all_totals, 0, all_totals.count - 1);
}

column reduction_from(column all_totals) {
    return scalar(value_at(all_totals, all_totals.count - 1));
}
