#include "lang/value.h"

#include "core/util.h"

/* In the order of pl_shape's integer members. */
static const struct {
    pl_wide low, high;
} integer_shapes[] = {
    {0, INT32_MAX}, {INT32_MIN, -1}, {0, UINT32_MAX},
    {0, INT64_MAX}, {INT64_MIN, -1}, {0, UINT64_MAX},
};

pl_shape pl_shape_of_integer(pl_wide value) {
    size_t i = 0;
    while (value < integer_shapes[i].low || value > integer_shapes[i].high)
        i++;
    return (pl_shape)(PL_FITS_I32_AND_U32 + i);
}

pl_value pl_integer_literal(pl_graph *graph, pl_wide integer) {
    plait_type type = integer > INT64_MAX ? PLAIT_U64 : PLAIT_I64;
    return (pl_value){.node = pl_constant(graph, type, (uint64_t)integer),
                      .type = type,
                      .is_untyped = true,
                      .low = integer,
                      .high = integer};
}

pl_value pl_real_literal(pl_graph *graph, double real) {
    int node = pl_constant(graph, PLAIT_F64, pl_read_scalar(PLAIT_F64, &real));
    return (pl_value){.node = node, .type = PLAIT_F64, .is_untyped = true};
}

pl_value pl_number_in_slot(pl_graph *graph, int slot, pl_shape shape) {
    plait_type type = shape == PL_REAL ? PLAIT_F64 : shape == PL_FITS_U64 ? PLAIT_U64 : PLAIT_I64;
    pl_value value = pl_read(graph, PL_SLOT, slot, PL_NONE, type);
    value.is_untyped = true;
    if (shape != PL_REAL) {
        value.low = integer_shapes[shape - PL_FITS_I32_AND_U32].low;
        value.high = integer_shapes[shape - PL_FITS_I32_AND_U32].high;
    }
    return value;
}

pl_value pl_read(pl_graph *graph, pl_op op, int ref, int position, plait_type type) {
    pl_node node = pl_make_node(op, pl_working_type(type), position, PL_NONE, PL_NONE);
    node.ref = ref;
    return pl_from_stored(graph, pl_add_node(graph, node), type);
}

pl_value pl_from_stored(pl_graph *graph, int node, plait_type type) {
    return pl_typed(type == PLAIT_BOOL ? pl_truth(graph, pl_typed(node, PLAIT_I32)) : node, type);
}

int pl_storable(pl_graph *graph, pl_value value) {
    return pl_convert(graph, value, pl_working_type(value.type)).node;
}

int pl_truth(pl_graph *graph, pl_value value) {
    if (value.type == PLAIT_BOOL)
        return value.node;
    int zero = pl_constant(graph, pl_working_type(value.type), 0);
    return pl_binary(graph, PL_UNEQUAL, value.node, zero);
}

static pl_value with_bounds(pl_value integer, bool has_them) {
    if (!has_them) {
        integer.low = pl_lowest(integer.type);
        integer.high = pl_highest(integer.type);
    }
    return integer;
}

bool pl_fits(pl_value integer, plait_type type) {
    integer = with_bounds(integer, integer.is_untyped);
    return integer.low >= pl_lowest(type) && integer.high <= pl_highest(type);
}

bool pl_stays_within(pl_value integer, plait_type type) {
    integer.is_untyped |= integer.is_picked;
    return pl_fits(integer, type);
}

pl_value pl_picked(pl_value result, pl_value a, pl_value b) {
    if (result.type != PLAIT_I32)
        return result;
    a = with_bounds(a, a.is_untyped || a.is_picked);
    b = with_bounds(b, b.is_untyped || b.is_picked);
    result.is_picked = true;
    result.low = PL_MIN_OF(a.low, b.low);
    result.high = PL_MAX_OF(a.high, b.high);
    return result;
}

static int with_i32(pl_graph *graph, pl_op op, int node, pl_wide constant) {
    return pl_binary(graph, op, node, pl_constant(graph, PLAIT_I32, (uint64_t)constant));
}

/* Brings an i32 into a narrow type's range: by saturating if it was a float, else by wrapping. */
static int narrow(pl_graph *graph, int node, plait_type type, bool saturates) {
    if (saturates)
        return with_i32(graph, PL_MIN, with_i32(graph, PL_MAX, node, pl_lowest(type)),
                        pl_highest(type));
    if (!pl_types[type].is_signed)
        return with_i32(graph, PL_AND, node, pl_highest(type));
    int spare_bits = 32 - 8 * pl_types[type].size;
    return with_i32(graph, PL_SHIFT_RIGHT, with_i32(graph, PL_SHIFT_LEFT, node, spare_bits),
                    spare_bits);
}

pl_value pl_convert(pl_graph *graph, pl_value value, plait_type type) {
    if (type == PLAIT_BOOL)
        return pl_typed(pl_truth(graph, value), type);
    plait_type working = pl_working_type(type);
    if (value.type == PLAIT_BOOL) {
        int one = pl_cast(graph, pl_constant(graph, PLAIT_I32, 1), working);
        return pl_typed(pl_select(graph, value.node, one, pl_constant(graph, working, 0)), type);
    }
    int node = pl_cast(graph, value.node, working);
    if (working != type && (pl_is_float(value.type) || !pl_fits(value, type)))
        node = narrow(graph, node, type, pl_is_float(value.type));
    return pl_typed(node, type);
}

pl_value pl_settle(pl_graph *graph, pl_value value) {
    if (!value.is_untyped)
        return value;
    bool is_small = value.type != PLAIT_F64 && pl_fits(value, PLAIT_I32);
    return pl_convert(graph, value, is_small ? PLAIT_I32 : value.type);
}

bool pl_common_type(pl_value a, pl_value b, plait_type *type) {
    if (pl_is_float(a.type) || pl_is_float(b.type)) {
        bool has_f32 = a.type == PLAIT_F32 || b.type == PLAIT_F32;
        bool has_f64 =
            (a.type == PLAIT_F64 && !a.is_untyped) || (b.type == PLAIT_F64 && !b.is_untyped);
        *type = has_f32 && !has_f64 ? PLAIT_F32 : PLAIT_F64;
        return true;
    }
    /* An operand's own promoted type if that holds both, else the first wide type that does. */
    const plait_type candidates[] = {
        a.is_untyped ? pl_working_type(b.type) : pl_working_type(a.type),
        b.is_untyped ? PLAIT_I64 : pl_working_type(b.type), PLAIT_I64, PLAIT_U64};
    for (size_t i = 0; i < PL_LENGTH(candidates); i++) {
        *type = candidates[i];
        if (pl_fits(a, *type) && pl_fits(b, *type))
            return true;
    }
    return false;
}

int pl_compare(pl_graph *graph, pl_op op, pl_value a, pl_value b) {
    plait_type type;
    bool has_common_type = pl_common_type(a, b, &type);
    int left = pl_convert(graph, a, type).node;
    int comparison = pl_binary(graph, op, left, pl_convert(graph, b, type).node);
    if (has_common_type)
        return comparison;
    /* They were compared as u64, which is right unless the signed one is negative. */
    bool left_is_signed = !pl_fits(a, PLAIT_U64);
    pl_value zero = pl_integer_literal(graph, 0);
    int is_negative = pl_compare(graph, PL_LESS, left_is_signed ? a : b, zero);
    bool holds_then = op == PL_UNEQUAL || (op != PL_EQUAL && left_is_signed);
    return holds_then ? pl_binary(graph, PL_OR, is_negative, comparison)
                      : pl_both(graph, pl_not(graph, is_negative), comparison);
}
