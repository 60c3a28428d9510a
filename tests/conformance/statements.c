/* Programs of several statements: temporaries, names, and how many passes they take. */
#include "support/trial.h"

typedef struct filtered_input {
    trial *trial;
    column x, is_positive;
    column t; /* the positive rows of x */
} filtered_input;

/* The program starts with `t = x |> filter(it > 0)`. */
static filtered_input after_filter(plait_type type, size_t rows, const char *rest) {
    filtered_input f = {.trial = trial_of(text_of("t = x |> filter(it > 0); %s", rest)),
                        .x = random_values(type, rows, rows)};
    f.is_positive = binary(GREATER, f.x, i32(0));
    f.t = kept_rows(f.x, f.is_positive);
    given(f.trial, "x", f.x);
    return f;
}

/* For programs whose answer for fewer rows is not a part of their answer for more. */
static void at_several_lengths(void (*check_rows)(size_t rows)) {
    const size_t lengths[] = {70, 2049, some_rows()};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        check_rows(lengths[i]);
}

static void filters_on_one_condition_share_a_pass(void) {
    column a = random_values(PLAIT_F64, some_rows(), 1), b = random_values(PLAIT_I8, a.count, 2);
    trial *t = trial_of("p = a |> filter(b > 0); q = b |> filter(b > 0); r = a |> filter(b < 0)");
    given(t, "a", a);
    given(t, "b", b);
    expect_kept(t, "p", a, binary(GREATER, b, i32(0)));
    expect_kept(t, "q", b, binary(GREATER, b, i32(0)));
    expect_kept(t, "r", a, binary(LESS, b, i32(0)));
    t->passes = 1;
    check_every_length(t);
}

static void a_filtered_temporary_fuses_into_reductions(void) {
    filtered_input f = after_filter(PLAIT_I32, some_rows(),
                                    "n = t |> count; m = t |> reduce(max); y = t + t |> scan(xor)");
    expect_total(f.trial, "n", totals(PLAIT_SUM, f.is_positive, all_rows));
    expect_total(f.trial, "m", totals(PLAIT_MAX, f.x, f.is_positive));
    expect_kept(f.trial, "y", scan_from(totals(PLAIT_XOR, binary(ADD, f.x, f.x), f.is_positive)),
                f.is_positive);
    f.trial->passes = 1;
    check_some_lengths(f.trial);
}

static void check_renumbered_index(size_t rows) {
    filtered_input f = after_filter(PLAIT_I32, rows, "y = t * index");
    expect_whole(f.trial, "y", binary(MULTIPLY, f.t, row_numbers(f.t.count)));
    f.trial->passes = 2;
    check(f.trial);
    expect_whole(f.trial, "t", f.t);
    check(f.trial);
}

static void a_filtered_name_renumbers_index(void) {
    at_several_lengths(check_renumbered_index);
}

static void check_renumbered_tree(size_t rows) {
    filtered_input f = after_filter(PLAIT_F32, rows, "y = t |> scan(sum); s = t |> reduce(sum)");
    column running = totals(PLAIT_SUM, f.t, all_rows);
    expect_whole(f.trial, "y", scan_from(running));
    expect_whole(f.trial, "s", reduction_from(running));
    f.trial->passes = 2;
    check(f.trial);
}

static void a_filtered_name_renumbers_the_combining_tree(void) {
    at_several_lengths(check_renumbered_tree);
}

static void check_new_neighbours(size_t rows) {
    filtered_input f = after_filter(PLAIT_I32, rows,
                                    "u = z |> filter(it != 0); y = t + u + w; n = len(t);"
                                    "last = t[len(t) - 1]");
    column w = random_values(PLAIT_I32, f.t.count, 3), z = zeros(PLAIT_I32, 2 * w.count);
    column u = random_between(PLAIT_I32, w.count, 1, 1000, 4);
    for (size_t row = 0; row < u.count; row++)
        set_value(z, 2 * row + row % 2, value_at(u, row));
    given_table(f.trial, "z", z);
    given_table(f.trial, "w", w);
    expect_whole(f.trial, "y", binary(ADD, binary(ADD, f.t, u), w));
    expect_whole(f.trial, "n", i64((int64_t)f.t.count));
    expect_whole(f.trial, "last", scalar(value_at(f.t, f.t.count - 1)));
    check(f.trial);
}

static void a_filtered_name_meets_arrays_of_its_new_length(void) {
    at_several_lengths(check_new_neighbours);
}

static void a_filtered_name_may_be_empty(void) {
    trial *t = trial_of("t = x |> filter(it > 0); y = t * index");
    given(t, "x", zeros(PLAIT_I32, 3000));
    expect_whole(t, "y", zeros(PLAIT_I64, 0));
    check_some_lengths(t);
}

static void check_division_by_the_peak(size_t rows) {
    column x = random_values(PLAIT_F32, rows, 5);
    trial *t = trial_of("m = x |> reduce(max); y = x / m");
    given(t, "x", x);
    expect_rows(t, "y", binary(DIVIDE, x, reduction_from(totals(PLAIT_MAX, x, all_rows))));
    t->passes = 2;
    check(t);
}

static void using_a_reduction_takes_a_second_pass(void) {
    at_several_lengths(check_division_by_the_peak);
}

static column mean_of(column x) {
    return binary(DIVIDE, reduction_from(totals(PLAIT_SUM, x, all_rows)), i64((int64_t)x.count));
}

static void check_standardising(size_t rows) {
    column x = random_values(PLAIT_F64, rows, 6), centred = binary(SUBTRACT, x, mean_of(x));
    column spread = unary(SQRT, mean_of(binary(MULTIPLY, centred, centred)));
    trial *t = trial_of("total = x |> reduce(sum); n = x |> count; centred = x - total / n;"
                        "squares = centred * centred |> reduce(sum);"
                        "spread = sqrt(squares / len(x)); centred / spread");
    given(t, "x", x);
    expect_whole(t, "spread", spread);
    expect_rows(t, "out", binary(DIVIDE, centred, spread));
    t->passes = 3;
    check(t);
}

static void each_dependent_reduction_adds_a_pass(void) {
    at_several_lengths(check_standardising);
}

static void check_gather_from_temporary(size_t rows) {
    column x = random_values(PLAIT_F32, rows, 7);
    column at = random_between(PLAIT_U32, 3001, 0, (int64_t)rows - 1, 8);
    trial *t = trial_of("t = x |> scan(sum); y = t[at]");
    given(t, "x", x);
    given_table(t, "at", at);
    expect_whole(t, "y", gather(scan_from(totals(PLAIT_SUM, x, all_rows)), at));
    t->passes = 2;
    check(t);
}

static void gathering_from_a_temporary_takes_a_second_pass(void) {
    at_several_lengths(check_gather_from_temporary);
}

static void a_reduction_can_size_a_range_and_a_repeat(void) {
    column x = random_between(PLAIT_I32, 3000, 0, 9, 9);
    column sum = reduction_from(totals(PLAIT_SUM, x, all_rows));
    trial *t = trial_of("n = x |> reduce(sum); m = x |> reduce(max);"
                        "y = range(n) |> repeat(m, it + 2)");
    given(t, "x", x);
    expect_whole(t, "y", binary(ADD, row_numbers(value_at(sum, 0).bits), i32(2 * 9)));
    t->passes = 2;
    check(t);
}

static void statements_may_have_different_lengths(void) {
    column a = random_values(PLAIT_I32, 5000, 10), b = random_values(PLAIT_I32, 1025, 11);
    trial *t = trial_of("p = a + 1; q = b |> scan(max); s = b |> reduce(xor)");
    given(t, "a", a);
    given_table(t, "b", b);
    expect_rows(t, "p", binary(ADD, a, i32(1)));
    expect_whole(t, "q", scan_from(totals(PLAIT_MAX, b, all_rows)));
    expect_whole(t, "s", reduction_from(totals(PLAIT_XOR, b, all_rows)));
    check_some_lengths(t);
}

static void a_name_means_its_latest_statement(void) {
    column x = random_values(PLAIT_I32, 5000, 12), next = binary(ADD, x, i32(1));
    trial *t = trial_of("before = x; x = x + 1; t = x * x; t = t * 0.5; y = t; y = y - x;");
    given(t, "x", x);
    column half_square = binary(MULTIPLY, binary(MULTIPLY, next, next), real_scalar(PLAIT_F64, .5));
    expect_rows(t, "before", x);
    expect_rows(t, "y", binary(SUBTRACT, half_square, next));
    t->passes = 1;
    check_some_lengths(t);
    expect_rows(t, "x", next)->reuses = &t->bindings[0];
    check_some_lengths(t);
}

static void an_output_is_read_back_in_its_own_type(void) {
    column a = random_values(PLAIT_F64, 5000, 13), b = random_values(PLAIT_I32, a.count, 14);
    column rounded = cast(PLAIT_F32, a);
    column wrapped = scan_from(totals_in(PLAIT_I32, PLAIT_SUM, b, all_rows));
    trial *t = trial_of("rounded = a; error = a - rounded; wrapped = b |> scan(sum);"
                        "half = wrapped / 2; wide = b |> scan(sum); wide_half = wide / 2");
    given(t, "a", a);
    given(t, "b", b);
    expect_rows(t, "rounded", rounded);
    expect_rows(t, "error", binary(SUBTRACT, a, rounded));
    expect_rows(t, "wrapped", wrapped);
    expect_rows(t, "half", cast(PLAIT_I64, binary(DIVIDE, wrapped, i32(2))));
    expect_rows(t, "wide_half", binary(DIVIDE, scan_from(totals(PLAIT_SUM, b, all_rows)), i32(2)));
    check_some_lengths(t);
}

static void users_names_hide_built_in_ones(void) {
    column x = random_values(PLAIT_I32, 100, 15);
    trial *t = trial_of("count = min + NAN; f32 = count * 2; __global__ = f32 - sum");
    given(t, "min", x);
    given(t, "NAN", i32(5));
    given(t, "sum", x);
    expect_rows(t, "__global__",
                binary(SUBTRACT, binary(MULTIPLY, binary(ADD, x, i32(5)), i32(2)), x));
    check(t);
}

static void arithmetic_on_scalars_is_no_pass(const test_device *device) {
    double y = 0;
    uint64_t before = plait_read_counter(device->context, PLAIT_PASSES);
    assert_ok(PLAIT_RUN(device->context, "y = k * 2 + 1", plait_in("k", PLAIT_SCALAR(1.25)),
                        plait_out("y", PLAIT_SPAN(&y, 1), NULL)));
    assert_true(y == 3.5);
    assert_int_equal(plait_read_counter(device->context, PLAIT_PASSES), before);
}

static const test_entry tests[] = {
    TEST(filters_on_one_condition_share_a_pass),
    TEST(a_filtered_temporary_fuses_into_reductions),
    TEST(a_filtered_name_renumbers_index),
    TEST(a_filtered_name_renumbers_the_combining_tree),
    TEST(a_filtered_name_meets_arrays_of_its_new_length),
    TEST(a_filtered_name_may_be_empty),
    TEST(using_a_reduction_takes_a_second_pass),
    TEST(each_dependent_reduction_adds_a_pass),
    TEST(gathering_from_a_temporary_takes_a_second_pass),
    TEST(a_reduction_can_size_a_range_and_a_repeat),
    TEST(statements_may_have_different_lengths),
    TEST(a_name_means_its_latest_statement),
    TEST(an_output_is_read_back_in_its_own_type),
    TEST(users_names_hide_built_in_ones),
    TEST_ON_EACH_DEVICE(arithmetic_on_scalars_is_no_pass),
};
const test_topic statements_topic = {tests, COUNT_OF(tests)};
