/* Faults that must be raised, with their lowest row, and faults that must not. */
#include "support/trial.h"

static column filled(plait_type type, size_t rows, exact_integer integer) {
    return gather(integer_scalar(type, integer), zeros(PLAIT_I64, rows));
}

static void expect_any_rows(trial *t, const char *name, plait_type type) {
    expect_rows(t, name, zeros(type, t->rows));
}

static void division_by_zero(void) {
    static const plait_type types[] = {PLAIT_I32, PLAIT_U64, PLAIT_U32, PLAIT_I64};
    for (size_t i = 0; i < (is_quick() ? 1 : COUNT_OF(types)); i++)
        for (binary_op op = DIVIDE; op <= REMAINDER; op++) {
            column a = random_values(types[i], some_rows(), 1);
            column b = random_between(types[i], a.count, 1, 1000, 2);
            trial *t = trial_of(op == DIVIDE ? "y = a / b" : "y = a % b");
            given(t, "a", a);
            given(t, "b", b);
            expect_rows(t, "y", binary(op, a, b));
            t->spares_gpu = i > 1;
            check_lowest_row(t, b, 0);
        }
}

static void faults_before_a_filter_a_scan_or_a_reduction(void) {
    column b = random_between(PLAIT_I32, some_rows(), 1, 1000, 3);
    column quotient = binary(DIVIDE, i32(1000), b), kept = binary(GREATER, b, i32(500));
    trial *t = trial_of("y = 1000 / b |> filter(b > 500) |> scan(sum)");
    given(t, "b", b);
    expect_kept(t, "y", scan_from(totals(PLAIT_SUM, quotient, kept)), kept);
    check_lowest_row(t, b, 0);

    t = trial_of("y = 1000 / b |> reduce(sum)");
    given(t, "b", b);
    expect_total(t, "y", totals(PLAIT_SUM, quotient, all_rows));
    check_lowest_row(t, b, 0);
}

static void gathers_out_of_range(void) {
    static const struct {
        plait_type type;
        exact_integer position;
    } cases[] = {
        {PLAIT_I32, 100},       {PLAIT_I32, -1},         {PLAIT_I64, (int64_t)1 << 32},
        {PLAIT_I64, INT64_MIN}, {PLAIT_U64, UINT64_MAX}, {PLAIT_U64, (uint64_t)1 << 62},
    };
    column table = random_values(PLAIT_F32, 100, 4);
    for (size_t i = 0; i < (is_quick() ? 2 : COUNT_OF(cases)); i++) {
        column at = random_between(cases[i].type, 9001, 0, 99, 5);
        trial *t = trial_of("y = table[at]");
        given(t, "at", at);
        given_table(t, "table", table);
        expect_rows(t, "y", gather(table, at));
        t->input_layout.fence = FENCE_AFTER;
        check_lowest_row(t, at, cases[i].position);
    }
}

static void every_gather_from_an_empty_array_faults(void) {
    trial *t = trial_of("y = table[at]");
    given(t, "at", zeros(PLAIT_I32, 100));
    given_table(t, "table", zeros(PLAIT_F32, 0));
    expect_any_rows(t, "y", PLAIT_F32);
    t->input_layout.fence = FENCE_AFTER;
    check_length(t, 0);
    expect_fault(t, 0);
    check(t);
}

static void check_narrowing(plait_type from, plait_type to) {
    column edges = edge_values(from), x = zeros(from, 300);
    trial *t = trial_of("y = x");
    given(t, "x", x);
    column y = expect_rows(t, "y", zeros(to, x.count))->values;
    t->spares_gpu = is_quick() || !((from == PLAIT_I64 && to != PLAIT_U16 && to != PLAIT_I8) ||
                                    (from == PLAIT_U64 && to == PLAIT_I64));
    for (size_t i = 0; i < edges.count; i += is_quick() ? 5 : 1) {
        const size_t row = 4 * i + i % 4;
        value edge = value_at(edges, i);
        set_value(x, row, edge);
        set_value(y, row, edge);
        t->faults = exact(edge) < smallest_integer(to) || exact(edge) > largest_integer(to);
        t->fault_row = row;
        check(t);
        set_integer(x, row, 0);
        set_integer(y, row, 0);
    }
}

static void integers_that_do_not_fit_their_output(void) {
    for (plait_type from = PLAIT_BOOL; from <= PLAIT_U64; from++)
        for (plait_type to = PLAIT_BOOL; to <= PLAIT_U64 && is_type_tested(from); to++)
            check_narrowing(from, to);
}

static void sums_that_do_not_fit_an_output_of_another_type(void) {
    column x = filled(PLAIT_U8, 9001, 4);
    column running = cast(PLAIT_I16, totals(PLAIT_SUM, x, all_rows));
    trial *scan = trial_of("y = x |> scan(sum)"), *reduce = trial_of("y = x |> reduce(sum)");
    given(scan, "x", x);
    given(reduce, "x", x);
    expect_rows(scan, "y", scan_from(running));
    expect_total(reduce, "y", running);
    check_length(scan, 8191);
    check_length(reduce, 8191);
    expect_fault(scan, 8191);
    expect_fault(reduce, NO_ROW);
    check(scan);
    check(reduce);
}

static void the_lowest_row_wins_among_operations(void) {
    static const size_t rows[][3] = {{5, 9, 7}, {9, 5, 7}, {7, 9, 5}, {9000, 8000, 5}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        trial *t = trial_of("p = 1 / a + table[b]; q = c * (a | 1)");
        const char *const names[] = {"a", "b", "c"};
        const int poisons[] = {0, -1, 1000};
        for (size_t input = 0; input < COUNT_OF(names); input++) {
            column values = filled(PLAIT_I32, 9001, 1);
            set_integer(values, rows[i][input], poisons[input]);
            given(t, names[input], values);
        }
        given_table(t, "table", zeros(PLAIT_I32, 2));
        expect_any_rows(t, "p", PLAIT_I32);
        expect_any_rows(t, "q", PLAIT_I8);
        expect_fault(t, 5);
        check(t);
    }
}

static void the_lowest_row_wins_among_the_steps_of_a_repeat(void) {
    column x = filled(PLAIT_I32, 3000, 100);
    set_integer(x, 40, 3);
    set_integer(x, 41, 0);
    trial *t = trial_of("y = x |> repeat(5, it - it / it)");
    given(t, "x", x);
    expect_any_rows(t, "y", PLAIT_I32);
    expect_fault(t, 40);
    check(t);
}

static void faults_survive_fusion_with_the_right_row(void) {
    static const struct {
        const char *text;
        size_t row;
    } cases[] = {
        {"y = x |> filter(it & 1) |> map(1 / (it - 5001))", 5001},
        {"t = x |> filter(it & 1); y = 1 / (t - 5001)", 2500},
        {"unread = 1 / (x - 77); y = x", 77},
        {"y = x |> map(1 / (it - 78)) |> map(3)", 78},
        {"y = 0 * (1 / (x - 79))", 79},
        {"y = x > 4000 ? 1 / (x & 1) : 0", 4002},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial *t = trial_of(cases[i].text);
        given(t, "x", row_numbers(9001));
        expect_any_rows(t, "y", PLAIT_I64);
        expect_fault(t, cases[i].row);
        check(t);
    }
}

static void faults_of_scalars(void) {
    static const char *const texts[] = {
        "y = range(k) |> map(x[0])", "y = x |> repeat(k, it + 1)",
        "y = x + 1 / (k + 1)",       "y = x[k]",
        "y = x / (k + 1)",           "s = x |> reduce(min); y = k / s",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trial *t = trial_of(texts[i]);
        given(t, "x", row_numbers(100));
        given(t, "k", i32(-1));
        expect_any_rows(t, "y", PLAIT_I64);
        expect_fault(t, NO_ROW);
        check(t);
    }
}

static void dropped_rows_do_not_fault(void) {
    column x = random_between(PLAIT_I32, some_rows(), -300, 300, 6);
    column is_small = binary(LOGICAL_AND, binary(GREATER, x, i32(0)), binary(LESS, x, i32(100)));
    column safe = choice(is_small, x, i32(1)), table = random_values(PLAIT_I32, 100, 7);
    trial *t = trial_of("quotient = x |> filter(it > 0 && it < 100) |> map(1000 / it);"
                        "fetched = x |> filter(it > 0) |> filter(it < 100) |> map(table[it]);"
                        "narrow = x |> filter(it > 0 && it < 100);"
                        "some = x |> filter(it > 0) |> filter(99 / it) |> count;"
                        "none = x |> filter(it > 300) |> map(it + 1 / zero)");
    given(t, "x", x);
    given(t, "zero", i32(0));
    given_table(t, "table", table);
    expect_kept(t, "quotient", binary(DIVIDE, i32(1000), safe), is_small);
    expect_kept(t, "fetched", gather(table, safe), is_small);
    expect_kept(t, "narrow", cast(PLAIT_I8, x), is_small);
    expect_total(t, "some", totals(PLAIT_SUM, is_small, all_rows));
    expect_kept(t, "none", x, i32(0));
    check_some_lengths(t);
}

static void untaken_sides_do_not_fault(void) {
    column x = random_between(PLAIT_I32, 9001, -3, 3, 8), table = random_values(PLAIT_I32, 3, 9);
    column quotient = choice(x, binary(DIVIDE, i32(2), choice(x, x, i32(1))), i32(0));
    column is_inside =
        binary(LOGICAL_AND, binary(GREATER_EQUAL, x, i32(0)), binary(LESS, x, i32(3)));
    trial *t = trial_of("");
    given(t, "x", x);
    given(t, "zero", i32(0));
    given_table(t, "table", table);
    expect_rows(t, add_statement(t, "x != 0 ? 2 / x : 0"), quotient);
    expect_rows(t, add_statement(t, "x == 0 ? 0 : 2 / x"), quotient);
    expect_rows(t, add_statement(t, "x && 2 / x"), cast(PLAIT_BOOL, quotient));
    expect_rows(t, add_statement(t, "!x || 2 / x"), binary(LOGICAL_OR, unary(NOT, x), quotient));
    expect_rows(t, add_statement(t, "x >= 0 ? (x < 3 ? table[x] : x) : x"),
                choice(is_inside, gather(table, choice(is_inside, x, i32(0))), x));
    expect_rows(t, add_statement(t, "x > 3 ? 1 / zero + table[zero - 1] : x"), x);
    expect_rows(t, add_statement(t, "zero ? x / zero : x"), x);
    expect_rows(t, add_statement(t, "x |> repeat(zero, it / zero)"), x);
    expect_rows(t, add_statement(t, "zero && 1 / zero"), integer_scalar(PLAIT_BOOL, 0));
    check_some_lengths(t);
}

/* Sharing the guarded division with the unguarded one would lose its fault. */
static void a_guard_covers_only_its_own_use(void) {
    column x = filled(PLAIT_I32, 3000, 1);
    set_integer(x, 2047, 0);
    trial *t = trial_of("y = (x ? 2 / x : 0) + 2 / x");
    given(t, "x", x);
    expect_rows(t, "y", filled(PLAIT_I32, x.count, 4));
    check_length(t, 2047);
    expect_fault(t, 2047);
    check(t);
}

static void no_rows_means_no_fault(void) {
    trial *t = trial_of("y = x + 1 / (k + 1)");
    given(t, "x", row_numbers(0));
    given(t, "k", i32(-1));
    expect_any_rows(t, "y", PLAIT_I64);
    check(t);
}

static const test_entry tests[] = {
    TEST(division_by_zero),
    TEST(faults_before_a_filter_a_scan_or_a_reduction),
    TEST(gathers_out_of_range),
    TEST(every_gather_from_an_empty_array_faults),
    TEST(integers_that_do_not_fit_their_output),
    TEST(sums_that_do_not_fit_an_output_of_another_type),
    TEST(the_lowest_row_wins_among_operations),
    TEST(the_lowest_row_wins_among_the_steps_of_a_repeat),
    TEST(faults_survive_fusion_with_the_right_row),
    TEST(faults_of_scalars),
    TEST(dropped_rows_do_not_fault),
    TEST(untaken_sides_do_not_fault),
    TEST(a_guard_covers_only_its_own_use),
    TEST(no_rows_means_no_fault),
};
const test_topic faults_topic = {tests, COUNT_OF(tests)};
