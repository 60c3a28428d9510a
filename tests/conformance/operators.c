/* Every operator, function and cast, on the edge values of every type and pair of types. */
#include "support/trial.h"

static const char *const unary_texts[UNARY_OP_COUNT] = {
    [NEGATE] = "-a",       [PLUS] = "+a",         [NOT] = "!a",
    [COMPLEMENT] = "~a",   [ABS] = "abs(a)",      [SQRT] = "sqrt(a)",
    [IS_NAN] = "isnan(a)", [IS_INF] = "isinf(a)", [IS_FINITE] = "isfinite(a)",
};

/* `divisor` is `b` without the integer zeros. */
static const char *const binary_texts[BINARY_OP_COUNT] = {
    [ADD] = "a + b",          [SUBTRACT] = "a - b",        [MULTIPLY] = "a * b",
    [DIVIDE] = "a / divisor", [REMAINDER] = "a % divisor", [MINIMUM] = "min(a, b)",
    [MAXIMUM] = "max(a, b)",  [BIT_AND] = "a & b",         [BIT_OR] = "a | b",
    [BIT_XOR] = "a ^ b",      [SHIFT_LEFT] = "a << b",     [SHIFT_RIGHT] = "a >> b",
    [EQUAL] = "a == b",       [NOT_EQUAL] = "a != b",      [LESS] = "a < b",
    [LESS_EQUAL] = "a <= b",  [GREATER] = "a > b",         [GREATER_EQUAL] = "a >= b",
    [LOGICAL_AND] = "a && b", [LOGICAL_OR] = "a || b",
};

static column one_of(column edges, size_t position) {
    column result = slice(edges, position, 1);
    result.is_scalar = true;
    return result;
}

static column divisor_from(column b) {
    column result = cast(b.type, b);
    for (size_t row = 0; row < b.count && !facts[b.type].is_float; row++)
        if (!is_true(value_at(b, row)))
            set_integer(result, row, 1);
    return result;
}

static trial *binary_trial(column a, column b) {
    column divisor = divisor_from(b);
    trial *t = trial_of("");
    given(t, "a", a);
    given(t, "b", b);
    if (binary_type(DIVIDE, a.type, b.type) != NO_TYPE)
        given(t, "divisor", divisor);
    for (binary_op op = 0; op < BINARY_OP_COUNT; op++)
        if (binary_type(op, a.type, b.type) != NO_TYPE)
            expect_rows(t, add_statement(t, binary_texts[op]),
                        binary(op, a, op == DIVIDE || op == REMAINDER ? divisor : b));
    if (choice_type(a.type, b.type) != NO_TYPE)
        expect_rows(t, add_statement(t, "a < b ? b : a"), choice(binary(LESS, a, b), b, a));
    return t;
}

static trial *unary_trial(column a) {
    trial *t = trial_of("");
    given(t, "a", a);
    for (unary_op op = 0; op < UNARY_OP_COUNT; op++)
        if (unary_type(op, a.type) != NO_TYPE)
            expect_rows(t, add_statement(t, unary_texts[op]), unary(op, a));
    for (plait_type to = 0; to < PLAIT_TYPE_COUNT; to++)
        expect_rows(t, add_statement(t, text_of("%s(a)", facts[to].name)), cast(to, a));
    expect_rows(t, add_statement(t, "fma(a, a, a)"), fused_multiply_add(a, a, a));
    return t;
}

static void check_all_edge_pairs(plait_type a_type, plait_type b_type, bool spares_gpu) {
    column a_edges = edge_values(a_type), b_edges = edge_values(b_type);
    size_t rows = a_edges.count * b_edges.count + 67; /* at least one whole vector */
    trial *t = binary_trial(cycled(a_edges, rows, 1), cycled(b_edges, rows, a_edges.count));
    t->spares_gpu = spares_gpu;
    check_types(t);
    check(t);
    release_test_memory();
}

static void binary_operators_within_each_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++)
        if (is_type_tested(type))
            check_all_edge_pairs(type, type, false);
}

/* One pair for each way in which operands get converted. */
static bool is_telling_pair(plait_type a, plait_type b) {
    static const plait_type pairs[][2] = {
        {PLAIT_I32, PLAIT_U32}, {PLAIT_I64, PLAIT_U64}, {PLAIT_U64, PLAIT_I8},
        {PLAIT_U32, PLAIT_I64}, {PLAIT_I32, PLAIT_I64}, {PLAIT_U8, PLAIT_U64},
        {PLAIT_I8, PLAIT_U16},  {PLAIT_I32, PLAIT_F32}, {PLAIT_F32, PLAIT_U64},
        {PLAIT_I64, PLAIT_F64}, {PLAIT_F32, PLAIT_F64}, {PLAIT_BOOL, PLAIT_U32},
    };
    for (size_t i = 0; i < (is_quick() ? 2 : COUNT_OF(pairs)); i++)
        if (pairs[i][0] == a && pairs[i][1] == b)
            return true;
    return false;
}

static void binary_operators_across_types(void) {
    for (plait_type a = 0; a < PLAIT_TYPE_COUNT; a++)
        for (plait_type b = 0; b < PLAIT_TYPE_COUNT; b++)
            if (a != b && (is_telling_pair(a, b) || !is_quick()))
                check_all_edge_pairs(a, b, !is_telling_pair(a, b));
}

/* Scalars take other routes: a divisor or shift count known in advance, or no rows at all. */
static void binary_operators_with_scalars(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        column edges = edge_values(type), array = cycled(edges, 131, 1);
        for (size_t i = 0; is_type_tested(type) && i < edges.count; i += is_quick() ? 13 : 1) {
            column k = one_of(edges, i);
            trial trials[] = {*binary_trial(array, k), *binary_trial(k, array),
                              *binary_trial(k, one_of(edges, (7 * i + 3) % edges.count))};
            for (size_t j = 0; j < COUNT_OF(trials); j++) {
                trials[j].spares_gpu = type != PLAIT_I32 && (type != PLAIT_F32 || j > 0);
                check(&trials[j]);
            }
        }
        release_test_memory();
    }
}

static void unary_operators_and_casts(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (!is_type_tested(type))
            continue;
        column edges = edge_values(type);
        trial *t = unary_trial(cycled(edges, 259, 1));
        check_types(t);
        check(t);
        check(unary_trial(random_values(type, 2051, 1)));
        for (size_t i = 0; i < edges.count; i += is_quick() ? 13 : 1) {
            t = unary_trial(one_of(edges, i));
            t->spares_gpu = true;
            check(t);
        }
        release_test_memory();
    }
}

/* With c = -(a * b) rounded, the fused form gives the rounding error and the plain form zero. */
static void only_fma_is_fused(void) {
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64; type++) {
        column a = random_values(type, 3001, 2), b = random_values(type, 3001, 3);
        column c = unary(NEGATE, binary(MULTIPLY, a, b));
        trial *t = trial_of("fused = fma(a, b, c); plain = a * b + c; quotient = a / b;"
                            "third = a / 3; dot = a * b |> reduce(sum)");
        given(t, "a", a);
        given(t, "b", b);
        given(t, "c", c);
        expect_rows(t, "fused", fused_multiply_add(a, b, c));
        expect_rows(t, "plain", zeros(type, a.count));
        expect_rows(t, "quotient", binary(DIVIDE, a, b));
        expect_rows(t, "third", binary(DIVIDE, a, real_scalar(type, 3)));
        expect_total(t, "dot", totals(PLAIT_SUM, binary(MULTIPLY, a, b), all_rows));
        check(t);
    }
}

static void assert_types_refused(const char *text, plait_type a, plait_type b) {
    static const uint64_t element;
    plait_arg inputs[2] = {plait_in("a", plait_span(a, &element, 1))};
    if (b != NO_TYPE)
        inputs[1] = plait_in(strstr(text, "divisor") ? "divisor" : "b", plait_span(b, &element, 1));
    plait_result_info result;
    size_t count = 0;
    plait_status status = plait_describe(text, inputs, b == NO_TYPE ? 1 : 2, &result, 1, &count);
    if (status != PLAIT_ERROR_PROGRAM)
        fail_test("%s with a of type %s and b of type %s: status %d", text, facts[a].name,
                  b == NO_TYPE ? "none" : facts[b].name, status);
}

static void operands_of_the_wrong_types_are_refused(void) {
    for (plait_type a = 0; a < PLAIT_TYPE_COUNT; a++) {
        for (unary_op op = 0; op < UNARY_OP_COUNT; op++)
            if (unary_type(op, a) == NO_TYPE)
                assert_types_refused(unary_texts[op], a, NO_TYPE);
        for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR; op++)
            if (combined_type(op, a) == NO_TYPE)
                assert_types_refused(text_of("a |> scan(%s)", combiner_name(op)), a, NO_TYPE);
        for (plait_type b = 0; b < PLAIT_TYPE_COUNT; b++)
            for (binary_op op = 0; op < BINARY_OP_COUNT; op++)
                if (binary_type(op, a, b) == NO_TYPE)
                    assert_types_refused(binary_texts[op], a, b);
    }
}

static const test_entry tests[] = {
    TEST(binary_operators_within_each_type),
    TEST(binary_operators_across_types),
    TEST(binary_operators_with_scalars),
    TEST(unary_operators_and_casts),
    TEST(only_fma_is_fused),
    TEST(operands_of_the_wrong_types_are_refused),
};
const test_topic operators_topic = {tests, COUNT_OF(tests)};
