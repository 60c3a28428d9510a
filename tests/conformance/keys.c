/* Runs of equal keys: the scans and reduce with `by`, and unique. */
#include "support/samples.h"

static const char unfiltered[] = "p = floats |> scan(sum, by = key);"
                                 "q = ints |> exscan(sum, by = key);"
                                 "r = key |> unique |> map(index)";
static const char reduced[] = "(p, q) = floats |> reduce(sum, by = key) |> map((it, index))";
static const char filtered[] = "p = floats |> filter(kept) |> exscan(sum, by = key);"
                               "q = key |> filter(kept) |> unique;"
                               "(r, s) = floats |> filter(kept) |> reduce(sum, by = key) |>"
                               "map((it, index))";

static column runs_up_to(size_t longest, size_t rows) {
    return random_runs(random_between(PLAIT_I32, 100, -2, 2, 1), rows, longest, longest);
}

static void check_runs_of_all_lengths(gpu_use use, const char *text) {
    static const size_t longest_runs[] = {3, 1000, 50000};
    trial *t = sample_trial(use, chunked_rows(), text);
    check_every_length(t);
    const size_t rows = t->rows;
    with_input(t, "key", cast(PLAIT_I32, row_numbers(rows)));
    check(t);
    with_input(t, "key", zeros(PLAIT_I32, rows));
    check(t);
    /* These end exactly where blocks, tiles and chunks do. */
    for (size_t length = 64; length <= 16384; length *= is_quick() ? 256 : 4) {
        with_input(t, "key", cycled(cast(PLAIT_I32, row_numbers(2)), rows, length));
        check(t);
    }
    for (size_t i = is_quick() ? 2 : 0; i < COUNT_OF(longest_runs); i++) {
        with_input(t, "key", runs_up_to(longest_runs[i], rows));
        check(t);
    }
}

static void scans_and_unique_over_runs_of_all_lengths(void) {
    check_runs_of_all_lengths(ALL_GPU_RUNS, unfiltered);
}

static void reduce_over_runs_of_all_lengths(void) {
    check_runs_of_all_lengths(FULL_GPU_RUNS, reduced);
}

static void runs_are_among_the_rows_that_a_filter_keeps(void) {
    static const unsigned percentages[] = {1, 99, 0};
    trial *t = sample_trial(ALL_GPU_RUNS, sample_rows(), filtered);
    check_some_lengths(t);
    for (size_t i = 0; i < COUNT_OF(percentages); i++) {
        with_input(t, "kept", random_flags(t->rows, percentages[i], 2));
        check(t);
    }
}

static void a_run_goes_on_past_long_dropped_stretches(void) {
    trial *t = sample_trial(ALL_GPU_RUNS, is_quick() ? chunked_rows() : 4 * some_rows(), filtered);
    const size_t rows = t->rows, kept_rows[] = {rows / 5, rows / 2, rows / 2 + 1, rows - 2};
    with_input(t, "kept", random_runs(random_flags(100, 30, 3), rows, rows / 4, 4));
    with_input(t, "key", cast(PLAIT_I32, runs_up_to(rows / 8, rows)));
    check(t);

    /* The dropped rows' keys differ from the run's. */
    column kept = zeros(PLAIT_BOOL, rows), key = cast(PLAIT_I32, row_numbers(rows));
    for (size_t i = 0; i < COUNT_OF(kept_rows); i++) {
        set_integer(kept, kept_rows[i], true);
        set_integer(key, kept_rows[i], 0);
    }
    with_input(t, "kept", kept);
    with_input(t, "key", key);
    check(t);
}

static void every_operator_restarts_on_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++)
        for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR && is_type_tested(type); op++) {
            if (combined_type(op, type) == NO_TYPE)
                continue;
            const char *text = with_word("p = x |> scan(@, by = key); q = x |> reduce(@, by = key);"
                                         "r = x |> filter(kept) |> exscan(@, by = key)",
                                         combiner_name(op));
            bool is_on_gpu = op == PLAIT_MIN && (type == PLAIT_I8 || type == PLAIT_F64);
            trial *t = sample_trial(is_on_gpu ? FULL_GPU_RUNS : NO_GPU_RUNS, 2051, text);
            with_input(t, "x", random_runs(edge_values(type), t->rows, 1, op));
            check(t);
        }
}

/* Among the edge values are both zeros, NaNs of both signs, and several true bytes. */
static void keys_of_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (!is_type_tested(type))
            continue;
        bool is_on_gpu = type == PLAIT_BOOL || type == PLAIT_F32 || type == PLAIT_U64;
        trial *t = sample_trial(is_on_gpu ? FULL_GPU_RUNS : NO_GPU_RUNS, sample_rows(),
                                "p = x |> unique; q = digit |> filter(kept) |> scan(sum, by = x)");
        with_input(t, "x", cycled(edge_values(type), t->rows, 3));
        check(t);
        with_input(t, "x", random_runs(edge_values(type), t->rows, 4, type));
        check(t);
    }
}

static void keys_may_be_tuples_and_expressions(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = ints |> scan(sum, by = (key, isnan(gappy) ? gappy : 0));"
                        "q = ints |> scan(max, by = index / 100);"
                        "r = floats |> scan(sum, by = it > 0)"},
        {NO_GPU_RUNS, "p = ints |> reduce(xor, by = ((key, flags), i64(digit / 5) << 32))"},
        {NO_GPU_RUNS, "(p, q) = (flags, gappy) |> unique"},
        {NO_GPU_RUNS, "p = ints |> unique(by = (key, table[slot] > 0))"},
        {NO_GPU_RUNS, "p = ints |> scan(sum, by = 0); q = ints |> reduce(sum, by = slots)"},
        {NO_GPU_RUNS, "p = ints |> unique(by = slots)"},
        {NO_GPU_RUNS, "_k = digit == 0 |> scan(sum); p = floats |> scan(sum, by = _k)"},
        {NO_GPU_RUNS, "p = ints |> filter(digit) |> reduce(sum, by = 9 / digit)"},
        {NO_GPU_RUNS, "_k = key |> filter(kept); _v = floats |> filter(kept);"
                      "p = _v |> reduce(sum, by = _k); q = _v |> scan(sum, by = _k)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void names_are_those_of_the_first_row(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "(p, q, r, s) = ints |> filter(kept) |> reduce(max, by = key) |>"
                        "map((it - ints, bytes, doubles, flags))"},
        {NO_GPU_RUNS, "(p, q) = key |> unique |> map((doubles, index))"},
        {NO_GPU_RUNS, "_t = ints |> scan(sum); p = ints |> reduce(sum, by = key) |> map(_t - it)"},
        {NO_GPU_RUNS, "p = ints |> reduce(sum, by = key) |> map(table[slot] + len(ints))"},
        {NO_GPU_RUNS, "_t = ints |> reduce(sum, by = key); p = _t + index"},
        {NO_GPU_RUNS, "_t = key |> unique; p = _t + index"},
    };
    check_samples(samples, COUNT_OF(samples));
}

/* unique leaves the rows in their places, and reduce does not; a float sum can tell. */
static void stages_go_on_after_keys(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = floats |> unique(by = key) |> scan(sum);"
                        "q = floats |> reduce(sum, by = key) |> scan(sum)"},
        {NO_GPU_RUNS, "p = floats |> reduce(sum, by = key) |> filter(it > 0) |> reduce(sum)"},
        {NO_GPU_RUNS, "p = floats |> reduce(sum, by = key) |> reduce(sum, by = key > 0)"},
        {NO_GPU_RUNS, "p = ints |> reduce(sum, by = key) |> filter(kept) |> unique(by = key)"},
        {NO_GPU_RUNS, "p = key |> unique |> count; q = ints |> reduce(min, by = key) |> count"},
        {NO_GPU_RUNS, "p = floats |> unique(by = key) |> reduce(sum, by = key > 0)"},
        {NO_GPU_RUNS, "p = floats |> scan(sum, by = key) |> scan(sum, by = it > 0) |> scan(max)"},
        {NO_GPU_RUNS, "p = floats |> scan(sum, by = key) |> filter(kept) |> scan(sum, by = key)"},
        {NO_GPU_RUNS, "p = key |> unique |> filter(it) |> unique"},
        {NO_GPU_RUNS, "p = small |> reduce(sum, by = key) |> filter(it) |> map(1000 / it)"},
        {NO_GPU_RUNS, "values = key |> unique; lengths = key |> map(1) |> reduce(sum, by = key);"
                      "p = values * lengths"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static const test_entry tests[] = {
    TEST(scans_and_unique_over_runs_of_all_lengths),
    TEST(reduce_over_runs_of_all_lengths),
    TEST(runs_are_among_the_rows_that_a_filter_keeps),
    TEST(a_run_goes_on_past_long_dropped_stretches),
    TEST(every_operator_restarts_on_every_type),
    TEST(keys_of_every_type),
    TEST(keys_may_be_tuples_and_expressions),
    TEST(names_are_those_of_the_first_row),
    TEST(stages_go_on_after_keys),
};
const test_topic keys_topic = {tests, COUNT_OF(tests)};
