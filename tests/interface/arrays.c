/* Making, wrapping and freeing arrays, and exactly which bytes move for them. */
#include "support/workloads.h"

enum { ROWS = 1000 };

typedef struct meter {
    const test_device *device;
    uint64_t uploaded, downloaded;
} meter;

static meter read_meter(const test_device *device) {
    return (meter){device, plait_read_counter(device->context, PLAIT_BYTES_UPLOADED),
                   plait_read_counter(device->context, PLAIT_BYTES_DOWNLOADED)};
}

/* Counts i32 elements since the last reading. A CPU must have moved none. */
static void check_moved(meter *last, size_t up, size_t down, int line) {
    const size_t unit = last->device->is_gpu ? sizeof(int32_t) : 0;
    const meter now = read_meter(last->device);
    size_t uploaded = now.uploaded - last->uploaded, downloaded = now.downloaded - last->downloaded;
    if (uploaded != up * unit || downloaded != down * unit)
        fail_test("line %d: %zu bytes up and %zu down, not %zu and %zu", line, uploaded, downloaded,
                  up * unit, down * unit);
    *last = now;
}
#define assert_moved(last, up, down) check_moved(last, up, down, __LINE__)

static void scan_on(const test_device *device, plait_data in, plait_data out) {
    assert_ok(plait_scan(device->context, PLAIT_SUM, in, out));
}

static void a_new_array_holds_zeros(const test_device *device) {
    static const size_t lengths[] = {0, 1, 70001};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        plait_array *array = NULL;
        assert_ok(plait_array_new(PLAIT_I32, lengths[i], &array));
        assert_int_equal(plait_array_type(array), PLAIT_I32);
        assert_int_equal(plait_array_count(array), lengths[i]);
        column y = random_values(PLAIT_I32, lengths[i], 1);
        scan_on(device, plait_whole(array), span_of(y));
        assert_same_bytes(y.bytes, zeros(y.type, y.count).bytes, size_of(y));
        assert_ok(plait_array_free(array));
    }
}

static void malformed_array_calls_are_refused(void) {
    int memory[8] = {0};
    plait_array *array = NULL;
    assert_refused(plait_array_new(PLAIT_I32, 1, NULL));
    assert_refused(plait_array_new(PLAIT_TYPE_COUNT, 1, &array));
    assert_int_not_equal(plait_array_new(PLAIT_I64, SIZE_MAX / 8 + 2, &array), PLAIT_OK);
    assert_refused(plait_array_wrap(PLAIT_SPAN(memory, 8), NULL));
    assert_refused(plait_array_wrap(plait_span(PLAIT_I32, NULL, 8), &array));
    assert_refused(plait_array_wrap(PLAIT_STRIDED(memory, 4, 8), &array));
    assert_refused(plait_array_wrap(PLAIT_DEVICE_SPAN(memory, 8), &array));
    assert_refused(plait_array_wrap(PLAIT_SCALAR(1), &array));
    assert_null(array);

    assert_ok(plait_array_wrap(PLAIT_SPAN(memory, 8), &array));
    assert_ptr_equal(plait_array_memory(array), memory);
    plait_status (*const calls[])(plait_data) = {plait_sync, plait_refresh, plait_discard};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_refused(calls[i](PLAIT_SPAN(memory, 8)));
        assert_refused(calls[i](plait_whole(NULL)));
        assert_refused(calls[i](plait_part(array, 4, 5)));
        assert_refused(calls[i](plait_part(array, 4, SIZE_MAX)));
        assert_ok(calls[i](plait_part(array, 8, 0)));
    }
    assert_ok(plait_array_free(array));
}

static void wraps_may_touch_but_not_overlap(void) {
    column memory = zeros(PLAIT_I32, 30);
    plait_array *middle = wrap(slice(memory, 10, 10)), *refused = NULL;
    static const size_t clashes[][2] = {{10, 10}, {0, 11}, {19, 11}, {12, 1}, {0, 30}};
    for (size_t i = 0; i < COUNT_OF(clashes); i++)
        assert_refused(
            plait_array_wrap(span_of(slice(memory, clashes[i][0], clashes[i][1])), &refused));
    assert_ok(plait_array_free(wrap(slice(memory, 0, 10))));
    assert_ok(plait_array_free(wrap(slice(memory, 20, 10))));
    assert_ok(plait_array_free(middle));
    assert_ok(plait_array_free(wrap(memory)));
}

static void a_wrap_of_const_memory_is_only_an_input(const test_device *device) {
    static const int x[] = {1, 2, 3};
    int y[3];
    plait_array *array = NULL;
    assert_ok(plait_array_wrap(PLAIT_SPAN(x, 3), &array));
    scan_on(device, plait_whole(array), PLAIT_SPAN(y, 3));
    assert_elements(int, y, 1, 3, 6);
    assert_refused(plait_scan(device->context, PLAIT_SUM, PLAIT_SPAN(y, 3), plait_whole(array)));
    assert_ok(plait_array_free(array));
}

static void spans_move_on_every_call(const test_device *device) {
    column x = random_flags(ROWS, 30, 2), ones = cast(PLAIT_I32, x), y = zeros(PLAIT_I32, ROWS);
    meter m = read_meter(device);
    for (int call = 0; call < 2; call++) {
        scan_on(device, span_of(ones), span_of(y));
        assert_moved(&m, ROWS, ROWS);
    }
    assert_ok(plait_compact(device->context, span_of(ones), span_of(y), NULL));
    assert_moved(&m, ROWS, count_kept(x, ROWS));
}

static void a_chain_of_calls_stays_on_the_device(const test_device *device) {
    column x = random_values(PLAIT_I32, ROWS, 3), y = zeros(PLAIT_I32, ROWS);
    column wanted = running_sums(running_sums(x));
    plait_array *in = wrap(x), *out = wrap(y);
    meter m = read_meter(device);
    scan_on(device, plait_whole(in), plait_whole(out));
    assert_moved(&m, ROWS, 0);
    scan_on(device, plait_whole(in), plait_whole(out));
    scan_on(device, plait_whole(out), plait_whole(out));
    assert_ok(plait_array_free(in));
    assert_moved(&m, 0, 0);

    assert_ok(plait_sync(plait_part(out, 100, 50)));
    assert_moved(&m, 0, 50);
    assert_same_bytes(address_of(y, 100), address_of(wanted, 100), 50 * sizeof(int32_t));
    assert_ok(plait_sync(plait_part(out, 90, 70)));
    assert_moved(&m, 0, 20);
    assert_ok(plait_array_free(out));
    assert_moved(&m, 0, ROWS - 70);
    assert_same_bytes(y.bytes, wanted.bytes, size_of(y));
}

static void only_stale_parts_are_uploaded(const test_device *device) {
    column x = random_values(PLAIT_I32, ROWS, 4), y = zeros(PLAIT_I32, ROWS);
    plait_array *in = wrap(x), *out = wrap(y);
    meter m = read_meter(device);
    scan_on(device, plait_part(in, 200, 100), plait_whole(out));
    assert_moved(&m, 100, 0);
    scan_on(device, plait_whole(in), plait_whole(out));
    assert_moved(&m, ROWS - 100, 0);

    set_integer(x, 11, 12345);
    assert_ok(plait_refresh(plait_part(in, 10, 5)));
    scan_on(device, plait_whole(in), plait_whole(out));
    assert_moved(&m, 5, 0);
    assert_ok(plait_array_free(in));
    assert_ok(plait_array_free(out));
    assert_same_bytes(y.bytes, running_sums(x).bytes, size_of(y));
}

static void discarded_and_refreshed_parts_are_not_downloaded(const test_device *device) {
    column x = random_values(PLAIT_I32, ROWS, 5), wanted = running_sums(x);
    plait_array *array = wrap(x);
    meter m = read_meter(device);
    scan_on(device, plait_whole(array), plait_whole(array));
    assert_ok(plait_discard(plait_part(array, 600, 400)));
    set_integer(x, 7, 77);
    set_integer(wanted, 7, 77);
    assert_ok(plait_refresh(plait_part(array, 7, 1)));
    assert_ok(plait_array_free(array));
    assert_moved(&m, ROWS, 599);
    assert_same_bytes(x.bytes, wanted.bytes, 600 * sizeof(int32_t));
}

static void a_span_over_stale_wrapped_memory_is_refused(const test_device *device) {
    column x = random_values(PLAIT_I32, ROWS, 6), y = zeros(PLAIT_I32, ROWS);
    column wanted = running_sums(running_sums(slice(x, 500, 500)));
    plait_array *array = wrap(x);
    scan_on(device, plait_part(array, 500, 500), plait_part(array, 500, 500));
    assert_refused(plait_scan(device->context, PLAIT_SUM, span_of(x), span_of(y)));
    assert_refused(plait_scan(any_context(), PLAIT_SUM, span_of(slice(x, 999, 1)), span_of(y)));
    assert_refused(plait_scan(any_context(), PLAIT_SUM, span_of(y), span_of(x)));
    scan_on(device, span_of(slice(x, 0, 500)), span_of(y));

    assert_ok(plait_sync(plait_whole(array)));
    scan_on(device, span_of(slice(x, 500, 500)), span_of(y));
    assert_same_bytes(y.bytes, wanted.bytes, size_of(wanted));
    assert_ok(plait_array_free(array));
}

static void a_span_written_over_wrapped_memory_reaches_the_array(const test_device *device) {
    column x = random_values(PLAIT_I32, ROWS, 7), y = zeros(PLAIT_I32, ROWS);
    column wanted = running_sums(running_sums(x));
    plait_array *array = wrap(x);
    scan_on(device, plait_whole(array), span_of(y));
    scan_on(device, span_of(x), span_of(x));
    scan_on(device, plait_whole(array), span_of(y));
    assert_same_bytes(y.bytes, wanted.bytes, size_of(y));
    assert_ok(plait_array_free(array));
}

static void an_array_passes_between_contexts_and_outlives_them(const test_device *device) {
    column x = random_values(PLAIT_I32, ROWS, 8), wanted = x;
    plait_array *array = wrap(x);
    plait_context *second = open_again(device);
    plait_context *const turns[] = {device->context, second, any_context(), second, NULL};
    for (size_t i = 0; turns[i]; i++) {
        wanted = running_sums(wanted);
        assert_ok(plait_scan(turns[i], PLAIT_SUM, plait_whole(array), plait_whole(array)));
    }
    plait_close(second);
    assert_ok(plait_array_free(array));
    assert_same_bytes(x.bytes, wanted.bytes, size_of(x));
}

static const test_entry tests[] = {
    TEST_ON_EACH_DEVICE(a_new_array_holds_zeros),
    TEST(malformed_array_calls_are_refused),
    TEST(wraps_may_touch_but_not_overlap),
    TEST_ON_EACH_DEVICE(a_wrap_of_const_memory_is_only_an_input),
    TEST_ON_EACH_DEVICE(spans_move_on_every_call),
    TEST_ON_EACH_DEVICE(a_chain_of_calls_stays_on_the_device),
    TEST_ON_EACH_DEVICE(only_stale_parts_are_uploaded),
    TEST_ON_EACH_DEVICE(discarded_and_refreshed_parts_are_not_downloaded),
    TEST_IN_WAYS(a_span_over_stale_wrapped_memory_is_refused, PLAIN | STREAMED),
    TEST_ON_EACH_DEVICE(a_span_written_over_wrapped_memory_reaches_the_array),
    TEST_ON_EACH_DEVICE(an_array_passes_between_contexts_and_outlives_them),
};
const test_topic arrays_topic = {tests, COUNT_OF(tests)};
