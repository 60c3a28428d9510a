/* The caller's own CUDA memory. Here the guard zones lie on the device itself. */
#include "support/cuda_memory.h"
#include "support/workloads.h"

static void require_cuda(void) {
    for (size_t i = 0; i < device_count(); i++)
        if (device_at(i)->context && is_cuda(device_at(i)))
            return;
    skip_test("no CUDA device is under test");
}

static void check_workloads(layout input, layout output, output_room room) {
    require_cuda();
    for (workload which = 0; which < WORKLOAD_COUNT; which += is_quick() ? 2 : 1) {
        trial *t = workload_trial(which, some_rows());
        t->input_layout = input;
        t->output_layout = output;
        t->room = room;
        check_some_lengths(t);
        if (input.form == AS_DEVICE_SPAN)
            check_some_lengths(in_place(t));
        release_test_memory();
    }
}

static const layout on_host = {0}, aligned = {.form = AS_DEVICE_SPAN};

static void aligned_spans(void) {
    check_workloads(aligned, aligned, ROOM_TO_SPARE);
}

static void misaligned_spans(void) {
    const layout by_one = {.form = AS_DEVICE_SPAN, .shift_elements = 1};
    const layout by_three = {.form = AS_DEVICE_SPAN, .shift_elements = 3};
    check_workloads(by_one, aligned, ROOM_FOR_EVERY_ROW);
    check_workloads(aligned, by_three, ROOM_FOR_RESULTS_ONLY);
}

static void short_outputs_are_not_overrun(void) {
    check_workloads(aligned, aligned, ROOM_FOR_ALL_BUT_ONE);
}

static void device_spans_mix_with_host_spans(void) {
    check_workloads(on_host, aligned, ROOM_FOR_EVERY_ROW);
    check_workloads(aligned, on_host, ROOM_FOR_EVERY_ROW);
}

/* A GPU cannot load such elements directly, and a failed load would poison the CUDA context. */
static void spans_at_odd_bytes_work_or_are_refused(const test_device *device) {
    if (!is_cuda(device))
        skip_test("%s takes no device spans", device->label);
    column x = random_values(PLAIT_I32, 3000, 1);
    buffer b = buffer_new(x, (layout){.form = AS_DEVICE_SPAN, .shift_bytes = 1});
    plait_data span = buffer_lend(&b, device);
    plait_status status = plait_scan(device->context, PLAIT_SUM, span, span);
    buffer_take_back(&b, device);
    if (status != PLAIT_OK)
        assert_error(status, PLAIT_ERROR_ARGUMENT, "align");
    column sums = scan_from(totals_in(x.type, PLAIT_SUM, x, all_rows));
    assert_null(buffer_problem(&b, status == PLAIT_OK ? sums : x));
    buffer_free(&b);
}

static void overlapping_device_spans_move_no_bytes(const test_device *device) {
    if (!is_cuda(device))
        skip_test("%s takes no device spans", device->label);
    const size_t rows = some_rows();
    column x = random_values(PLAIT_I32, rows + 1, 2);
    column sums = scan_from(totals_in(x.type, PLAIT_SUM, slice(x, 0, rows), all_rows));
    const uint64_t uploaded = plait_read_counter(device->context, PLAIT_BYTES_UPLOADED);
    const uint64_t downloaded = plait_read_counter(device->context, PLAIT_BYTES_DOWNLOADED);
    int32_t *memory = copy_to_cuda(device, x.bytes, size_of(x));
    assert_ok(plait_scan(device->context, PLAIT_SUM, PLAIT_DEVICE_SPAN(memory, rows),
                         PLAIT_DEVICE_SPAN(memory + 1, rows)));
    move_from_cuda(device, x.bytes, memory, size_of(x));
    assert_same_bytes(address_of(x, 1), sums.bytes, size_of(sums));
    assert_int_equal(plait_read_counter(device->context, PLAIT_BYTES_UPLOADED), uploaded);
    assert_int_equal(plait_read_counter(device->context, PLAIT_BYTES_DOWNLOADED), downloaded);
}

static void other_devices_refuse_device_spans(const test_device *device) {
    if (is_cuda(device) || strcmp(device->name, "auto") == 0)
        skip_test("%s takes device spans", device->label);
    plait_context *context = device->context;
    int x[] = {1, 2}, y[] = {0, 0};
    assert_refused(plait_scan(context, PLAIT_SUM, PLAIT_DEVICE_SPAN(x, 2), PLAIT_SPAN(y, 2)));
    assert_refused(plait_scan(context, PLAIT_SUM, PLAIT_SPAN(x, 2), PLAIT_DEVICE_SPAN(y, 2)));
    assert_elements(int, y, 0, 0);
}

static const test_entry tests[] = {
    TEST(aligned_spans),
    TEST(misaligned_spans),
    TEST(short_outputs_are_not_overrun),
    TEST(device_spans_mix_with_host_spans),
    TEST_IN_WAYS(spans_at_odd_bytes_work_or_are_refused, PLAIN | STREAMED),
    TEST_IN_WAYS(overlapping_device_spans_move_no_bytes, PLAIN | STREAMED),
    TEST_IN_WAYS(other_devices_refuse_device_spans, ON_HOST | PLAIN),
};
const test_topic device_spans_topic = {tests, COUNT_OF(tests)};
