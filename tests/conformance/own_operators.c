/* Operators in `left` and `right`. A product of odd integers never wraps to zero, so in these
 * programs every earlier row still counts. */
#include <math.h>

#include "support/samples.h"

static const char affine[] = "(left.0 * right.0, left.1 * right.0 + right.1), (1, 0)";
static const char forward_fill[] = "isnan(right) ? left : right, NAN";
static const char matrix_product[] =
    "((left.0.0 * right.0.0 + left.0.1 * right.1.0, left.0.0 * right.0.1 + left.0.1 * right.1.1),"
    " (left.1.0 * right.0.0 + left.1.1 * right.1.0, left.1.0 * right.0.1 + left.1.1 * right.1.1)),"
    "((1, 0), (0, 1))";

static void check_with_operator(gpu_use use, const char *text, const char *op) {
    check_samples(&(sample){use, with_word(text, op)}, 1);
}

static void float_affine_maps_at_every_length(void) {
    trial *t = sample_trial(ALL_GPU_RUNS, chunked_rows(),
                            with_word("p = (gains, floats) |> scan(@) |> map(it.1);"
                                      "(q, r) = (gains, floats) |> reduce(@)",
                                      affine));
    t->passes = 1;
    check_every_length(t);
}

static void integer_affine_maps_at_every_length(void) {
    check_every_length(sample_trial(FULL_GPU_RUNS, chunked_rows(),
                                    with_word("(p, q) = (longs | 1, longs) |> exscan(@)", affine)));
}

static void many_chunks_meet_in_order(void) {
    const char *text = "p = (gains, floats) |> filter(kept) |> scan(@) |> map(it.1)";
    trial *t = sample_trial(FULL_GPU_RUNS, many_rows(), with_word(text, affine));
    t->passes = 1;
    check(t);
}

static void forward_fill_crosses_long_gaps(void) {
    static const size_t longest_gaps[] = {3, 300, 100000};
    trial *t =
        sample_trial(FULL_GPU_RUNS, is_quick() ? chunked_rows() : some_rows(),
                     with_word("p = prices |> scan(@); q = prices |> reduce(@)", forward_fill));
    column values = random_values(PLAIT_F32, t->rows, 1);
    for (size_t i = 0; i < COUNT_OF(longest_gaps); i++) {
        column is_gap = random_runs(random_flags(100, 50, 2), t->rows, longest_gaps[i], 3);
        with_input(t, "prices", choice(is_gap, f32(NAN), values));
        check(t);
    }
}

/* Each matrix has a determinant of 1. */
static void matrices_multiply_in_order(void) {
    check_with_operator(FULL_GPU_RUNS,
                        "rows = ((words * words + 1, words), (words, u32(1)));"
                        "each = rows |> scan(@); (p, q) = each.0; (r, s) = each.1;"
                        "all = rows |> filter(kept) |> reduce(@); (t, u) = all.0",
                        matrix_product);
    check_with_operator(NO_GPU_RUNS,
                        "each = doubles / 8192 |> map(((1 - it * it / 2, it), (-it, 1.0))) |>"
                        "exscan(@); (p, q) = each.1",
                        matrix_product);
}

static void float_operators_follow_the_one_tree(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = floats |> scan(left + right, 0);"
                        "q = doubles |> filter(kept) |> exscan(left + right, 0);"
                        "r = gains |> reduce(left * right, 1);"
                        "s = abs(floats) |> scan(sqrt(left * left + right * right), 0)"},
        /* Count, mean and squared deviations. */
        {FULL_GPU_RUNS,
         "(n, mean, spread) = (1.0, doubles, 0.0) |> reduce(left.0 == 0 ? right : right.0 == 0 ? "
         "left : (left.0 + right.0, left.1 + (right.1 - left.1) * right.0 / (left.0 + right.0),"
         "left.2 + right.2 + (right.1 - left.1) * (right.1 - left.1) * left.0 * right.0 /"
         "(left.0 + right.0)), (0, 0, 0))"},
        {NO_GPU_RUNS,
         "p = edges |> filter(!isnan(it)) |> scan(right > left ? right : left, -INFINITY)"},
        {NO_GPU_RUNS, "p = gappy |> scan(isnan(left) ? right : left, NAN)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void every_type_is_combined_in_its_own_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (!is_type_tested(type))
            continue;
        const char *text = with_word("p = x |> scan(right ? right : left, @(0));"
                                     "q = x |> exscan(@(left + right), @(0));"
                                     "r = x |> filter(kept) |> reduce(@(left + right), @(0))",
                                     facts[type].name);
        bool is_narrow_sample = type == PLAIT_BOOL || type == PLAIT_I8;
        trial *t =
            sample_trial(is_narrow_sample ? FULL_GPU_RUNS : NO_GPU_RUNS, sample_rows(), text);
        column x = random_values(type, t->rows, type);
        with_input(t, "x",
                   cast(type, choice(random_flags(t->rows, 10, 4), x, zeros(type, t->rows))));
        check_some_lengths(t);
    }
}

static void bool_and_narrow_parts_keep_their_types(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "(p, q, r) = (digit == 0, bytes, shorts) |> scan((left.0 || right.0,"
                        "u8(right.0 ? right.1 : left.1 + right.1), i16(left.2 ^ right.2)),"
                        "(false, 0, 0))"},
        {NO_GPU_RUNS,
         "p = flags |> scan(left != right, false); q = flags |> exscan(left ^ right, 0)"},
        {NO_GPU_RUNS, "p = bytes |> exscan(right < left ? right : left, 255)"},
        {NO_GPU_RUNS, "p = shorts |> exscan(max(left, right), -32768)"},
        {NO_GPU_RUNS, "p = bytes & 1 |> map(u8(it)) |> scan(u8(min(left + right, 255)), 0)"},
        {NO_GPU_RUNS,
         "(p, q) = (shorts, index) |> scan(right.0 > left.0 ? right : left, (-32768, -1))"},
        {NO_GPU_RUNS, "p = words |> exscan(left & right, 0xffffffff)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void operators_read_scalars_and_tables(void) {
    static const sample samples[] = {
        /* 103 is a prime. */
        {FULL_GPU_RUNS, "p = slot + 1 |> scan(left * right % slots, 1);"
                        "q = slot |> filter(kept) |> exscan(left < 0 ? right : right < 0 ? left :"
                        "table[right] > table[left] ? right : left, -1);"
                        "r = small |> scan(right == slots - 100 ? left : right, slots - 100)"},
        {NO_GPU_RUNS, "p = slot |> scan((left + right) % i32(len(table)), 0)"},
        {NO_GPU_RUNS, "p = slot |> reduce((left + right) % (table[0] + 150), table[0] - table[0])"},
        {NO_GPU_RUNS, "low = ints |> reduce(min); p = ints |> exscan(max(left, right), low)"},
        {NO_GPU_RUNS,
         "n = slot |> count; p = i64(slot) % (n + 1) |> scan((left + right) % (n + 1), 0)"},
        {NO_GPU_RUNS,
         "_t = -ints; p = range(len(ints)) |> scan(left < 0 ? right : right < 0 ? left :"
         "_t[right] < _t[left] ? right : left, -1)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void an_identity_may_be_bound(void) {
    trial *t =
        sample_trial(FULL_GPU_RUNS, sample_rows(),
                     "p = i64(digit) |> exscan(right == missing ? left : right, missing);"
                     "q = i64(digit) |> filter(it > 9) |> reduce(max(left, right), missing)");
    binding *missing = with_input(t, "missing", i64(0));
    for (int64_t digit = 0; digit < 10; digit += 7) {
        missing->value = PLAIT_SCALAR(digit);
        check_some_lengths(t);
    }
    missing->value = plait_integer(3);
    t->spares_gpu = true;
    check(t);
}

static void keys_restart_an_operator(void) {
    check_with_operator(FULL_GPU_RUNS,
                        "p = (gains, floats) |> scan(@, by = key) |> map(it.1);"
                        "(q, r) = (ints | 1, ints) |> filter(kept) |> exscan(@, by = key)",
                        affine);
    check_with_operator(FULL_GPU_RUNS,
                        "(p, q) = (gains, floats) |> filter(kept) |> reduce(@, by = key)", affine);
    check_with_operator(NO_GPU_RUNS, "p = gappy |> scan(@, by = (key, flags))", forward_fill);
}

static void other_stages_share_the_pass(void) {
    const char *text = "p = ints |> scan(xor) |> map((it | 1, ints)) |> scan(@) |> filter(it.1 & 2)"
                       "|> exscan(@) |> map(it.1 + index) |> scan(sum);"
                       "q = (ints | 1, ints) |> scan(@) |> map(it.1) |> reduce(max)";
    trial *t = sample_trial(FULL_GPU_RUNS, chunked_rows(), with_word(text, affine));
    t->passes = 1;
    check_some_lengths(t);
}

static const test_entry tests[] = {
    TEST(float_affine_maps_at_every_length),
    TEST(integer_affine_maps_at_every_length),
    TEST(many_chunks_meet_in_order),
    TEST(forward_fill_crosses_long_gaps),
    TEST(matrices_multiply_in_order),
    TEST(float_operators_follow_the_one_tree),
    TEST(every_type_is_combined_in_its_own_type),
    TEST(bool_and_narrow_parts_keep_their_types),
    TEST(operators_read_scalars_and_tables),
    TEST(an_identity_may_be_bound),
    TEST(keys_restart_an_operator),
    TEST(other_stages_share_the_pass),
};
const test_topic own_operators_topic = {tests, COUNT_OF(tests)};
