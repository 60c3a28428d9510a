/* The faults of scatter, histogram, expand, argmin, keys and users' operators. */
#include "support/samples.h"

typedef struct poisoning {
    gpu_use gpu_use;
    const char *text, *input;
    int64_t poison;
} poisoning;

/* The oracle works on sound data, which tells the outputs' types; the poison comes after. */
static trial *sound_trial(gpu_use use, size_t rows, const char *text) {
    return worked_out(sample_trial(use, rows, text), rows);
}

static void check_poisonings(const poisoning *cases, size_t count) {
    for (const poisoning *c = cases; c < cases + count; c++) {
        trial *t = sound_trial(c->gpu_use, is_quick() ? 4099 : chunked_rows(), c->text);
        check_lowest_row(t, input_named(t, c->input)->values, c->poison);
        release_test_memory();
    }
}

static void positions_outside_the_slots(void) {
    static const poisoning cases[] = {
        {ALL_GPU_RUNS, "p = slot |> histogram(slots)", "slot", 103},
        {ALL_GPU_RUNS, "p = slot |> histogram(slots)", "slot", -1},
        {FULL_GPU_RUNS, "p = ints |> scatter(slot, slots)", "slot", INT32_MAX},
        {FULL_GPU_RUNS, "p = floats |> scatter(slot, slots, sum)", "slot", INT32_MIN},
        {NO_GPU_RUNS, "p = ints |> scatter(slot, slots, left ^ right, 0)", "slot", 103},
        {NO_GPU_RUNS, "p = times |> histogram(4)", "times", 255},
        {NO_GPU_RUNS, "p = times > 3 |> histogram(1)", "times", 4},
        {NO_GPU_RUNS, "p = i64(digit / 10) << 32 |> histogram(10)", "digit", 10},
        {NO_GPU_RUNS, "p = ints |> scatter(u64(digit), 10, max)", "digit", -1},
        {NO_GPU_RUNS, "p = slot |> filter(it > 50) |> histogram(slots)", "slot", 103},
        {NO_GPU_RUNS, "_unread = slot |> histogram(slots); p = slot", "slot", 103},
        {NO_GPU_RUNS, "p = slot |> histogram(slots) |> count", "slot", 103},
    };
    check_poisonings(cases, COUNT_OF(cases));
}

static void negative_counts_in_a_row(void) {
    static const poisoning cases[] = {
        {FULL_GPU_RUNS, "p = ints |> expand(digit / 4)", "digit", -4},
        {NO_GPU_RUNS, "p = ints |> expand(i8(times))", "times", 255},
        {NO_GPU_RUNS, "_s = digit |> reduce(sum); p = ints + _s |> expand(digit) |> count", "digit",
         INT32_MIN},
        {NO_GPU_RUNS, "p = ints |> filter(digit < 3) |> expand(digit) |> count", "digit",
         INT32_MIN},
    };
    check_poisonings(cases, COUNT_OF(cases));
}

static void faults_in_keys_and_parts(void) {
    static const poisoning cases[] = {
        {FULL_GPU_RUNS, "p = ints |> scan(sum, by = 100 / (digit + 1))", "digit", -1},
        {NO_GPU_RUNS, "p = ints |> reduce(sum, by = table[slot])", "slot", 100},
        {NO_GPU_RUNS, "p = ints |> unique(by = (key, table[slot]))", "slot", -1},
        {NO_GPU_RUNS, "p = ints |> sort(by = table[slot])", "slot", 100},
        {NO_GPU_RUNS, "p = table[slot] |> sort(by = ints) |> count", "slot", 100},
        {NO_GPU_RUNS, "p = (ints, table[slot]) |> map(it.0)", "slot", 100},
        {NO_GPU_RUNS, "p = search(table, table[slot])", "slot", 100},
    };
    check_poisonings(cases, COUNT_OF(cases));
}

/* The greatest of the values, each of which the operator looks up. */
static void a_fault_in_an_operator_is_in_the_first_row_that_needs_it(void) {
    static const struct {
        gpu_use gpu_use;
        const char *stage;
        size_t delay;
    } cases[] = {
        {FULL_GPU_RUNS, "scan(@)", 0},
        {FULL_GPU_RUNS, "exscan(@)", 1},
        {FULL_GPU_RUNS, "reduce(@)", NO_ROW},
        {NO_GPU_RUNS, "filter(index != 3) |> scan(@)", 0},
        {NO_GPU_RUNS, "scan(@, by = index / 10000)", 0},
    };
    const char *op = "max(left, right) + (table[left] + table[right]) * 0, 0";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t rows = is_quick() ? 4099 : chunked_rows();
        const size_t poisoned[] = {rows - 2, rows / 2, 4096, 4095, 1024, 65, 63, 1};
        trial *t = sound_trial(cases[i].gpu_use, rows,
                               text_of("p = slot |> %s", with_word(cases[i].stage, op)));
        for (size_t j = is_quick() ? 1 : 0; j < COUNT_OF(poisoned); j += is_quick() ? 3 : 1) {
            set_integer(input_named(t, "slot")->values, poisoned[j], 100);
            expect_fault(t, cases[i].delay == NO_ROW ? NO_ROW : poisoned[j] + cases[i].delay);
            check(t);
        }
    }
}

static void an_operator_does_not_fault_on_what_no_result_needs(void) {
    static const sample samples[] = {
        /* A sum of 100 or more would fault, and no run has one. */
        {FULL_GPU_RUNS,
         "p = digit |> scan(left + right + table[left + right] * 0, 0, by = index / 11)"},
        {NO_GPU_RUNS,
         "p = digit |> reduce(left + right + table[left + right] * 0, 0, by = index / 11)"},
        {FULL_GPU_RUNS, "p = small |> filter(it >= 0) |>"
                        "scan(max(left, right) + (table[left] + table[right]) * 0, 0)"},
        /* Only the identity and the rows are safe operands; zero is not. */
        {NO_GPU_RUNS, "p = digit + 1 |> scan(max(left, right) + 1 / left * (1 / right) * 0, 1)"},
    };
    check_samples(samples, COUNT_OF(samples));

    trial *t =
        sound_trial(FULL_GPU_RUNS, 4096,
                    "p = slot |> exscan(max(left, right) + (table[left] + table[right]) * 0, 0)");
    set_integer(input_named(t, "slot")->values, t->rows - 1, 100);
    check(t);
}

static void rows_are_numbered_by_their_places(void) {
    static const struct {
        const char *text;
        size_t row;
    } cases[] = {
        {"p = x |> sort(descending) |> map(1 / (it - 1000))", 2000},
        {"p = x |> filter(it & 1) |> sort |> map(1 / (index - 1001))", 500},
        {"p = x |> expand(3) |> map(1 / (it - 1000))", 3000},
        {"p = x |> reduce(min, by = it / 10) |> map(1 / (it - 1000))", 100},
        {"p = x |> unique(by = it / 10) |> map(1 / (it - 1000))", 1000},
        {"p = x + 1 |> scatter(3000 - it + 1, 3001) |> map(1 / (it - 1001))", 2000},
        {"p = x |> filter(it != 77) |> histogram(3001) |> map(1 / it)", 77},
        {"p = x |> sort(descending) |> expand(it - 1000)", 2001},
        {"p = x |> sort(descending) |> scatter(it - 1000, 3001)", 2001},
        {"p = x |> histogram(0)", 0},
        {"p = x |> scatter(it / 2 * 3, 4503, left + right + 0 / (right - 1001), 0)", 1500},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial *t = trial_of(cases[i].text);
        given(t, "x", row_numbers(3001));
        expect_whole(t, "p", zeros(PLAIT_I64, 3 * t->rows));
        expect_fault(t, cases[i].row);
        t->spares_gpu = is_quick() || i % 3 != 0;
        check(t);
    }
}

/* The number of slots is known late, so the positions are stored before they are checked. */
static void a_stray_position_faults_though_the_slots_overwrite_it(void) {
    trial *t = trial_of("n = x |> reduce(max); p = x * 0 |> scatter(x + 1, n + 1)");
    const binding *x = given(t, "x", row_numbers(100));
    expect_whole(t, "p", zeros(x->values.type, t->rows))->reuses = x;
    expect_fault(t, 99);
    t->spares_gpu = is_quick();
    check(t);
}

static void results_that_do_not_fit_their_output(void) {
    static const struct {
        const char *text;
        size_t row;
    } cases[] = {
        {"p = x |> sort(descending) |> filter(it < 200)", 2801},
        {"p = x |> sort", 128},
        {"p = x |> reduce(max, by = it / 10)", 12},
        {"p = x |> expand(2)", 256},
        {"p = x |> map(min(it, 100)) |> histogram(101)", 100},
        {"p = x |> argmax", NO_ROW},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial *t = trial_of(cases[i].text);
        given(t, "x", row_numbers(3001));
        expect_whole(t, "p", zeros(PLAIT_I8, 2 * t->rows));
        expect_fault(t, cases[i].row);
        t->spares_gpu = true;
        check(t);
    }
}

static void faults_of_no_one_row(void) {
    static const char *const texts[] = {
        "p = x |> histogram(-x[1])",
        "p = x |> scatter(it, -x[1])",
        "p = x |> scatter(it, -x[1], left + right, 0)",
        "p = x |> expand(-x[1])",
        "p = x |> expand(x[1] << 62)",
        "p = x |> expand(it < 2 ? 1l << 62 : 0)",
        "p = x |> expand(it < 4 ? 1l << 62 : 1)",
        "p = x |> expand(it == 5 ? 1ul << 63 : 0ul)",
        "p = x |> expand(it < 2 ? ~0ul >> 0 : 1ul)",
        "p = x |> filter(it < 0) |> argmin",
        "p = range(0 * len(x)) |> argmax",
        "unread = x |> filter(it < 0) |> argmax; p = x",
        "p = x |> scan(left + right, 1 / x[0])",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        trial *t = trial_of(texts[i]);
        given(t, "x", row_numbers(100));
        expect_whole(t, "p", zeros(PLAIT_I64, t->rows));
        expect_fault(t, NO_ROW);
        t->spares_gpu = is_quick() || i % 3 != 0;
        check(t);
    }
}

static void a_missing_position_is_not_taken_for_a_count(const test_device *device) {
    static const int x[] = {1, 2};
    int64_t p[2];
    assert_error(PLAIT_RUN(device->context, "i = x |> filter(it > 2) |> argmin; p = range(i)",
                           plait_in("x", PLAIT_SPAN(x, 2)), plait_out("p", PLAIT_SPAN(p, 2), NULL)),
                 PLAIT_ERROR_FAULT, "no rows");
}

static void a_range_after_a_sort_matches_the_rows_before_it(const test_device *device) {
    const int32_t x[] = {3, 1, 2};
    int64_t p[3];
    const char *text = "p = x |> map(2) |> sort(by = x) |> map(n) |> map(range(it))";
    assert_error(PLAIT_RUN(device->context, text, plait_in("x", PLAIT_SPAN(x, 3)),
                           plait_in("n", PLAIT_SCALAR(2)), plait_out("p", PLAIT_SPAN(p, 3), NULL)),
                 PLAIT_ERROR_LENGTH, "range(it)");
    assert_ok(PLAIT_RUN(device->context, text, plait_in("x", PLAIT_SPAN(x, 3)),
                        plait_in("n", PLAIT_SCALAR(3)), plait_out("p", PLAIT_SPAN(p, 3), NULL)));
    assert_elements(int64_t, p, 1, 2, 0);
}

static const test_entry tests[] = {
    TEST(positions_outside_the_slots),
    TEST(negative_counts_in_a_row),
    TEST(faults_in_keys_and_parts),
    TEST(a_fault_in_an_operator_is_in_the_first_row_that_needs_it),
    TEST(an_operator_does_not_fault_on_what_no_result_needs),
    TEST(rows_are_numbered_by_their_places),
    TEST(a_stray_position_faults_though_the_slots_overwrite_it),
    TEST(results_that_do_not_fit_their_output),
    TEST(faults_of_no_one_row),
    TEST_IN_WAYS(a_range_after_a_sort_matches_the_rows_before_it, ON_HOST),
    TEST_ON_EACH_DEVICE(a_missing_position_is_not_taken_for_a_count),
};
const test_topic stage_faults_topic = {tests, COUNT_OF(tests)};
