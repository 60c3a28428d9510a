/* The expand stage. */
#include "support/samples.h"

static const char with_index[] = "(p, q) = ints |> expand(counts) |> map((it, index))";

static trial *expansion_by(gpu_use use, column counts) {
    trial *t = sample_trial(use, counts.count, with_index);
    with_input(t, "counts", counts);
    return t;
}

static void small_counts_at_every_length(void) {
    check_every_length(
        expansion_by(ALL_GPU_RUNS, random_between(PLAIT_I32, sample_rows(), 0, 3, 1)));
}

static void counts_of_all_sizes(void) {
    const size_t rows = sample_rows(), long_rows[] = {0, rows / 2, rows - 1};
    column counts = zeros(PLAIT_I32, rows);
    trial *t = expansion_by(ALL_GPU_RUNS, counts);
    check(t);
    for (size_t i = 0; i < COUNT_OF(long_rows); i++) {
        set_integer(counts, long_rows[i], is_quick() ? 3000 : 40000);
        check(t);
    }
    check_length(t, 1);
    column choices = random_between(PLAIT_I32, 100, 0, 1, 2);
    check(expansion_by(ALL_GPU_RUNS, random_runs(choices, rows, rows, 3)));
    check(expansion_by(ALL_GPU_RUNS, random_between(PLAIT_I32, 100, 0, 500, 4)));
}

static void counts_of_every_integer_type(void) {
    check(expansion_by(NO_GPU_RUNS, cycled(edge_values(PLAIT_BOOL), 301, 1)));
    for (plait_type type = PLAIT_I8; type <= PLAIT_U64; type++)
        check(expansion_by(type == PLAIT_U8 || type == PLAIT_U64 ? FULL_GPU_RUNS : NO_GPU_RUNS,
                           random_between(type, 101, 0, type == PLAIT_I8 ? 127 : 255, type)));
}

static void counts_may_be_any_expression(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = small |> filter(it >= 0) |> expand(it / 16)"},
        {NO_GPU_RUNS, "p = doubles |> expand(2); q = bytes |> expand(0); r = flags |> expand(1)"},
        {NO_GPU_RUNS, "p = edges |> expand(slots - 101)"},
        {NO_GPU_RUNS, "p = shorts |> expand(index % 3); q = ints |> expand(it > 0)"},
        {NO_GPU_RUNS, "p = range(len(times)) |> expand(times)"},
        {NO_GPU_RUNS, "p = ints |> expand(table[slot] & 1)"},
        {NO_GPU_RUNS, "p = ints |> filter(digit > 9) |> expand(small)"},
        {NO_GPU_RUNS, "top = times |> reduce(max); p = ints |> expand(top)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void names_travel_with_their_rows(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "(p, q, r) = ints |> filter(kept) |> expand(times) |>"
                        "map((doubles, flags, times + index))"},
        {NO_GPU_RUNS, "p = ints |> expand(times) |> expand(digit / 5) |> map(index + shorts)"},
        {NO_GPU_RUNS, "_t = ints |> expand(times); p = _t + index"},
        {NO_GPU_RUNS, "_start = times |> exscan(sum); p = ints |> expand(times) |> map(_start)"},
        {NO_GPU_RUNS, "p = ints |> expand(times); q = floats |> expand(times); r = p + q"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void stages_go_on_after_an_expansion(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = times |> expand(it) |> map(1) |> exscan(sum, by = index);"
                        "q = floats |> expand(times) |> filter(kept) |> scan(sum)"},
        {NO_GPU_RUNS, "p = floats |> filter(kept) |> expand(times) |> reduce(sum)"},
        {NO_GPU_RUNS, "p = ints |> expand(times) |> count"},
        {NO_GPU_RUNS, "p = ints |> expand(times) |> map(it / times)"},
        {NO_GPU_RUNS, "p = small |> expand(times) |> sort |> map(index)"},
        {NO_GPU_RUNS, "p = slot |> expand(times) |> histogram(slots)"},
        {NO_GPU_RUNS, "p = key |> map(1) |> reduce(sum, by = key) |> expand(it) |> map(key)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static const test_entry tests[] = {
    TEST(small_counts_at_every_length), TEST(counts_of_all_sizes),
    TEST(counts_of_every_integer_type), TEST(counts_may_be_any_expression),
    TEST(names_travel_with_their_rows), TEST(stages_go_on_after_an_expansion),
};
const test_topic expand_topic = {tests, COUNT_OF(tests)};
