/* Host memory from plait_pinned_new. */
#include "support/workloads.h"

static size_t rows(void) {
    return is_quick() ? 70001 : 1500007;
}

static column pinned_copy(const test_device *device, column values) {
    void *memory = NULL;
    assert_ok(plait_pinned_new(device->context, size_of(values), &memory));
    assert_int_equal((uintptr_t)memory % _Alignof(max_align_t), 0);
    values.bytes = memcpy(memory, values.bytes, size_of(values));
    return values;
}

static void assert_scans(const test_device *device, column in, column out, column wanted) {
    if (in.bytes != out.bytes)
        memset(out.bytes, 0, size_of(out));
    assert_ok(plait_scan(device->context, PLAIT_SUM, span_of(in), span_of(out)));
    assert_same_bytes(out.bytes, wanted.bytes, size_of(wanted));
}

static void it_serves_as_input_output_or_both(const test_device *device) {
    column x = random_values(PLAIT_F32, rows(), 1), wanted = running_sums(x);
    column in = pinned_copy(device, x), out = pinned_copy(device, x);
    assert_scans(device, in, out, wanted);
    assert_scans(device, x, out, wanted);
    assert_scans(device, in, zeros(x.type, x.count), wanted);
    assert_scans(device, in, in, wanted);
    plait_pinned_free(device->context, in.bytes);
    plait_pinned_free(device->context, out.bytes);
}

static void only_the_kept_part_of_a_span_within_it_changes(const test_device *device) {
    column x = random_between(PLAIT_I32, rows(), -1, 1, 2), block = pinned_copy(device, x);
    column inner = slice(x, 3, x.count - 8), survivors = kept_rows(inner, inner);
    memcpy(inner.bytes, survivors.bytes, size_of(survivors));
    plait_data span = span_of(slice(block, 3, inner.count));
    size_t kept = 0;
    assert_ok(plait_compact(device->context, span, span, &kept));
    assert_int_equal(kept, survivors.count);
    assert_same_bytes(block.bytes, x.bytes, size_of(x));
    plait_pinned_free(device->context, block.bytes);
}

static void an_array_may_wrap_it(const test_device *device) {
    column x = random_values(PLAIT_F32, rows(), 3), block = pinned_copy(device, x);
    plait_array *array = wrap(block);
    assert_ok(plait_scan(device->context, PLAIT_SUM, plait_whole(array), plait_whole(array)));
    assert_ok(plait_array_free(array));
    assert_same_bytes(block.bytes, running_sums(x).bytes, size_of(x));
    plait_pinned_free(device->context, block.bytes);
}

static void odd_requests_are_met_or_refused(const test_device *device) {
    void *memory = NULL;
    assert_refused(plait_pinned_new(NULL, 1, &memory));
    assert_refused(plait_pinned_new(device->context, 1, NULL));
    assert_error(plait_pinned_new(device->context, SIZE_MAX, &memory), PLAIT_ERROR_MEMORY, "");
    assert_null(memory);
    plait_pinned_free(device->context, NULL);
    assert_ok(plait_pinned_new(device->context, 0, &memory));
    plait_pinned_free(device->context, memory);
}

static const test_entry tests[] = {
    TEST_ON_EACH_DEVICE(it_serves_as_input_output_or_both),
    TEST_ON_EACH_DEVICE(only_the_kept_part_of_a_span_within_it_changes),
    TEST_ON_EACH_DEVICE(an_array_may_wrap_it),
    TEST_IN_WAYS(odd_requests_are_met_or_refused, ON_HOST | PLAIN),
};
const test_topic pinned_topic = {tests, COUNT_OF(tests)};
