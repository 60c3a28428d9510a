/* Typed expressions, worked out one row at a time. A tuple is a tree whose leaves are values. */
#ifndef TESTS_TERM_H
#define TESTS_TERM_H

#include "oracle/operators.h"

enum { MAX_LEAVES = 16 };

typedef enum term_kind {
    CONSTANT,
    LITERAL, /* a constant that takes the other operand's type */
    COLUMN,
    ELEMENT,
    SEARCH,
    CAST,
    UNARY,
    BINARY,
    CHOICE,
    TUPLE
} term_kind;

typedef struct term_list {
    size_t count;
    struct term *at[MAX_LEAVES];
} term_list;

typedef struct term {
    term_kind kind;
    plait_type type;
    int op;          /* UNARY, BINARY */
    value constant;  /* CONSTANT, LITERAL */
    column values;   /* COLUMN, ELEMENT, SEARCH */
    term_list parts; /* the operands, or a tuple's parts */
} term;

/* Terms live in test memory. */
term *new_term(term contents);
term *constant_term(value v);
term *integer_literal(exact_integer integer);
term *real_literal(double real);
term *column_term(column values);
term *element_term(column values, term *position);
term *search_term(column ascending, term *wanted, bool passes_equals);
term *cast_term(plait_type type, term *a);
term *unary_term(unary_op op, term *a);
term *binary_term(binary_op op, term *a, term *b);
term *choice_term(term *condition, term *a, term *b);
term *tuple_term(term_list parts);

void append_term(term_list *list, term *added);
term_list leaves_of(term *tree);
/* A tree shaped like `tree`, with other leaves. */
term *with_leaves(const term *tree, term_list leaves);

value evaluate(const term *leaf, size_t row);
/* Negative, zero or positive, in the order of keys: NaNs are equal, and greater than all else. */
int key_order(value a, value b);
bool is_nan(value v);

#endif
