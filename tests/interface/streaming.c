/* Host data several times larger than the device's memory. Every check also watches the cap. */
#include "support/workloads.h"

static const layout span = {0}, section = {.form = AS_SECTION};

/* Of four-byte elements. Odd, so that the last chunk is ragged. */
static size_t rows_past_cap(const test_device *device) {
    return device->memory_cap * (is_quick() ? 2 : 4) / sizeof(int32_t) + 1237;
}

static void workloads_apart_and_in_place(const test_device *device) {
    for (workload which = 0; which < WORKLOAD_COUNT; which++) {
        trial *t = workload_trial(which, rows_past_cap(device));
        check_on(t, device);
        check_on(in_place(t), device);
        release_test_memory();
    }
}

static void strided_and_reversed_data(const test_device *device) {
    static const layout layouts[] = {{.gap_bytes = 3, .shift_bytes = 1}, {.is_reversed = true}};
    trial *t = workload_trial(FILTER_SCAN_F32, rows_past_cap(device));
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        t->input_layout = layouts[i];
        t->output_layout = layouts[1 - i];
        check_on(t, device);
    }
}

static void chunks_that_keep_nothing_or_everything(const test_device *device) {
    column values = random_values(PLAIT_I32, rows_past_cap(device), 1);
    column kept = zeros(PLAIT_BOOL, values.count);
    check_on(compaction_trial(values, kept), device);
    memset(address_of(kept, kept.count / 3), true, kept.count / 3);
    kept.bytes[kept.count - 1] = true;
    check_on(compaction_trial(values, kept), device);
}

static void an_output_runs_out_in_a_late_chunk(const test_device *device) {
    static const output_room rooms[] = {ROOM_FOR_ALL_BUT_ONE, ROOM_FOR_HALF, ROOM_FOR_RESULTS_ONLY};
    trial *t = workload_trial(COMPACT_I32, rows_past_cap(device));
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        t->room = rooms[i];
        check_on(t, device);
    }
}

static void a_fault_in_a_late_chunk_names_its_row(const test_device *device) {
    column a = random_values(PLAIT_I32, rows_past_cap(device), 2);
    column b = random_between(PLAIT_I32, a.count, 1, 1000, 3);
    trial *t = trial_of("y = a / b");
    given(t, "a", a);
    given(t, "b", b);
    expect_rows(t, "y", binary(DIVIDE, a, b));
    check_on(t, device);
    const size_t ever_lower_rows[] = {a.count - 1, a.count / 4 * 3, a.count / 2};
    for (size_t i = 0; i < COUNT_OF(ever_lower_rows); i++) {
        set_integer(b, ever_lower_rows[i], 0);
        expect_fault(t, ever_lower_rows[i]);
        check_on(t, device);
    }
}

static void index_counts_across_chunks(const test_device *device) {
    column x = random_flags(rows_past_cap(device), 50, 4), positions = row_numbers(x.count);
    trial *t = trial_of("all = x |> map(index); some = x |> filter(it) |> map(index)");
    given(t, "x", x);
    expect_rows(t, "all", positions);
    expect_kept(t, "some", positions, x);
    check_on(t, device);
}

static void a_stored_temporary_may_be_larger_than_the_device(const test_device *device) {
    column x = random_values(PLAIT_F32, 2 * rows_past_cap(device), 5);
    trial *t = trial_of("t = x |> filter(it > 0); y = t |> scan(sum)");
    given(t, "x", x);
    expect_whole(t, "y", running_sums(kept_rows(x, binary(GREATER, x, f32(0)))));
    check_on(t, device);
}

/* The array fits the device at the first length and not at the second. */
static void arrays_mix_with_host_spans(const test_device *device) {
    static const workload workloads[] = {SCAN_F32, COMPACT_I32};
    const size_t lengths[] = {device->memory_cap / 2 / sizeof(int32_t) + 1, rows_past_cap(device)};
    for (size_t w = 0; w < COUNT_OF(workloads); w++) {
        trial *t = workload_trial(workloads[w], rows_past_cap(device));
        for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
            t->rows = lengths[i / 2];
            t->input_layout = i % 2 ? span : section;
            t->output_layout = i % 2 ? section : span;
            check_on(t, device);
        }
    }
}

static void a_gather_source_must_fit_the_device_whole(const test_device *device) {
    column table = random_values(PLAIT_F32, rows_past_cap(device), 6);
    column small_table = slice(table, 0, table.count / 32), y = zeros(PLAIT_F32, table.count);
    column at = random_between(PLAIT_I32, table.count, 0, (int64_t)small_table.count - 1, 7);
    trial *t = trial_of("y = table[at]");
    assert_error(PLAIT_RUN(device->context, t->text, plait_in("at", span_of(at)),
                           plait_in("table", span_of(table)), plait_out("y", span_of(y), NULL)),
                 PLAIT_ERROR_MEMORY, device->name);
    assert_same_bytes(y.bytes, zeros(y.type, y.count).bytes, size_of(y));

    given(t, "at", at);
    given_table(t, "table", small_table);
    expect_rows(t, "y", gather(table, at));
    check_on(t, device);
}

static void an_array_is_both_streamed_and_gathered(const test_device *device) {
    column x = random_values(PLAIT_I32, device->memory_cap / 4 / sizeof(int32_t), 8);
    column backwards = binary(SUBTRACT, i64((int64_t)x.count - 1), row_numbers(x.count));
    trial *t = trial_of("y = x - x[len(x) - 1 - index]");
    given(t, "x", x);
    expect_rows(t, "y", binary(SUBTRACT, x, gather(x, backwards)));
    check_on(t, device);
    t->input_layout = section;
    check_on(t, device);
}

static void scan_megabytes(plait_context *context, size_t megabytes) {
    const size_t rows = (megabytes << 20) / sizeof(int32_t);
    int32_t *x = test_memory(rows * sizeof *x);
    x[0] = x[rows / 2] = 1;
    assert_ok(plait_scan(context, PLAIT_SUM, PLAIT_SPAN(x, rows), PLAIT_SPAN(x, rows)));
    assert_int_equal(x[rows - 1], 2);
    release_test_memory();
}

static void memory_does_not_grow_with_the_input(const test_device *device) {
    if (is_quick())
        skip_test("a quick run leaves out the large lengths");
    plait_context *context = open_again(device);
    const uint64_t when_idle = plait_read_counter(context, PLAIT_DEVICE_PEAK);
    scan_megabytes(context, 64);
    const uint64_t on_device = plait_read_counter(context, PLAIT_DEVICE_PEAK);
    const uint64_t pinned = plait_read_counter(context, PLAIT_PINNED_PEAK);
    assert_true(on_device > when_idle);
    scan_megabytes(context, 256);
    assert_int_equal(plait_read_counter(context, PLAIT_DEVICE_PEAK), on_device);
    assert_int_equal(plait_read_counter(context, PLAIT_PINNED_PEAK), pinned);
    plait_close(context);
}

static void a_count_is_a_scalar_of_the_pass_that_counts_again(const test_device *device) {
    column x = random_between(PLAIT_I32, rows_past_cap(device), 0, 2, 6);
    trial *t = trial_of("n = x |> filter(it) |> count; y = x |> filter(it) |> map(it + n)");
    given(t, "x", x);
    expect_kept(t, "y", binary(ADD, x, i64((int64_t)count_kept(x, x.count))), x);
    check_on(t, device);
}

static void the_ring_fits_beside_a_gather_source(const test_device *device) {
    column table = random_values(PLAIT_I32, device->memory_cap / 100 * 80 / sizeof(int32_t), 7);
    column at = random_between(PLAIT_I32, rows_past_cap(device), 0, (int64_t)table.count - 1, 8);
    trial *t = trial_of("y = table[at]");
    given(t, "at", at);
    given_table(t, "table", table);
    expect_rows(t, "y", gather(table, at));
    check_on(t, device);
}

static const test_entry tests[] = {
    TEST_IN_WAYS(a_count_is_a_scalar_of_the_pass_that_counts_again, STREAMED),
    TEST_IN_WAYS(the_ring_fits_beside_a_gather_source, STREAMED),
    TEST_IN_WAYS(workloads_apart_and_in_place, STREAMED),
    TEST_IN_WAYS(strided_and_reversed_data, STREAMED),
    TEST_IN_WAYS(chunks_that_keep_nothing_or_everything, STREAMED),
    TEST_IN_WAYS(an_output_runs_out_in_a_late_chunk, STREAMED),
    TEST_IN_WAYS(a_fault_in_a_late_chunk_names_its_row, STREAMED),
    TEST_IN_WAYS(index_counts_across_chunks, STREAMED),
    TEST_IN_WAYS(a_stored_temporary_may_be_larger_than_the_device, STREAMED),
    TEST_IN_WAYS(arrays_mix_with_host_spans, STREAMED),
    TEST_IN_WAYS(a_gather_source_must_fit_the_device_whole, STREAMED),
    TEST_IN_WAYS(an_array_is_both_streamed_and_gathered, STREAMED),
    TEST_IN_WAYS(memory_does_not_grow_with_the_input, PLAIN | STREAMED),
};
const test_topic streaming_topic = {tests, COUNT_OF(tests)};
