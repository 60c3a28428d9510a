/* The sort stage. The algorithms behind it have internal tests of their own. */
#include "support/samples.h"

static void keys_alone_at_every_length(void) {
    trial *t = sample_trial(ALL_GPU_RUNS, chunked_rows(), "p = words |> sort");
    check_every_length(t);
}

static void equal_keys_keep_their_order(void) {
    static const char text[] =
        "p = ints |> sort(by = words); q = words |> sort(descending) |> map(index)";
    trial *t = sample_trial(FULL_GPU_RUNS, sample_rows(), text);
    const column rising = cast(PLAIT_U32, binary(DIVIDE, row_numbers(t->rows), i32(3)));
    const column keys[] = {rising, unary(COMPLEMENT, rising), zeros(PLAIT_U32, t->rows),
                           random_runs(random_values(PLAIT_U32, 5, 1), t->rows, 1, 2)};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        with_input(t, "words", keys[i]);
        check(t);
    }
    check_some_lengths(t);
}

static void every_type_in_both_directions(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (!is_type_tested(type))
            continue;
        bool is_on_gpu = type == PLAIT_BOOL || type == PLAIT_I16 || facts[type].is_float;
        trial *t =
            sample_trial(is_on_gpu ? FULL_GPU_RUNS : NO_GPU_RUNS, 3001,
                         "p = x |> sort; (q, r) = x |> sort(descending) |> map((it, index))");
        with_input(t, "x", random_values(type, t->rows, type));
        check(t);
        with_input(t, "x", random_runs(edge_values(type), t->rows, 1, type));
        check_some_lengths(t);
    }
}

static void values_of_every_type_follow_their_keys(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        trial *t = sample_trial(NO_GPU_RUNS, 1001, "p = x |> sort(by = small)");
        with_input(t, "x", random_runs(edge_values(type), t->rows, 1, type));
        check(t);
    }
}

static void tuple_keys_compare_part_by_part(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "(p, q) = (key, edges) |> sort(descending)"},
        {NO_GPU_RUNS, "(p, q, r) = (edges, key) |> sort |> map((it.0, it.1, index))"},
        {NO_GPU_RUNS, "p = ints |> sort(by = (flags, i8(key), u16(digit)))"},
        {NO_GPU_RUNS, "p = ints |> sort(by = (i8(small), flags), descending)"},
        {NO_GPU_RUNS, "p = ints |> sort(by = (i64(key) << 40, (f64(edges), flags), -digit))"},
        {NO_GPU_RUNS, "p = ints |> sort(by = (gappy, u64(key), small), descending)"},
        {NO_GPU_RUNS, "p = ints |> sort(by = (slots, key, key))"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void keys_may_be_expressions(void) {
    static const sample samples[] = {
        {NO_GPU_RUNS, "p = small |> sort(by = abs(it)); q = small |> sort(by = it > 0)"},
        {NO_GPU_RUNS, "p = ints |> sort(by = index, descending); q = ints |> sort(by = slots)"},
        {NO_GPU_RUNS, "p = slot |> sort(by = table[it])"},
        {NO_GPU_RUNS, "p = -edges |> sort; q = bytes + 1 |> sort; r = i8(ints) |> sort"},
        {NO_GPU_RUNS, "p = ints |> filter(digit) |> sort(by = 100 / digit)"},
        {NO_GPU_RUNS, "p = range(len(ints)) |> sort(by = ints[it])"},
        {NO_GPU_RUNS, "p = floats |> scan(sum) |> sort"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void names_travel_with_their_rows(void) {
    static const sample samples[] = {
        {ALL_GPU_RUNS, "(p, q, r, s) = words |> filter(kept) |> sort |>"
                       "map((it, index, doubles, bytes))"},
        {NO_GPU_RUNS, "(p, q) = ints |> sort(by = small) |> map((small, flags))"},
        {NO_GPU_RUNS, "p = small |> sort |> map(small - it + table[slot] + len(small) + slots)"},
        {NO_GPU_RUNS, "_t = floats |> scan(sum); p = small |> sort |> map(_t)"},
        {NO_GPU_RUNS, "p = ints |> sort(by = small) |> sort(by = digit) |> map(index + shorts)"},
        {NO_GPU_RUNS, "p = ints |> sort(by = small); q = bytes |> sort(by = small);"
                      "r = small |> sort; s = ints |> sort(by = small, descending)"},
        {NO_GPU_RUNS, "order = small |> sort |> map(index); p = doubles[order]"},
        {NO_GPU_RUNS, "_t = ints |> sort; p = _t + index - ints"},
        {NO_GPU_RUNS, "_t = ints |> filter(kept); p = _t |> sort |> map(index)"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void stages_go_on_after_a_sort(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS,
         "(p, q) = floats |> sort(by = words % 50) |> reduce(sum, by = words % 50) |>"
         "map((words % 50, it))"},
        {NO_GPU_RUNS, "p = floats |> filter(kept) |> sort |> scan(sum)"},
        {NO_GPU_RUNS, "p = floats |> sort |> filter(kept) |> exscan(sum)"},
        {NO_GPU_RUNS, "p = floats |> sort |> reduce(sum); q = floats |> sort |> count"},
        {NO_GPU_RUNS, "p = edges |> sort |> unique; q = small |> sort |> unique |> map(index)"},
        {NO_GPU_RUNS, "p = ints |> sort(descending) |> filter(index < 10)"},
        {NO_GPU_RUNS, "p = ints |> filter(digit > 9) |> sort |> map(index)"},
        {NO_GPU_RUNS, "p = ints |> sort |> map(1)"},
        {NO_GPU_RUNS, "_t = floats |> sort; median = len(_t) ? _t[len(_t) / 2] : 0"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static const test_entry tests[] = {
    TEST(keys_alone_at_every_length),      TEST(equal_keys_keep_their_order),
    TEST(every_type_in_both_directions),   TEST(values_of_every_type_follow_their_keys),
    TEST(tuple_keys_compare_part_by_part), TEST(keys_may_be_expressions),
    TEST(names_travel_with_their_rows),    TEST(stages_go_on_after_a_sort),
};
const test_topic sort_topic = {tests, COUNT_OF(tests)};
