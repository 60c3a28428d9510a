#include "oracle/operators.h"

#include <math.h>

#include "support/harness.h"

/* ---- Types ---- */

static plait_type promoted(plait_type type) {
    return facts[type].size < 4 ? PLAIT_I32 : type;
}

static plait_type float_type_for(plait_type type) {
    return facts[type].is_float ? type : PLAIT_F64;
}

static plait_type common_type(plait_type a, plait_type b) {
    bool any_signed = facts[a].is_signed || facts[b].is_signed;
    if (a == PLAIT_F64 || b == PLAIT_F64)
        return PLAIT_F64;
    if (a == PLAIT_F32 || b == PLAIT_F32)
        return PLAIT_F32;
    if (a == PLAIT_U64 || b == PLAIT_U64)
        return any_signed ? NO_TYPE : PLAIT_U64;
    if (a == PLAIT_I64 || b == PLAIT_I64)
        return PLAIT_I64;
    if (a == PLAIT_U32 || b == PLAIT_U32)
        return any_signed ? PLAIT_I64 : PLAIT_U32;
    return PLAIT_I32;
}

plait_type choice_type(plait_type a, plait_type b) {
    return a == PLAIT_BOOL && b == PLAIT_BOOL ? PLAIT_BOOL : common_type(a, b);
}

plait_type unary_type(unary_op op, plait_type a) {
    switch (op) {
    case NEGATE:
    case PLUS:
    case ABS:
        return promoted(a);
    case COMPLEMENT:
        return facts[a].is_float ? NO_TYPE : promoted(a);
    case SQRT:
        return float_type_for(a);
    default:
        return PLAIT_BOOL;
    }
}

plait_type binary_type(binary_op op, plait_type a, plait_type b) {
    bool any_float = facts[a].is_float || facts[b].is_float;
    switch (op) {
    case REMAINDER:
        return any_float ? NO_TYPE : common_type(a, b);
    case BIT_AND:
    case BIT_OR:
    case BIT_XOR:
        return any_float ? NO_TYPE : choice_type(a, b);
    case SHIFT_LEFT:
    case SHIFT_RIGHT:
        return any_float ? NO_TYPE : promoted(a);
    default:
        return op >= EQUAL ? PLAIT_BOOL : common_type(a, b);
    }
}

/* ---- One row ---- */

value apply_unary(unary_op op, plait_type type, value a) {
    bool is_float = facts[a.type].is_float;
    double real = cast_value(PLAIT_F64, a).real;
    switch (op) {
    case NEGATE:
        return is_float ? from_real(type, -real) : from_integer(type, -exact(a));
    case NOT:
        return from_integer(type, !is_true(a));
    case COMPLEMENT:
        return from_integer(type, -exact(a) - 1);
    case ABS:
        return is_float ? from_real(type, fabs(real))
                        : from_integer(type, real < 0 ? -exact(a) : exact(a));
    case SQRT:
        return from_real(type, sqrt(real));
    case IS_NAN:
        return from_integer(type, isnan(real));
    case IS_INF:
        return from_integer(type, isinf(real));
    case IS_FINITE:
        return from_integer(type, isfinite(real));
    default:
        return cast_value(type, a);
    }
}

/* A double is wide enough that rounding these to it and then to f32 equals rounding once. */
static double real_arithmetic(binary_op op, double a, double b) {
    switch (op) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case MINIMUM:
        return isnan(b) || b < a ? b : a;
    default:
        return isnan(b) || b > a ? b : a;
    }
}

/* Right in the low 64 bits, which is all that any result keeps. */
static exact_integer integer_arithmetic(binary_op op, exact_integer a, exact_integer b, int width) {
    bool shifts_all_out = b < 0 || b >= width;
    switch (op) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return (exact_integer)((unsigned __int128)a * (unsigned __int128)b);
    case DIVIDE:
    case REMAINDER:
        if (b == 0)
            fail_test("the test divides by zero");
        return op == DIVIDE ? a / b : a % b;
    case MINIMUM:
        return b < a ? b : a;
    case MAXIMUM:
        return b > a ? b : a;
    case BIT_AND:
        return a & b;
    case BIT_OR:
        return a | b;
    case BIT_XOR:
        return a ^ b;
    case SHIFT_LEFT:
        return shifts_all_out ? 0 : (uint64_t)a << (int)b;
    default:
        return shifts_all_out ? -(a < 0) : a >> (int)b;
    }
}

static bool holds(binary_op op, value a, value b) {
    bool less, equal, greater;
    if (facts[a.type].is_float || facts[b.type].is_float) {
        plait_type type = common_type(a.type, b.type);
        double left = cast_value(type, a).real, right = cast_value(type, b).real;
        less = left<right, equal = left == right, greater = left> right;
    } else {
        less = exact(a)<exact(b), equal = exact(a) == exact(b), greater = exact(a)> exact(b);
    }
    switch (op) {
    case EQUAL:
        return equal;
    case NOT_EQUAL:
        return !equal;
    case LESS:
        return less;
    case LESS_EQUAL:
        return less || equal;
    case GREATER:
        return greater;
    case GREATER_EQUAL:
        return greater || equal;
    case LOGICAL_AND:
        return is_true(a) && is_true(b);
    default:
        return is_true(a) || is_true(b);
    }
}

value apply_binary(binary_op op, plait_type type, value a, value b) {
    if (op >= EQUAL)
        return from_integer(type, holds(op, a, b));
    if (facts[type].is_float)
        return from_real(type,
                         real_arithmetic(op, cast_value(type, a).real, cast_value(type, b).real));
    return from_integer(type,
                        integer_arithmetic(op, exact(a), exact(b), 8 * (int)facts[type].size));
}

/* ---- Whole columns ---- */

static column result_for(plait_type type, column a, column b) {
    if (type == NO_TYPE)
        fail_test("the test combines %s with %s", facts[a.type].name, facts[b.type].name);
    assert_true(a.is_scalar || b.is_scalar || a.count == b.count);
    column result = zeros(type, a.is_scalar ? b.count : a.count);
    result.is_scalar = a.is_scalar && b.is_scalar;
    return result;
}

column unary(unary_op op, column a) {
    column result = result_for(unary_type(op, a.type), a, a);
    for (size_t row = 0; row < result.count; row++)
        set_value(result, row, apply_unary(op, result.type, value_at(a, row)));
    return result;
}

column binary(binary_op op, column a, column b) {
    column result = result_for(binary_type(op, a.type, b.type), a, b);
    for (size_t row = 0; row < result.count; row++)
        set_value(result, row, apply_binary(op, result.type, value_at(a, row), value_at(b, row)));
    return result;
}

column choice(column condition, column a, column b) {
    column result = result_for(choice_type(a.type, b.type), condition, a.is_scalar ? b : a);
    for (size_t row = 0; row < result.count; row++)
        set_value(result, row, value_at(is_true(value_at(condition, row)) ? a : b, row));
    return result;
}

column fused_multiply_add(column a, column b, column c) {
    plait_type type = float_type_for(a.type);
    column result = result_for(type, a, b);
    for (size_t row = 0; row < result.count; row++) {
        double x = cast_value(type, value_at(a, row)).real;
        double y = cast_value(type, value_at(b, row)).real;
        double z = cast_value(type, value_at(c, row)).real;
        double fused = type == PLAIT_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
        set_value(result, row, from_real(type, fused));
    }
    return result;
}

uint64_t split_mix_bits(uint64_t seed, uint64_t position) {
    const uint64_t gamma = 0x9e3779b97f4a7c15;
    const uint64_t increments[] = {gamma, position * gamma};
    uint64_t z = seed;
    for (size_t i = 0; i < COUNT_OF(increments); i++) {
        z += increments[i];
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        z ^= z >> 31;
    }
    return z;
}

column split_mix(column seed, column position) {
    column result = result_for(PLAIT_F64, seed, position);
    for (size_t row = 0; row < result.count; row++) {
        uint64_t bits = split_mix_bits(value_at(seed, row).bits, value_at(position, row).bits);
        set_value(result, row, from_real(PLAIT_F64, (double)(bits >> 12) * 0x1p-52));
    }
    return result;
}
