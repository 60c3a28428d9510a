/* scatter and histogram. */
#include "support/samples.h"

/* From every row in one slot to most slots empty. */
static void check_slot_counts(gpu_use use, const char *text) {
    static const int32_t slot_counts[] = {1, 256, 5000, 70001};
    trial *t = sample_trial(use, is_quick() ? sample_rows() : some_rows(), text);
    check_some_lengths(t);
    for (size_t i = 0; i < COUNT_OF(slot_counts) - is_quick(); i++) {
        with_input(t, "slots", i32(slot_counts[i]));
        with_input(t, "slot", random_between(PLAIT_I32, t->rows, 0, slot_counts[i] - 1, i));
        check(t);
    }
    with_input(t, "slots", i32(0));
    check_length(t, 0);
}

static void histograms_count_each_value(void) {
    check_slot_counts(ALL_GPU_RUNS, "p = slot |> histogram(slots)");
    check_every_length(sample_trial(ALL_GPU_RUNS, chunked_rows(), "p = slot |> histogram(slots)"));
}

static void the_last_row_stays(void) {
    check_slot_counts(ALL_GPU_RUNS, "p = ints |> scatter(slot, slots)");
}

static void a_float_sum_folds_from_left_to_right(void) {
    check_slot_counts(FULL_GPU_RUNS, "p = floats |> scatter(slot, slots, sum)");
}

static void an_own_operator_follows_the_tree(void) {
    check_slot_counts(FULL_GPU_RUNS, "p = floats |> scatter(slot, slots, left + right, 0)");
    static const sample samples[] = {
        {NO_GPU_RUNS, "(p, q) = (ints | 1, ints) |> filter(kept) |> scatter(slot, slots,"
                      "(left.0 * right.0, left.1 * right.0 + right.1), (1, 0))"},
        {NO_GPU_RUNS, "p = gappy |> scatter(slot, slots, isnan(left) ? right : left, NAN)"},
        {NO_GPU_RUNS, "p = bytes |> scatter(slot, slots, right < left ? right : left, 255)"},
        {NO_GPU_RUNS, "p = slot |> scatter(digit, 12, min(left, right), slots)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

/* Few rows to a slot, so that a NaN or a zero settles only some slots. */
static void every_operator_on_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (!is_type_tested(type))
            continue;
        const char *text = "last = x |> scatter(at, 700)";
        for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR && combined_type(op, type) != NO_TYPE; op++)
            text =
                with_word(text_of("%s; by_@ = x |> scatter(at, 700, @)", text), combiner_name(op));
        bool is_on_gpu = type == PLAIT_I8 || type == PLAIT_U32 || type == PLAIT_F64;
        trial *t = sample_trial(is_on_gpu ? FULL_GPU_RUNS : NO_GPU_RUNS, 2051, text);
        with_input(t, "x", random_runs(edge_values(type), t->rows, 1, type));
        with_input(t, "at", random_between(PLAIT_I32, t->rows, 0, 699, 1));
        check(t);
    }
}

static void of_equal_extremes_the_earlier_stays(void) {
    trial *t =
        sample_trial(FULL_GPU_RUNS, sample_rows(),
                     "p = x |> scatter(slot, slots, min); q = x |> scatter(slot, slots, max)");
    with_input(t, "x", random_runs(slice(edge_values(PLAIT_F32), 0, 2), t->rows, 1, 2));
    check(t);
}

static void positions_of_every_integer_type(void) {
    for (plait_type type = PLAIT_BOOL; type <= PLAIT_U64; type++) {
        const int64_t highest = facts[type].size > 1 ? 299 : (int64_t)largest_integer(type);
        bool is_on_gpu = type == PLAIT_U8 || type == PLAIT_I64;
        trial *t = sample_trial(is_on_gpu ? FULL_GPU_RUNS : NO_GPU_RUNS, 2051,
                                "p = at |> histogram(n); q = ints |> scatter(at, n, sum)");
        with_input(t, "at",
                   type == PLAIT_BOOL ? cycled(edge_values(type), t->rows, 1)
                                      : random_between(type, t->rows, 0, highest, type));
        with_input(t, "n", integer_scalar(type == PLAIT_U64 ? type : PLAIT_U16, highest + 1));
        check(t);
    }
}

static void rows_come_from_any_stage(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = small |> filter(it >= 0 && it < 20) |> histogram(20);"
                        "q = floats |> filter(small >= 0) |> scatter(small, 51, sum)"},
        {NO_GPU_RUNS, "p = ints |> filter(digit > 9) |> scatter(it, 5, max)"},
        {NO_GPU_RUNS, "p = ints |> filter(digit > 9) |> histogram(0)"},
        {NO_GPU_RUNS, "p = ints |> scatter(len(ints) - 1 - index, len(ints))"},
        {NO_GPU_RUNS, "p = ints |> scatter(it & 7, 8); q = ints |> scatter(3, 5, sum)"},
        {NO_GPU_RUNS, "p = slot |> map(index) |> scatter(slot, slots, min)"},
        {NO_GPU_RUNS, "p = slot |> map(1) |> scatter(slot, slots, sum)"},
        {NO_GPU_RUNS, "p = floats |> sort |> scatter(slot, slots, sum)"},
        {NO_GPU_RUNS, "p = key |> map(1) |> reduce(sum, by = key) |> histogram(1000)"},
        {NO_GPU_RUNS, "top = u8(slot) |> reduce(max); p = slot |> histogram(top + 1)"},
        {NO_GPU_RUNS, "order = ints |> sort |> map(index); rank = order |> map(index) |>"
                      "scatter(order, len(order))"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void afterwards_the_rows_are_slots(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = slot |> histogram(slots) |> exscan(sum) |> map(it + index)"},
        {NO_GPU_RUNS, "p = slot |> histogram(len(table)) |> map(it * table[index])"},
        {NO_GPU_RUNS, "p = slot |> histogram(slots) |> filter(it) |> map(index)"},
        {NO_GPU_RUNS, "p = slot |> histogram(slots) |> sort(descending) |> map(index)"},
        {NO_GPU_RUNS, "p = slot |> histogram(slots) |> argmax"},
        {NO_GPU_RUNS, "p = slot |> histogram(slots) |> expand(it) |> map(index)"},
        {NO_GPU_RUNS, "p = slot |> histogram(slots) |> map(it % 7) |> histogram(7)"},
        {NO_GPU_RUNS, "p = floats |> filter(kept) |> scatter(slot, slots, sum) |> reduce(sum)"},
        {NO_GPU_RUNS, "p = ints |> sort |> scatter(slot, slots) |> reduce(xor, by = index / 10)"},
        {NO_GPU_RUNS, "_sums = doubles |> scatter(slot, slots, sum); _n = slot |> histogram(slots);"
                      "means = _sums / _n; p = doubles - means[slot]"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static const test_entry tests[] = {
    TEST(histograms_count_each_value),          TEST(the_last_row_stays),
    TEST(a_float_sum_folds_from_left_to_right), TEST(an_own_operator_follows_the_tree),
    TEST(every_operator_on_every_type),         TEST(of_equal_extremes_the_earlier_stays),
    TEST(positions_of_every_integer_type),      TEST(rows_come_from_any_stage),
    TEST(afterwards_the_rows_are_slots),
};
const test_topic scatter_topic = {tests, COUNT_OF(tests)};
