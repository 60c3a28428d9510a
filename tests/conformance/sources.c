/* Values that do not come from an input's own row: gathers, index, range, len and random. */
#include "support/trial.h"

static void gathers_from_every_type(void) {
    column at = random_between(PLAIT_I32, some_rows(), 0, 1008, 1);
    trial *t = trial_of("");
    given(t, "at", at);
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        const char *name = text_of("table_%s", facts[type].name);
        column table = cycled(edge_values(type), 1009, 1);
        given_table(t, name, table);
        expect_rows(t, add_statement(t, text_of("%s[at]", name)), gather(table, at));
    }
    check_types(t);
    check_some_lengths(t);
    /* A narrow element at the very end must not be fetched by a wider load. */
    t->input_layout.fence = FENCE_AFTER;
    check_length(t, 9001);
}

static void gathers_at_every_integer_type(void) {
    column table = random_values(PLAIT_F32, 70000, 2);
    trial *t = trial_of("");
    given_table(t, "table", table);
    for (plait_type type = PLAIT_I8; type <= PLAIT_U64; type++) {
        const char *name = text_of("at_%s", facts[type].name);
        int64_t last = largest_integer(type) < 69999 ? (int64_t)largest_integer(type) : 69999;
        column at = random_between(type, 4099, 0, last, type);
        given(t, name, at);
        expect_rows(t, add_statement(t, text_of("table[%s]", name)), gather(table, at));
    }
    check_some_lengths(t);
}

static void gathers_nest_and_follow_any_layout(void) {
    static const layout layouts[] = {{0},
                                     {.shift_bytes = 1},
                                     {.gap_bytes = 5},
                                     {.is_reversed = true},
                                     {.form = AS_SECTION, .shift_elements = 3}};
    column next = random_between(PLAIT_I64, 5003, 0, 5002, 3);
    column weight = random_values(PLAIT_F64, next.count, 4);
    trial *t = trial_of("y = weight[next[next]] + weight[7]");
    given(t, "next", next);
    given_table(t, "weight", weight);
    expect_rows(t, "y", binary(ADD, gather(weight, gather(next, next)), gather(weight, i64(7))));
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        t->input_layout = layouts[i];
        check(t);
    }
}

static void index_is_the_row_before_any_filter(void) {
    column x = random_flags(many_rows(), 50, 5), positions = row_numbers(x.count);
    trial *t = trial_of("all = x |> map(index); some = x |> filter(it) |> map(index)");
    given(t, "x", x);
    expect_rows(t, "all", positions);
    expect_kept(t, "some", positions, x);
    check_types(t);
    check_some_lengths(t);
}

static void range_gives_rows_without_an_input(void) {
    const size_t lengths[] = {0, 1, 65, 1024, 4097, some_rows()};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        column rows = row_numbers(lengths[i]), is_odd = binary(BIT_AND, rows, i32(1));
        trial *t = trial_of("all = range(n); odd = range(n) |> filter(it & 1) |> scan(sum);"
                            "total = range(n) * 0.1f |> reduce(sum)");
        given(t, "n", i64((int64_t)lengths[i]));
        expect_whole(t, "all", rows);
        expect_whole(t, "odd", kept_rows(scan_from(totals(PLAIT_SUM, rows, is_odd)), is_odd));
        expect_whole(
            t, "total",
            reduction_from(totals(PLAIT_SUM, binary(MULTIPLY, rows, f32(0.1F)), all_rows)));
        check_types(t);
        check(t);
    }
}

static void len_and_range_reach_neighbouring_rows(void) {
    const size_t lengths[] = {1, 2, 1025, some_rows()};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const size_t n = lengths[i];
        column x = random_values(PLAIT_I32, n, 6), rows = row_numbers(n);
        trial *t = trial_of("steps = range(len(x) - 1) |> map(x[it + 1] - x[it]);"
                            "backwards = x |> map(x[len(x) - 1 - index]);"
                            "beside = x + range(len(x)); n = len(other)");
        given(t, "x", x);
        given_table(t, "other", zeros(PLAIT_F64, n / 2));
        expect_whole(t, "steps", binary(SUBTRACT, slice(x, 1, n - 1), slice(x, 0, n - 1)));
        expect_rows(t, "backwards", gather(x, binary(SUBTRACT, i64((int64_t)n - 1), rows)));
        expect_rows(t, "beside", binary(ADD, x, rows));
        expect_whole(t, "n", i64((int64_t)n / 2));
        check_types(t);
        check(t);
    }
}

static void the_oracle_gives_split_mixs_published_first_output(void) {
    /* From state 0, SplitMix64 first gives mix(gamma). The seed -gamma makes the inner mix zero. */
    assert_int_equal(split_mix_bits(-(uint64_t)0x9e3779b97f4a7c15, 1), 0xe220a8397b1dcdaf);
}

static void random_is_split_mix(void) {
    static const int64_t seeds[] = {0, 1, -1, INT64_MIN};
    column a = random_values(PLAIT_I32, 4099, 7), b = random_values(PLAIT_U64, a.count, 8);
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        column seed = i64(seeds[i]);
        trial *t = trial_of("by_row = a |> map(random(seed, index)); by_value = random(a, b);"
                            "signed_position = random(42, a); one = random(seed, 3)");
        given(t, "a", a);
        given(t, "b", b);
        given(t, "seed", seed);
        expect_rows(t, "by_row", split_mix(seed, row_numbers(a.count)));
        expect_rows(t, "by_value", split_mix(a, b));
        expect_rows(t, "signed_position", split_mix(i32(42), a));
        expect_whole(t, "one", split_mix(seed, i32(3)));
        check_types(t);
        check_some_lengths(t);
    }
}

static const test_entry tests[] = {
    TEST(gathers_from_every_type),
    TEST(gathers_at_every_integer_type),
    TEST(gathers_nest_and_follow_any_layout),
    TEST(index_is_the_row_before_any_filter),
    TEST(range_gives_rows_without_an_input),
    TEST(len_and_range_reach_neighbouring_rows),
    TEST(the_oracle_gives_split_mixs_published_first_output),
    TEST(random_is_split_mix),
};
const test_topic sources_topic = {tests, COUNT_OF(tests)};
