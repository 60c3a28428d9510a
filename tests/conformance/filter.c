/* filter and count. */
#include "support/workloads.h"

static const unsigned percentages[] = {50, 0, 1, 99, 100};

static void i32_compaction_at_every_length_and_density(void) {
    column values = random_values(PLAIT_I32, many_rows(), 1);
    for (size_t i = 0; i < COUNT_OF(percentages); i++)
        check_every_length(compaction_trial(values, random_flags(values.count, percentages[i], 2)));
}

static void compaction_of_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (!is_type_tested(type))
            continue;
        column values = random_values(type, some_rows(), 3);
        for (size_t i = 0; i < COUNT_OF(percentages); i++) {
            trial *t = compaction_trial(values, random_flags(values.count, percentages[i], 4));
            (i == 0 ? check_every_length : check_some_lengths)(t);
        }
        release_test_memory();
    }
}

static void map_filter_scan_at_every_length(void) {
    check_every_length(workload_trial(MAP_FILTER_SCAN_I32, many_rows()));
}

static void dropped_floats_keep_their_place_at_every_length(void) {
    check_every_length(workload_trial(FILTER_SCAN_F32, many_rows()));
}

static void filter_square_sum_at_every_length(void) {
    column x = random_values(PLAIT_F32, many_rows(), 5);
    column kept = binary(GREATER, x, f32(0));
    trial *t = trial_of("y = x |> filter(it > 0) |> map(it * it) |> reduce(sum)");
    given(t, "x", x);
    expect_total(t, "y", totals(PLAIT_SUM, binary(MULTIPLY, x, x), kept));
    check_every_length(t);
}

static void count_at_every_length(void) {
    column flag = random_flags(many_rows(), 30, 6);
    trial *t = trial_of("some = flag |> filter(it) |> count; all = flag |> count");
    given(t, "flag", flag);
    expect_total(t, "some", totals(PLAIT_SUM, flag, all_rows));
    expect_total(t, "all", row_numbers(flag.count + 1));
    check_every_length(t);
}

/* Whole vectors, tiles and chunks come out empty or full, next to ones that do not. */
static void long_runs_of_kept_and_dropped_rows(void) {
    static const size_t run_lengths[] = {1, 8, 64, 1000, 4096, 33000};
    column values = random_values(PLAIT_I32, some_rows(), 7);
    for (size_t i = 0; i < COUNT_OF(run_lengths); i++) {
        column kept = zeros(PLAIT_BOOL, values.count);
        for (size_t row = 0; row < kept.count; row++)
            kept.bytes[row] = row / run_lengths[i] % 2;
        check(compaction_trial(values, kept));
    }
}

/* Shuffle tables have an entry for each mask, and random flags visit the extreme ones rarely. */
static void every_pattern_of_sixteen_flags(void) {
    static const plait_type types[] = {PLAIT_U8, PLAIT_I16, PLAIT_I32, PLAIT_I64};
    column kept = zeros(PLAIT_BOOL, is_quick() ? 16 << 8 : 16 << 16);
    for (size_t row = 0; row < kept.count; row++)
        kept.bytes[row] = (row / 16 >> row % 16) & 1;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (is_type_tested(types[i]))
            check(compaction_trial(random_values(types[i], kept.count, 8), kept));
}

static void a_condition_of_any_type_holds_unless_zero(void) {
    const size_t rows = 2500;
    trial *t = trial_of("");
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        column condition = cycled(edge_values(type), rows, 1);
        const char *name = text_of("c_%s", facts[type].name);
        given(t, name, condition);
        expect_kept(t, add_statement(t, text_of("%s |> filter(it) |> map(index)", name)),
                    row_numbers(rows), condition);
    }
    check(t);
}

/* A comparison may be merged with the compaction after it, so each needs trying there. */
static void every_comparison_as_a_condition(void) {
    static const char *const symbols[] = {"==", "!=", "<", "<=", ">", ">="};
    for (plait_type type = PLAIT_I8; type < PLAIT_TYPE_COUNT; type++) {
        column edges = edge_values(type);
        column x = gather(edges, random_between(PLAIT_I64, 1100, 0, (int64_t)edges.count - 1, 9));
        for (size_t i = 0; is_type_tested(type) && i < COUNT_OF(symbols); i++)
            for (size_t edge = 0; edge < edges.count; edge += is_quick() ? 17 : 1) {
                column k = scalar(value_at(edges, edge));
                trial *t = trial_of(text_of("y = x |> filter(it %s k)", symbols[i]));
                given(t, "x", x);
                given(t, "k", k);
                expect_kept(t, "y", x, binary(EQUAL + i, x, k));
                t->spares_gpu = true;
                check(t);
            }
        release_test_memory();
    }
}

static void a_scalar_condition_keeps_all_or_nothing(void) {
    column x = random_values(PLAIT_I16, 5000, 10);
    for (int keep = 0; keep <= 1; keep++) {
        trial *t = trial_of("y = x |> filter(keep)");
        given(t, "x", x);
        given(t, "keep", integer_scalar(PLAIT_BOOL, keep));
        expect_kept(t, "y", x, integer_scalar(PLAIT_BOOL, keep));
        check_some_lengths(t);
    }
}

static const test_entry tests[] = {
    TEST(i32_compaction_at_every_length_and_density),
    TEST(compaction_of_every_type),
    TEST(map_filter_scan_at_every_length),
    TEST(dropped_floats_keep_their_place_at_every_length),
    TEST(filter_square_sum_at_every_length),
    TEST(count_at_every_length),
    TEST(long_runs_of_kept_and_dropped_rows),
    TEST(every_pattern_of_sixteen_flags),
    TEST(a_condition_of_any_type_holds_unless_zero),
    TEST(every_comparison_as_a_condition),
    TEST(a_scalar_condition_keeps_all_or_nothing),
};
const test_topic filter_topic = {tests, COUNT_OF(tests)};
