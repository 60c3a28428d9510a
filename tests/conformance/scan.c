/* scan, exscan and reduce. */
#include <math.h>

#include "support/workloads.h"

static const char *const stages[] = {"scan", "exscan", "reduce"};

static void check_sums_at_every_length(plait_type type) {
    column x = random_values(type, many_rows(), 1);
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        check_every_length(combining_trial(stages[i], PLAIT_SUM, x));
}

static void i32_sums_at_every_length(void) {
    check_sums_at_every_length(PLAIT_I32);
}

static void f32_sums_at_every_length(void) {
    check_sums_at_every_length(PLAIT_F32);
}

static void f64_sums_at_every_length(void) {
    check_sums_at_every_length(PLAIT_F64);
}

static void expect_every_stage(trial *t, const char *name, plait_op op, column running) {
    const char *word = combiner_name(op);
    expect_rows(t, add_statement(t, text_of("%s |> scan(%s)", name, word)), scan_from(running));
    expect_rows(t, add_statement(t, text_of("%s |> exscan(%s)", name, word)), exscan_from(running));
    expect_total(t, add_statement(t, text_of("%s |> reduce(%s)", name, word)), running);
}

static void widened_sums_at_every_length(void) {
    column x = random_values(PLAIT_I32, many_rows(), 2);
    trial *t = trial_of("");
    given(t, "x", x);
    expect_every_stage(t, "x", PLAIT_SUM, totals(PLAIT_SUM, x, all_rows));
    check_every_length(t);
}

/* Ties the oracle's shortcut to the tree as the specification spells it out. */
static void seven_rows_sum_as_specified(void) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        column values = random_values(PLAIT_F32, 7, seed);
        const float *x = address_of(values, 0);
        float sum = ((0 + ((x[0] + x[1]) + (x[2] + x[3]))) + (x[4] + x[5])) + x[6];
        trial *t = combining_trial("reduce", PLAIT_SUM, values);
        assert_memory_equal(address_of(t->bindings[1].values, 7), &sum, sizeof sum);
        check(t);
    }
}

static void every_operator_on_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (!is_type_tested(type))
            continue;
        trial *t = trial_of("");
        for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR; op++) {
            if (combined_type(op, type) == NO_TYPE)
                continue;
            const char *name = text_of("for_%s", combiner_name(op));
            column x = values_to_combine(op, type, some_rows(), op);
            given(t, name, x);
            expect_every_stage(t, name, op, totals(op, x, all_rows));
        }
        check_types(t);
        check_some_lengths(t);
        release_test_memory();
    }
}

static void sums_and_products_wrap_in_their_own_type(void) {
    for (plait_type type = PLAIT_I8; type <= PLAIT_U32; type++) {
        if (!is_type_tested(type) || type == PLAIT_I64)
            continue;
        trial *t = trial_of("");
        column x = values_to_combine(PLAIT_PRODUCT, type, some_rows(), 3);
        given(t, "x", x);
        for (plait_op op = PLAIT_SUM; op <= PLAIT_PRODUCT; op++)
            expect_every_stage(t, "x", op, totals_in(type, op, x, all_rows));
        check_some_lengths(t);
    }
}

static void any_nonzero_bool_counts_once(void) {
    column x = random_values(PLAIT_U8, 3001, 4);
    x.type = PLAIT_BOOL;
    trial *t = trial_of("");
    given(t, "x", x);
    for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR; op++)
        expect_every_stage(t, "x", op, totals(op, x, all_rows));
    check(t);
}

static void check_float_operators(column x) {
    trial *t = trial_of("");
    given(t, "x", x);
    for (plait_op op = PLAIT_SUM; op <= PLAIT_MAX; op++)
        expect_every_stage(t, "x", op, totals(op, x, all_rows));
    check(t);
}

/* Ones of the given sign, and then zeros of both: any swap of operands picks the wrong zero. */
static column ones_then_zeros(plait_type type, size_t rows, double one, size_t first_zero) {
    column x = random_values(type, rows, first_zero);
    for (size_t row = 0; row < rows; row++) {
        double zero = copysign(0, value_at(x, row).real);
        set_value(x, row, from_real(type, row < first_zero ? one : zero));
    }
    return x;
}

static void the_earlier_of_equal_zeros_wins(void) {
    static const size_t first_zeros[] = {0, 1, 2, 5, 14, 31, 62, 63, 1022, 4095, 8190};
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64 && is_type_tested(type); type++)
        for (size_t i = 0; i < COUNT_OF(first_zeros); i += is_quick() ? 4 : 1) {
            size_t rows = i % 8 == 0 ? some_rows() : 2 * first_zeros[i] + 99;
            check_float_operators(ones_then_zeros(type, rows, 1, first_zeros[i]));
            check_float_operators(ones_then_zeros(type, rows, -1, first_zeros[i]));
            release_test_memory();
        }
}

static void special_floats_spread_from_their_row(void) {
    static const double specials[] = {NAN, INFINITY, -INFINITY};
    static const size_t rows[] = {0, 1, 15, 64, 1023, 8192, 9000};
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64 && is_type_tested(type); type++)
        for (size_t i = 0; i < COUNT_OF(rows); i++)
            for (size_t s = 0; s < (is_quick() ? 1 : COUNT_OF(specials)); s++) {
                column x = values_to_combine(PLAIT_PRODUCT, type, 9001, 5);
                set_value(x, rows[i], from_real(type, specials[s]));
                check_float_operators(x);
                release_test_memory();
            }
}

static void negative_zeros_and_denormals_combine_exactly(void) {
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64 && is_type_tested(type); type++) {
        check_float_operators(unary(NEGATE, zeros(type, 4096)));
        column denormals =
            random_between(type == PLAIT_F32 ? PLAIT_U32 : PLAIT_U64, 2049, 0, 1000, 6);
        denormals.type = type;
        check_float_operators(denormals);
    }
}

static void a_scalar_is_one_row(void) {
    trial *t = trial_of("a = k |> scan(sum); b = k |> exscan(max); c = k |> reduce(product);"
                        "d = k |> count; e = k |> filter(it > 0); f = k |> filter(it < 0);"
                        "g = k |> filter(it < 0) |> count");
    column k = f32(2.5F);
    given(t, "k", k);
    expect_whole(t, "a", k);
    expect_whole(t, "b", f32(-INFINITY));
    expect_whole(t, "c", k);
    expect_whole(t, "d", i64(1));
    expect_whole(t, "e", k);
    expect_whole(t, "f", zeros(PLAIT_F32, 0));
    expect_whole(t, "g", i64(0));
    check_types(t);
    check(t);
}

static const test_entry tests[] = {
    TEST(i32_sums_at_every_length),
    TEST(f32_sums_at_every_length),
    TEST(f64_sums_at_every_length),
    TEST(widened_sums_at_every_length),
    TEST(seven_rows_sum_as_specified),
    TEST(every_operator_on_every_type),
    TEST(sums_and_products_wrap_in_their_own_type),
    TEST(any_nonzero_bool_counts_once),
    TEST(the_earlier_of_equal_zeros_wins),
    TEST(special_floats_spread_from_their_row),
    TEST(negative_zeros_and_denormals_combine_exactly),
    TEST(a_scalar_is_one_row),
};
const test_topic scan_topic = {tests, COUNT_OF(tests)};
