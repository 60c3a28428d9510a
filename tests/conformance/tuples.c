/* Tuples: their parts, their names, and built-in operators on them. */
#include "support/samples.h"

static void parts_are_picked_and_named(void) {
    static const sample samples[] = {
        {ALL_GPU_RUNS, "(p, q) = (ints, floats) |> map((it.1, it.0));"
                       "r = (ints, (bytes, (flags, doubles))) |> map(it.1.1.1 + it.1.0);"
                       "(s, t) = flags ? (ints, floats) : (0, 0.5);"
                       "(u, v) = (longs, (shorts, flags)) |> filter(it.1.1) |> map(it.1)"},
        {NO_GPU_RUNS, "pair = (ints, shorts); p = pair.0 ^ pair.1; (q, r) = pair"},
        {NO_GPU_RUNS, "(p, q) = (ints, floats); (p, q) = (q, p)"},
        {NO_GPU_RUNS, "(_p, q) = (ints, floats); (r, pair) = (_p, (bytes, q)); s = pair.0"},
        {NO_GPU_RUNS, "p = (ints, floats).1; q = ((ints)); r = ((ints, 1), 2).0.0"},
        {NO_GPU_RUNS, "(p, q, r) = (ints, 7, slots); (s, t) = (slots, 0.5)"},
        {NO_GPU_RUNS, "nest = flags ? ((ints, kept), floats) : ((digit, true), doubles);"
                      "(p, q) = nest.0; r = nest.1"},
        {NO_GPU_RUNS, "(p, q) = digit ? (ints / digit, table[digit - 1]) : (0, 0)"},
        {NO_GPU_RUNS, "pair = (ints, bytes) |> filter(kept); (p, q) = pair |> map((index, it.1))"},
        {NO_GPU_RUNS, "(p, q) = (longs, longs + 1) |> repeat(9, (it.1, it.0 + it.1))"},
        {NO_GPU_RUNS, "(p, q) = (small, digit) |> repeat(3, (it.0 * 0.5, it.1 + 1))"},
        {NO_GPU_RUNS, "p = (ints, floats) |> filter(it.0 > 0) |> count"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void built_in_operators_work_part_by_part(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "(p, q, r, s) = (floats, bytes, flags, doubles) |> scan(sum);"
                        "(t, u) = (floats, shorts) |> filter(kept) |> exscan(max);"
                        "(v, w) = (doubles, 1) |> filter(kept) |> reduce(sum)"},
        {NO_GPU_RUNS, "(p, q) = (gains, longs | 1) |> scan(product)"},
        {NO_GPU_RUNS, "(p, q, r) = (edges, bytes, flags) |> exscan(min)"},
        {NO_GPU_RUNS, "nest = (words, (flags, shorts)) |> scan(xor); p = nest.0; (q, r) = nest.1"},
        {NO_GPU_RUNS, "(p, q) = (ints, ints) |> reduce(and); (r, s) = (bytes, flags) |> scan(or)"},
        {NO_GPU_RUNS, "all = (doubles, 1) |> reduce(sum); p = doubles - all.0 / all.1"},
    };
    check_samples(samples, COUNT_OF(samples));
}

static void tuples_pass_through_every_stage(void) {
    static const char *const stages[] = {
        "sort",
        "sort(by = digit, descending)",
        "unique",
        "unique(by = key)",
        "scan(max, by = key)",
        "exscan(sum, by = key)",
        "reduce(min, by = key)",
        "expand(times)",
        "scatter(slot, slots)",
        "scatter(slot, slots, sum)",
        "scatter(slot, slots, max)",
    };
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        const char *text = with_word("nest = (flags, (u8(key), doubles), shorts) |> @;"
                                     "p = nest.0; (q, r) = nest.1; s = nest.2",
                                     stages[i]);
        check_samples(&(sample){NO_GPU_RUNS, text}, 1);
    }
}

static void a_tuple_holds_sixteen_values(void) {
    const char *parts = "flags", *names = "p0";
    for (int i = 1; i < 16; i++) {
        parts = text_of("%s, %s(ints >> %d)", parts, facts[i % PLAIT_TYPE_COUNT].name, i);
        names = text_of("%s, p%d", names, i);
    }
    static const char *const stages[] = {"scan(sum, by = key)", "sort(by = digit)",
                                         "scan(right.0 ? right : left, @)"};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        /* With its flag off, a row is the identity. */
        const char *nothing = "(false, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, false, 0, 0, 0, 0)";
        const char *text = text_of("(%s) = (%s) |> filter(it.0) |> %s", names, parts,
                                   with_word(stages[i], nothing));
        check(sample_trial(i == 0 ? FULL_GPU_RUNS : NO_GPU_RUNS, sample_rows(), text));
    }
}

static void a_tuple_is_one_pass(void) {
    trial *t = sample_trial(NO_GPU_RUNS, sample_rows(),
                            "(p, q) = (ints, floats) |> filter(kept) |> scan(sum)");
    t->passes = 1;
    check(t);
}

static const test_entry tests[] = {
    TEST(parts_are_picked_and_named),
    TEST(built_in_operators_work_part_by_part),
    TEST(tuples_pass_through_every_stage),
    TEST(a_tuple_holds_sixteen_values),
    TEST(a_tuple_is_one_pass),
};
const test_topic tuples_topic = {tests, COUNT_OF(tests)};
