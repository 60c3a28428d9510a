/* Pipelines of several stages. Each is one pass. */
#include "support/trial.h"

static trial *chain_over(column x, const char *text) {
    trial *t = trial_of(text);
    given(t, "x", x);
    t->passes = 1;
    return t;
}

static column is_positive(column x) {
    return binary(GREATER, x, i32(0));
}

static column scanned(plait_op op, column values, column kept) {
    return scan_from(totals(op, values, kept));
}

static void filter_then_filter(void) {
    column x = random_values(PLAIT_I32, some_rows(), 1), z = random_values(PLAIT_U8, x.count, 2);
    trial *t = chain_over(x, "y = x |> filter(it > 0) |> filter(z & 1) |> map(it + z + index)");
    given(t, "z", z);
    expect_kept(t, "y", binary(ADD, binary(ADD, x, z), row_numbers(x.count)),
                binary(LOGICAL_AND, is_positive(x), binary(BIT_AND, z, i32(1))));
    check_every_length(t);
}

static void scan_then_filter(void) {
    column x = random_values(PLAIT_I32, many_rows(), 3), sums = scanned(PLAIT_SUM, x, all_rows);
    trial *t = chain_over(x, "y = x |> scan(sum) |> filter(it & 1)");
    expect_kept(t, "y", sums, binary(BIT_AND, sums, i32(1)));
    check_every_length(t);
}

static void scan_then_scan(void) {
    column x = random_values(PLAIT_F32, many_rows(), 4);
    trial *t = chain_over(x, "y = x |> scan(sum) |> scan(sum)");
    expect_rows(t, "y", scanned(PLAIT_SUM, scanned(PLAIT_SUM, x, all_rows), all_rows));
    check_every_length(t);
}

static void a_running_maximum_mends_a_float_scan(void) {
    column x = unary(ABS, random_values(PLAIT_F32, some_rows(), 5));
    trial *t = chain_over(x, "y = x |> scan(sum) |> scan(max)");
    expect_rows(t, "y", scanned(PLAIT_MAX, scanned(PLAIT_SUM, x, all_rows), all_rows));
    check_some_lengths(t);
}

static void scan_then_map_then_reduce(void) {
    column x = random_values(PLAIT_F64, some_rows(), 6);
    trial *t = chain_over(x, "y = x |> scan(max) |> map(it - x) |> reduce(sum)");
    column drops = binary(SUBTRACT, scanned(PLAIT_MAX, x, all_rows), x);
    expect_total(t, "y", totals(PLAIT_SUM, drops, all_rows));
    check_every_length(t);
}

static void a_sum_before_the_last_stage_does_not_wrap(void) {
    column x = random_values(PLAIT_I32, some_rows(), 7);
    trial *t = chain_over(x, "y = x |> exscan(sum) |> map(it >> 24)");
    column sums = exscan_from(totals(PLAIT_SUM, x, all_rows));
    expect_rows(t, "y", cast(PLAIT_I32, binary(SHIFT_RIGHT, sums, i32(24))));
    check_some_lengths(t);
}

static void filters_and_float_scans_alternate(void) {
    column x = random_values(PLAIT_F32, some_rows(), 8), z = random_flags(x.count, 70, 9);
    trial *t = chain_over(x, "y = x |> filter(z) |> scan(sum) |> filter(i32(it) & 1) |> "
                             "exscan(sum) |> filter(x > 0)");
    given(t, "z", z);
    column first = scanned(PLAIT_SUM, x, z);
    column kept = binary(LOGICAL_AND, z, binary(BIT_AND, cast(PLAIT_I32, first), i32(1)));
    expect_kept(t, "y", exscan_from(totals(PLAIT_SUM, first, kept)),
                binary(LOGICAL_AND, kept, is_positive(x)));
    check_every_length(t);
}

static void check_operators_after_a_filter(plait_type type, unsigned percent) {
    column kept = random_flags(some_rows(), percent, 10);
    trial *t = trial_of("");
    given(t, "kept", kept);
    for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR && combined_type(op, type) != NO_TYPE; op++) {
        const char *word = combiner_name(op), *name = text_of("for_%s", word);
        column x = values_to_combine(op, type, kept.count, op), running = totals(op, x, kept);
        const char *start = text_of("%s |> filter(kept) |>", name);
        given(t, name, x);
        expect_kept(t, add_statement(t, text_of("%s exscan(%s)", start, word)),
                    exscan_from(running), kept);
        expect_total(t, add_statement(t, text_of("%s reduce(%s)", start, word)), running);
    }
    check_some_lengths(t);
    release_test_memory();
}

static void a_dropped_row_holds_each_operators_identity(void) {
    static const plait_type types[] = {PLAIT_F32, PLAIT_I16, PLAIT_U64, PLAIT_F64};
    static const unsigned percentages[] = {50, 0, 1, 99};
    for (size_t i = 0; i < (is_quick() ? 2 : COUNT_OF(types)); i++)
        for (size_t p = 0; p < (i == 0 ? COUNT_OF(percentages) : 1); p++)
            check_operators_after_a_filter(types[i], percentages[p]);
}

static void stages_go_on_after_a_reduction(void) {
    column x = random_values(PLAIT_F64, some_rows(), 11);
    trial *t = chain_over(x, "norm = x * x |> reduce(sum) |> map(sqrt(it));"
                             "odd = x |> filter(it > 0) |> count |> map(it % 2)");
    expect_total(t, "norm", unary(SQRT, totals(PLAIT_SUM, binary(MULTIPLY, x, x), all_rows)));
    expect_total(t, "odd", binary(REMAINDER, totals(PLAIT_SUM, is_positive(x), all_rows), i32(2)));
    check_some_lengths(t);
}

static const int repeat_counts[] = {0, 1, 2, 3, 40};

static void repeat_applies_its_step_n_times(void) {
    column x = random_values(PLAIT_U32, 4099, 12), expected = x;
    int steps = 0;
    for (size_t i = 0; i < COUNT_OF(repeat_counts); i++) {
        for (; steps < repeat_counts[i]; steps++)
            expected = binary(ADD, binary(MULTIPLY, expected, integer_scalar(PLAIT_U32, 69069)), x);
        trial *t = chain_over(x, "y = x |> repeat(n, it * 69069 + x)");
        given(t, "n", i32(steps));
        expect_rows(t, "y", expected);
        check_some_lengths(t);
    }
}

static void the_first_step_of_a_repeat_sets_the_type(void) {
    /* The first step divides integers; done on floats, it would keep the fraction. */
    column x = random_values(PLAIT_I16, 2051, 13), stepped = x;
    int steps = 0;
    for (size_t i = 0; i < COUNT_OF(repeat_counts); i++) {
        for (; steps < repeat_counts[i]; steps++)
            stepped = binary(ADD, binary(DIVIDE, stepped, i32(3)), f32(0.25F));
        trial *t = chain_over(x, "y = x |> repeat(n, it / 3 + 0.25f)");
        given_value(t, "n", plait_integer(steps));
        expect_rows(t, "y", cast(PLAIT_F32, stepped));
        check_types(t);
        check(t);
    }
}

static void repeats_among_other_stages(void) {
    column x = random_values(PLAIT_F32, some_rows(), 14), kept = is_positive(x), root = x;
    for (int step = 0; step < 3; step++)
        root = binary(MULTIPLY, binary(ADD, root, binary(DIVIDE, x, root)), f32(0.5F));
    column sums = scanned(PLAIT_SUM, root, kept), positions = row_numbers(x.count);
    trial *t = chain_over(x, "y = x |> filter(it > 0) |> repeat(n + 1, (it + x / it) * 0.5) |> "
                             "scan(sum) |> repeat(2, it - index)");
    given(t, "n", integer_scalar(PLAIT_U8, 2));
    expect_kept(t, "y", binary(SUBTRACT, binary(SUBTRACT, sums, positions), positions), kept);
    check_some_lengths(t);
}

static const test_entry tests[] = {
    TEST(filter_then_filter),
    TEST(scan_then_filter),
    TEST(scan_then_scan),
    TEST(a_running_maximum_mends_a_float_scan),
    TEST(scan_then_map_then_reduce),
    TEST(a_sum_before_the_last_stage_does_not_wrap),
    TEST(filters_and_float_scans_alternate),
    TEST(a_dropped_row_holds_each_operators_identity),
    TEST(stages_go_on_after_a_reduction),
    TEST(repeat_applies_its_step_n_times),
    TEST(the_first_step_of_a_repeat_sets_the_type),
    TEST(repeats_among_other_stages),
};
const test_topic chains_topic = {tests, COUNT_OF(tests)};
