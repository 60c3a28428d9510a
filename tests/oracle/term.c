#include "oracle/term.h"

#include <math.h>

#include "support/harness.h"

/* ---- Building ---- */

term *new_term(term contents) {
    if (contents.type == NO_TYPE && contents.kind != TUPLE)
        fail_test("the test's program mixes types that the language refuses");
    term *made = test_memory(sizeof *made);
    *made = contents;
    return made;
}

term *constant_term(value v) {
    return new_term((term){CONSTANT, v.type, .constant = v});
}

static bool fits(plait_type type, exact_integer integer) {
    return integer >= smallest_integer(type) && integer <= largest_integer(type);
}

term *integer_literal(exact_integer integer) {
    plait_type wide = fits(PLAIT_I64, integer) ? PLAIT_I64 : PLAIT_U64;
    plait_type type = fits(PLAIT_I32, integer) ? PLAIT_I32 : wide;
    return new_term((term){LITERAL, type, .constant = from_integer(type, integer)});
}

term *real_literal(double real) {
    return new_term((term){LITERAL, PLAIT_F64, .constant = from_real(PLAIT_F64, real)});
}

term *column_term(column values) {
    return new_term((term){COLUMN, values.type, .values = values});
}

/* `a`, as the operand beside one of type `other`. */
static term *beside(term *a, plait_type other) {
    if (a->kind != LITERAL || other == NO_TYPE)
        return a;
    plait_type type = unary_type(PLUS, other);
    if (facts[type].is_float || (!facts[a->type].is_float && fits(type, exact(a->constant))))
        return constant_term(cast_value(type, a->constant));
    return a;
}

static term_list as_operands(term *a, term *b) {
    return (term_list){2, {beside(a, b->type), beside(b, a->type)}};
}

term *element_term(column values, term *position) {
    return new_term((term){ELEMENT, values.type, .values = values, .parts = {1, {position}}});
}

term *search_term(column ascending, term *wanted, bool passes_equals) {
    return new_term((term){SEARCH, PLAIT_I64, passes_equals, .values = ascending,
                           .parts = {1, {beside(wanted, ascending.type)}}});
}

term *cast_term(plait_type type, term *a) {
    return new_term((term){CAST, type, .parts = {1, {a}}});
}

term *unary_term(unary_op op, term *a) {
    if (op == NEGATE && a->kind == LITERAL)
        return facts[a->type].is_float ? real_literal(-a->constant.real)
                                       : integer_literal(-exact(a->constant));
    return new_term((term){UNARY, unary_type(op, a->type), (int)op, .parts = {1, {a}}});
}

term *binary_term(binary_op op, term *a, term *b) {
    term_list operands = as_operands(a, b);
    plait_type type = binary_type(op, operands.at[0]->type, operands.at[1]->type);
    return new_term((term){BINARY, type, (int)op, .parts = operands});
}

term *choice_term(term *condition, term *a, term *b) {
    if (a->kind == TUPLE) {
        term_list parts = a->parts;
        assert_true(b->kind == TUPLE && b->parts.count == parts.count);
        for (size_t i = 0; i < parts.count; i++)
            parts.at[i] = choice_term(condition, a->parts.at[i], b->parts.at[i]);
        return tuple_term(parts);
    }
    term_list operands = as_operands(a, b);
    plait_type type = choice_type(operands.at[0]->type, operands.at[1]->type);
    append_term(&operands, condition);
    return new_term((term){CHOICE, type, .parts = operands});
}

/* ---- Tuples ---- */

term *tuple_term(term_list parts) {
    return new_term((term){TUPLE, NO_TYPE, .parts = parts});
}

void append_term(term_list *list, term *added) {
    if (list->count == MAX_LEAVES)
        fail_test("the test's tuple is too large");
    list->at[list->count++] = added;
}

static void collect_leaves(term *tree, term_list *leaves) {
    if (tree->kind != TUPLE)
        append_term(leaves, tree);
    else
        for (size_t i = 0; i < tree->parts.count; i++)
            collect_leaves(tree->parts.at[i], leaves);
}

term_list leaves_of(term *tree) {
    term_list leaves = {0};
    collect_leaves(tree, &leaves);
    return leaves;
}

static term *replace_leaves(const term *tree, const term_list *leaves, size_t *next) {
    if (tree->kind != TUPLE)
        return leaves->at[(*next)++];
    term_list parts = tree->parts;
    for (size_t i = 0; i < parts.count; i++)
        parts.at[i] = replace_leaves(parts.at[i], leaves, next);
    return tuple_term(parts);
}

term *with_leaves(const term *tree, term_list leaves) {
    size_t next = 0;
    return replace_leaves(tree, &leaves, &next);
}

/* ---- One row ---- */

bool is_nan(value v) {
    return facts[v.type].is_float && isnan(v.real);
}

int key_order(value a, value b) {
    if (is_nan(a) || is_nan(b))
        return is_nan(a) - is_nan(b);
    if (a.type != b.type)
        return is_true(apply_binary(GREATER, PLAIT_BOOL, a, b)) -
               is_true(apply_binary(LESS, PLAIT_BOOL, a, b));
    if (facts[a.type].is_float)
        return (a.real > b.real) - (a.real < b.real);
    return (exact(a) > exact(b)) - (exact(a) < exact(b));
}

static size_t count_before(column ascending, value wanted, bool passes_equals) {
    size_t low = 0, high = ascending.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (key_order(value_at(ascending, middle), wanted) < (passes_equals ? 1 : 0))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static value evaluate_binary(const term *t, size_t row) {
    value a = evaluate(t->parts.at[0], row);
    if (t->op == (is_true(a) ? LOGICAL_OR : LOGICAL_AND))
        return cast_value(PLAIT_BOOL, a);
    return apply_binary((binary_op)t->op, t->type, a, evaluate(t->parts.at[1], row));
}

static value element_of(column values, value position) {
    if (position.bits >= values.count)
        fail_test("the test gathers from outside an array");
    return value_at(values, position.bits);
}

value evaluate(const term *leaf, size_t row) {
    term *const *operands = leaf->parts.at;
    switch (leaf->kind) {
    case CONSTANT:
    case LITERAL:
        return leaf->constant;
    case COLUMN:
        return value_at(leaf->values, row);
    case ELEMENT:
        return element_of(leaf->values, evaluate(operands[0], row));
    case SEARCH:
        return from_integer(PLAIT_I64,
                            count_before(leaf->values, evaluate(operands[0], row), leaf->op));
    case CAST:
        return cast_value(leaf->type, evaluate(operands[0], row));
    case UNARY:
        return apply_unary((unary_op)leaf->op, leaf->type, evaluate(operands[0], row));
    case BINARY:
        return evaluate_binary(leaf, row);
    case CHOICE:
        return cast_value(leaf->type,
                          evaluate(operands[!is_true(evaluate(operands[2], row))], row));
    default:
        fail_test("the test's program needs one value where it has a tuple");
    }
}
