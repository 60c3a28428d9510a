/* What the language's operators and functions mean for typed operands. */
#ifndef TESTS_OPERATORS_H
#define TESTS_OPERATORS_H

#include "oracle/column.h"

typedef enum unary_op {
    NEGATE,
    PLUS,
    NOT,
    COMPLEMENT,
    ABS,
    SQRT,
    IS_NAN,
    IS_INF,
    IS_FINITE,
    UNARY_OP_COUNT
} unary_op;

typedef enum binary_op {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    MINIMUM,
    MAXIMUM,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_EQUAL,
    GREATER,
    GREATER_EQUAL,
    LOGICAL_AND,
    LOGICAL_OR,
    BINARY_OP_COUNT
} binary_op;

/* These give NO_TYPE for operands that the language refuses. */
plait_type unary_type(unary_op op, plait_type a);
plait_type binary_type(binary_op op, plait_type a, plait_type b);
plait_type choice_type(plait_type a, plait_type b);

value apply_unary(unary_op op, plait_type type, value a);
/* `a op b`, worked out in `type`. An integer divisor must not be zero. */
value apply_binary(binary_op op, plait_type type, value a, value b);

column unary(unary_op op, column a);
column binary(binary_op op, column a, column b);
column choice(column condition, column a, column b);
/* The operands have one type. */
column fused_multiply_add(column a, column b, column c);
/* `random(seed, position)`, and all 64 bits that it is cut from. */
column split_mix(column seed, column position);
uint64_t split_mix_bits(uint64_t seed, uint64_t position);

#endif
