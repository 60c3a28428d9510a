/* Positions: search, argmin and argmax. */
#include <math.h>

#include "support/samples.h"

static trial *search_in(gpu_use use, column ascending, column wanted) {
    trial *t =
        sample_trial(use, wanted.count, "p = search(ascending, x); q = search_right(ascending, x)");
    with_input(t, "x", wanted);
    given_table(t, "ascending", ascending);
    t->input_layout.fence = FENCE_AFTER;
    return t;
}

static void arrays_of_every_length(void) {
    static const size_t long_lengths[] = {255, 256, 257, 4097, 70001};
    for (size_t i = 0; i < 35 + COUNT_OF(long_lengths); i++) {
        const size_t length = i < 35 ? i : long_lengths[i - 35];
        column ascending = in_order(random_between(PLAIT_I32, length, 0, (int64_t)length, i));
        check(search_in(ALL_GPU_RUNS, ascending,
                        random_between(PLAIT_I32, 301, -1, (int64_t)length + 1, 1)));
    }
    check_some_lengths(search_in(ALL_GPU_RUNS, in_order(random_values(PLAIT_I32, 1000, 2)),
                                 random_values(PLAIT_I32, some_rows(), 3)));
}

static void values_compare_as_operators_do_but_for_nan(void) {
    for (plait_type held = 0; held < PLAIT_TYPE_COUNT; held++)
        for (plait_type wanted = 0; wanted < PLAIT_TYPE_COUNT && is_type_tested(held); wanted++) {
            bool is_on_gpu = (held == wanted && (facts[held].is_float || held == PLAIT_U8)) ||
                             (held == PLAIT_U64 && wanted == PLAIT_I32);
            check(search_in(is_on_gpu ? FULL_GPU_RUNS : NO_GPU_RUNS,
                            in_order(random_runs(edge_values(held), 100, 1, held)),
                            edge_values(wanted)));
        }
}

static void search_is_an_expression_like_any_other(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = small |> filter(search(table, it + 1) > search(table, it)) |> count;"
                        "q = search(table, small / 2.0) |> scan(sum); r = search(table, 7)"},
        {NO_GPU_RUNS, "p = search(table, 5000000000) + search(table, -0.5) + search(table, NAN)"},
        {NO_GPU_RUNS, "p = search(table, small) |> histogram(len(table) + 1)"},
        {NO_GPU_RUNS, "_t = edges |> sort; p = search(_t, edges)"},
        {NO_GPU_RUNS, "_t = table |> unique; p = search(_t, small); q = search(_t, 0)"},
        {NO_GPU_RUNS, "_t = times |> scan(sum); p = range(100) |> map(search(_t, it + 1))"},
        {NO_GPU_RUNS, "p = small |> repeat(3, search(table, it) - 50)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static const char extremes[] = "p = x |> argmin; q = x |> argmax; r = x |> filter(kept) |> argmin";

static trial *extremes_of(gpu_use use, column x) {
    trial *t = sample_trial(use, x.count, extremes);
    with_input(t, "x", x);
    return t;
}

static void extremes_at_every_length(void) {
    column x = values_to_combine(PLAIT_MIN, PLAIT_F32, chunked_rows(), 4);
    check_every_length(extremes_of(ALL_GPU_RUNS, x));
}

/* Each is planted in ever lower rows, so that the first is never the only one. */
static void the_first_extreme_or_nan_wins(void) {
    static const float planted[] = {INFINITY, -INFINITY, NAN};
    column x = random_values(PLAIT_F32, is_quick() ? sample_rows() : some_rows(), 5);
    trial *t = extremes_of(ALL_GPU_RUNS, x);
    for (size_t i = 0; i < COUNT_OF(planted); i++)
        for (size_t row = x.count - 1 - i; row > 0; row /= 40) {
            set_value(x, row, from_real(PLAIT_F32, planted[i]));
            check(t);
        }
}

static void extremes_of_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        bool is_on_gpu = type == PLAIT_I8 || type == PLAIT_U64 || type == PLAIT_F64;
        const gpu_use use = is_on_gpu ? FULL_GPU_RUNS : NO_GPU_RUNS;
        const column edges = edge_values(type);
        check(extremes_of(use, random_values(type, 2051, type)));
        check(extremes_of(use, random_runs(edges, 2051, 1, type)));
        check(extremes_of(use, random_runs(slice(edges, 0, 2), 2051, 1, type)));
        /* Every row holds the identity of min or of max. */
        for (plait_op op = PLAIT_MIN; op <= PLAIT_MAX; op++)
            check(extremes_of(use, cycled(scalar(identity_of(op, type)), 2051, 1)));
    }
}

static void an_extreme_gives_the_index_that_its_row_carries(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = digit |> sort(by = ints) |> argmax"},
        {NO_GPU_RUNS, "p = digit |> sort(by = index, descending) |> argmin"},
        {NO_GPU_RUNS, "p = digit |> reduce(sum, by = key) |> argmax"},
        {NO_GPU_RUNS, "p = digit |> expand(times) |> argmax"},
        {NO_GPU_RUNS, "p = floats |> scan(sum) |> argmin; q = gappy |> unique |> argmax"},
        {NO_GPU_RUNS, "_t = small |> filter(kept); p = _t |> argmin"},
        {NO_GPU_RUNS, "p = ints |> argmax |> map(len(ints) ? doubles[it] : 0); q = digit + p"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static const test_entry tests[] = {
    TEST(arrays_of_every_length),
    TEST(values_compare_as_operators_do_but_for_nan),
    TEST(search_is_an_expression_like_any_other),
    TEST(extremes_at_every_length),
    TEST(the_first_extreme_or_nan_wins),
    TEST(extremes_of_every_type),
    TEST(an_extreme_gives_the_index_that_its_row_carries),
};
const test_topic search_topic = {tests, COUNT_OF(tests)};
