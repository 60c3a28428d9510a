#include "oracle/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "support/harness.h"

/* ---- Words and symbols ---- */

void fail_reading(const reader *r) {
    fail_test("the oracle cannot read on from: %s", r->at);
}

static void pass_space(reader *r) {
    r->at += strspn(r->at, " \n");
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool accept(reader *r, const char *symbol) {
    static const char *const pairs[] = {"|>", "||", "&&", "<<", ">>", "<=", ">=", "==", "!="};
    pass_space(r);
    size_t length = 1;
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        length += starts_with(r->at, pairs[i]);
    bool is_next = strlen(symbol) == length && starts_with(r->at, symbol);
    r->at += is_next ? length : 0;
    return is_next;
}

void require(reader *r, const char *symbol) {
    if (!accept(r, symbol))
        fail_reading(r);
}

bool accept_word(reader *r, const char *word) {
    pass_space(r);
    bool is_next = word_length(r->at) == strlen(word) && starts_with(r->at, word);
    r->at += is_next ? strlen(word) : 0;
    return is_next;
}

const char *read_word(reader *r) {
    pass_space(r);
    const char *word = text_of("%.*s", (int)word_length(r->at), r->at);
    r->at += strlen(word);
    return word;
}

/* ---- Names ---- */

static column read_array(reader *r) {
    const term *named = value_of(r->scope, read_word(r));
    if (!named || named->kind != COLUMN)
        fail_reading(r);
    return named->values;
}

static term *in_current_row(reader *r, term *named) {
    term_list leaves = leaves_of(named);
    if (leaves.at[0]->kind != COLUMN || leaves.at[0]->values.is_scalar)
        return named;
    if (!r->pipeline.it && r->pipeline.is_scalar)
        start_rows(&r->pipeline, leaves.at[0]->values.count);
    for (size_t i = 0; i < leaves.count; i++)
        leaves.at[i] = element_term(leaves.at[i]->values, r->pipeline.index);
    return with_leaves(named, leaves);
}

static term *read_named(reader *r, term *named) {
    if (!accept(r, "["))
        return in_current_row(r, named);
    term *element = element_term(named->values, read_expression(r));
    require(r, "]");
    note_whole_array(r->scope, named->values.count);
    return element;
}

static term *read_arguments(reader *r, const char *function) {
    static const char *const unary_functions[UNARY_OP_COUNT] = {
        [ABS] = "abs", [SQRT] = "sqrt", [IS_NAN] = "isnan"};
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++)
        if (strcmp(function, facts[type].name) == 0)
            return cast_term(type, read_expression(r));
    for (unary_op op = 0; op < UNARY_OP_COUNT; op++)
        if (unary_functions[op] && strcmp(function, unary_functions[op]) == 0)
            return unary_term(op, read_expression(r));
    if (strcmp(function, "len") == 0)
        return constant_term(from_integer(PLAIT_I64, read_array(r).count));
    if (strcmp(function, "range") == 0)
        return in_current_row(r, column_term(row_numbers(read_count(r))));
    if (strcmp(function, "search") == 0 || strcmp(function, "search_right") == 0) {
        column ascending = read_array(r);
        require(r, ",");
        note_whole_array(r->scope, ascending.count);
        return search_term(ascending, read_expression(r), strchr(function, '_') != NULL);
    }
    if (strcmp(function, "min") != 0 && strcmp(function, "max") != 0)
        fail_reading(r);
    term *first = read_expression(r);
    require(r, ",");
    return binary_term(strcmp(function, "min") == 0 ? MINIMUM : MAXIMUM, first, read_expression(r));
}

static term *read_name(reader *r) {
    const struct {
        const char *word;
        term *meaning;
    } fixed[] = {
        {"it", r->pipeline.it},
        {"index", r->pipeline.index},
        {"left", r->combiner ? r->combiner->left : NULL},
        {"right", r->combiner ? r->combiner->right : NULL},
        {"true", constant_term(from_integer(PLAIT_BOOL, 1))},
        {"false", constant_term(from_integer(PLAIT_BOOL, 0))},
        {"NAN", real_literal(NAN)},
        {"INFINITY", real_literal(INFINITY)},
    };
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        if (fixed[i].meaning && accept_word(r, fixed[i].word))
            return fixed[i].meaning;
    const char *word = read_word(r);
    term *named = value_of(r->scope, word);
    if (named)
        return read_named(r, named);
    require(r, "(");
    term *call = read_arguments(r, word);
    require(r, ")");
    return call;
}

/* ---- Expressions ---- */

static term *read_number(reader *r) {
    char *end;
    uint64_t integer = strtoull(r->at, &end, 0);
    term *number = *end == '.' ? real_literal(strtod(r->at, &end)) : integer_literal(integer);
    r->at = end;
    return number;
}

static term *read_primary(reader *r) {
    if (!accept(r, "("))
        return isdigit((unsigned char)*r->at) ? read_number(r) : read_name(r);
    term_list parts = {0};
    do
        append_term(&parts, read_expression(r));
    while (accept(r, ","));
    require(r, ")");
    return parts.count == 1 ? parts.at[0] : tuple_term(parts);
}

static term *read_operand(reader *r) {
    static const char *const prefixes[] = {
        [NEGATE] = "-", [PLUS] = "+", [NOT] = "!", [COMPLEMENT] = "~"};
    for (unary_op op = 0; op < COUNT_OF(prefixes); op++)
        if (accept(r, prefixes[op]))
            return unary_term(op, read_operand(r));
    term *operand = read_primary(r);
    while (accept(r, ".")) {
        size_t part = strtoul(read_word(r), NULL, 10);
        if (operand->kind != TUPLE || part >= operand->parts.count)
            fail_reading(r);
        operand = operand->parts.at[part];
    }
    return operand;
}

static const struct infix {
    const char *symbol;
    binary_op op;
    int precedence;
} infixes[] = {
    {"||", LOGICAL_OR, 1},  {"&&", LOGICAL_AND, 2}, {"|", BIT_OR, 3},         {"^", BIT_XOR, 4},
    {"&", BIT_AND, 5},      {"==", EQUAL, 6},       {"!=", NOT_EQUAL, 6},     {"<", LESS, 7},
    {"<=", LESS_EQUAL, 7},  {">", GREATER, 7},      {">=", GREATER_EQUAL, 7}, {"<<", SHIFT_LEFT, 8},
    {">>", SHIFT_RIGHT, 8}, {"+", ADD, 9},          {"-", SUBTRACT, 9},       {"*", MULTIPLY, 10},
    {"/", DIVIDE, 10},      {"%", REMAINDER, 10},
};

static const struct infix *accept_infix(reader *r, int above) {
    for (size_t i = 0; i < COUNT_OF(infixes); i++)
        if (infixes[i].precedence > above && accept(r, infixes[i].symbol))
            return &infixes[i];
    return NULL;
}

static term *read_infixes(reader *r, int above) {
    term *left = read_operand(r);
    for (const struct infix *infix; (infix = accept_infix(r, above));)
        left = binary_term(infix->op, left, read_infixes(r, infix->precedence));
    return left;
}

term *read_expression(reader *r) {
    term *condition = read_infixes(r, 0);
    if (!accept(r, "?"))
        return condition;
    term *if_true = read_expression(r);
    require(r, ":");
    return choice_term(condition, if_true, read_expression(r));
}

size_t read_count(reader *r) {
    value count = evaluate(read_expression(r), 0);
    assert_true(exact(count) >= 0);
    return count.bits;
}
