/* Outputs: their room, their types, and what they may overlap. */
#include "support/overlaps.h"
#include "support/workloads.h"

static void check_room(output_room room) {
    static const layout layouts[] = {{0}, {.gap_elements = 1}, {.form = AS_SECTION}};
    for (workload which = 0; which < WORKLOAD_COUNT; which += is_quick() ? 3 : 1) {
        trial *t = workload_trial(which, some_rows());
        t->room = room;
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            t->output_layout = layouts[i];
            check_length(t, 1500);
        }
        t->output_layout = layouts[0];
        check_some_lengths(t);
        release_test_memory();
    }
}

static void spare_room_is_left_alone(void) {
    check_room(ROOM_TO_SPARE);
}

static void a_filter_needs_room_only_for_what_it_keeps(void) {
    check_room(ROOM_FOR_RESULTS_ONLY);
}

static void a_short_output_reports_the_room_needed(void) {
    check_room(ROOM_FOR_ALL_BUT_ONE);
    check_room(ROOM_FOR_HALF);
}

static void anything_converts_to_a_float_output(void) {
    trial *t = trial_of("");
    for (plait_type from = 0; from < PLAIT_TYPE_COUNT; from++) {
        const char *name = text_of("x_%s", facts[from].name);
        column x = cycled(edge_values(from), 259, 1);
        given(t, name, x);
        for (plait_type to = PLAIT_F32; to <= PLAIT_F64; to++)
            expect_rows(t, add_statement(t, name), cast(to, x));
    }
    check(t);
}

static void a_sum_is_converted_only_when_it_is_stored(void) {
    column a = random_values(PLAIT_F32, 5000, 1), b = random_values(PLAIT_I32, a.count, 2);
    trial *t = trial_of("p = a |> scan(sum); q = b |> scan(sum); r = b |> reduce(sum)");
    given(t, "a", a);
    given(t, "b", b);
    expect_rows(t, "p", cast(PLAIT_F64, scan_from(totals(PLAIT_SUM, a, all_rows))));
    expect_rows(t, "q", cast(PLAIT_F32, scan_from(totals(PLAIT_SUM, b, all_rows))));
    expect_total(t, "r", cast(PLAIT_F64, totals(PLAIT_SUM, b, all_rows)));
    check_some_lengths(t);
}

static void check_as_spans_and_sections(trial *t) {
    check(t);
    t->input_layout.form = AS_SECTION;
    check(t);
}

static void outputs_may_swap_their_inputs(void) {
    column a = random_values(PLAIT_I32, some_rows(), 3), b = random_values(PLAIT_I32, a.count, 4);
    trial *t = trial_of("p = b; q = a |> filter(b > 0)");
    binding *first = given(t, "a", a), *second = given(t, "b", b);
    expect_rows(t, "p", b)->reuses = first;
    expect_kept(t, "q", a, binary(GREATER, b, i32(0)))->reuses = second;
    check_as_spans_and_sections(t);
}

static void a_gather_reads_the_input_as_it_was(void) {
    column x = random_values(PLAIT_I32, some_rows(), 5);
    column backwards = binary(SUBTRACT, i64((int64_t)x.count - 1), row_numbers(x.count));
    trial *t = trial_of("y = x |> map(x[len(x) - 1 - index] - x[0])");
    given(t, "x", x);
    expect_rows(t, "y", binary(SUBTRACT, gather(x, backwards), gather(x, i64(0))));
    check_as_spans_and_sections(in_place(t));
}

static void a_later_pass_reads_the_input_as_it_was(void) {
    column x = random_values(PLAIT_I32, some_rows(), 6), y = unary(COMPLEMENT, x);
    trial *t = trial_of("y = ~x; m = y |> reduce(max); z = x ^ m");
    given(t, "x", x);
    expect_rows(t, "z", binary(BIT_XOR, x, reduction_from(totals(PLAIT_MAX, y, all_rows))));
    expect_rows(t, "y", y);
    check_as_spans_and_sections(in_place(t));
}

static void an_output_may_overlap_an_input_anyhow(const test_device *device) {
    static const workload workloads[] = {SCAN_I32, COMPACT_I32, MAP_I32};
    for (size_t w = 0; w < COUNT_OF(workloads); w++) {
        check_every_overlap(device->context,
                            workload_trial(workloads[w], is_quick() ? 3001 : 70001));
        release_test_memory();
    }
}

static void an_output_may_widen_its_input_where_it_lies(const test_device *device) {
    column x = random_values(PLAIT_I32, some_rows(), 7), block = zeros(PLAIT_I64, x.count);
    memcpy(block.bytes, x.bytes, x.count * sizeof(int32_t));
    assert_ok(plait_scan(device->context, PLAIT_SUM, plait_span(PLAIT_I32, block.bytes, x.count),
                         plait_span(PLAIT_I64, block.bytes, x.count)));
    assert_same_bytes(block.bytes, scan_from(totals(PLAIT_SUM, x, all_rows)).bytes,
                      x.count * sizeof(int64_t));
}

static plait_status write_both(plait_context *context, plait_data p, plait_data q) {
    static const int32_t x[4] = {1, 2, 3, 4};
    return PLAIT_RUN(context, "p = x; q = -x", plait_in("x", PLAIT_SPAN(x, 4)),
                     plait_out("p", p, NULL), plait_out("q", q, NULL));
}

static void outputs_may_touch_but_not_overlap(const test_device *device) {
    plait_context *context = device->context;
    int32_t y[8] = {0};
    const plait_data low = PLAIT_SPAN(y, 4);
    const plait_data clashing[] = {low, PLAIT_SPAN(y + 3, 4), PLAIT_STRIDED(y + 6, 4, -4),
                                   plait_span(PLAIT_I32, (char *)y + 15, 4)};
    for (size_t i = 0; i < COUNT_OF(clashing); i++)
        assert_error(write_both(context, low, clashing[i]), PLAIT_ERROR_ARGUMENT, "overlap");
    /* These overlap themselves. */
    assert_refused(write_both(context, low, PLAIT_STRIDED(y + 4, 4, 0)));
    assert_refused(write_both(context, low, PLAIT_STRIDED(y + 4, 4, 2)));

    plait_array *array = NULL;
    assert_ok(plait_array_wrap(PLAIT_SPAN(y, 8), &array));
    assert_refused(write_both(context, plait_part(array, 0, 4), plait_part(array, 3, 4)));
    assert_refused(write_both(context, plait_part(array, 0, 4), PLAIT_SPAN(y + 3, 4)));
    assert_ok(plait_array_free(array));
    assert_same_bytes(y, (int32_t[8]){0}, sizeof y);

    assert_ok(write_both(context, low, PLAIT_SPAN(y + 4, 4)));
    assert_elements(int32_t, y, 1, 2, 3, 4, -1, -2, -3, -4);
    assert_ok(write_both(context, PLAIT_STRIDED(y, 4, 8), PLAIT_STRIDED(y + 1, 4, 8)));
    assert_elements(int32_t, y, 1, -1, 2, -2, 3, -3, 4, -4);
}

static const test_entry tests[] = {
    TEST(spare_room_is_left_alone),
    TEST(a_filter_needs_room_only_for_what_it_keeps),
    TEST(a_short_output_reports_the_room_needed),
    TEST(anything_converts_to_a_float_output),
    TEST(a_sum_is_converted_only_when_it_is_stored),
    TEST(outputs_may_swap_their_inputs),
    TEST(a_gather_reads_the_input_as_it_was),
    TEST(a_later_pass_reads_the_input_as_it_was),
    TEST_ON_EACH_DEVICE(an_output_may_overlap_an_input_anyhow),
    TEST_ON_EACH_DEVICE(an_output_may_widen_its_input_where_it_lies),
    TEST_ON_EACH_DEVICE(outputs_may_touch_but_not_overlap),
};
const test_topic outputs_topic = {tests, COUNT_OF(tests)};
