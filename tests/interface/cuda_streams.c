/* Inside someone else's CUDA program: its streams and its current context. */
#include "support/cuda_driver.h"
#include "support/cuda_memory.h"
#include "support/workloads.h"

enum { NON_BLOCKING = 1, ROWS = 1 << 24, FILLS = 200 };

static void require_cuda(const test_device *device) {
    if (!is_cuda(device))
        skip_test("%s is no CUDA device", device->label);
}

static plait_status open_on_stream(const test_device *device, void *stream,
                                   plait_context **context) {
    const plait_options options = {.size = sizeof options, .cuda_stream = stream};
    return plait_open_with(device->name, &options, context);
}

static int32_t least_of(plait_context *context, const int32_t *on_device) {
    int32_t least = -1;
    assert_ok(plait_reduce(context, PLAIT_MIN, PLAIT_DEVICE_SPAN(on_device, ROWS),
                           PLAIT_SPAN(&least, 1)));
    return least;
}

/* A call that overtook the queue of fills would see a smaller value than the last. */
static void assert_waits_for(const test_device *device, plait_context *context, void *stream) {
    column host = zeros(PLAIT_I32, ROWS);
    int32_t *memory = copy_to_cuda(device, host.bytes, size_of(host));
    assert_int_equal(least_of(context, memory), 0); /* Compiling later would let the queue drain. */
    enter_primary_context(device);
    for (unsigned fill = 1; fill <= FILLS; fill++)
        assert_int_equal(cuda.fill_later(memory, fill, ROWS, stream), 0);
    leave_context();
    assert_int_equal(least_of(context, memory), FILLS);
    move_from_cuda(device, host.bytes, memory, size_of(host));
}

static void calls_follow_the_default_stream(const test_device *device) {
    require_cuda(device);
    assert_waits_for(device, device->context, NULL);
}

static void calls_follow_the_callers_stream(const test_device *device) {
    require_cuda(device);
    void *stream = NULL;
    enter_primary_context(device);
    assert_int_equal(cuda.create_stream(&stream, NON_BLOCKING), 0);
    leave_context();

    test_device on_stream = *device;
    assert_ok(open_on_stream(device, stream, &on_stream.context));
    assert_waits_for(device, on_stream.context, stream);
    check_on(workload_trial(MAP_FILTER_SCAN_I32, many_rows()), &on_stream);
    plait_close(on_stream.context);

    /* This fails if closing destroyed the stream. */
    enter_primary_context(device);
    assert_int_equal(cuda.destroy_stream(stream), 0);
    leave_context();
}

static void assert_current_context(const void *expected) {
    void *current = NULL;
    assert_int_equal(cuda.current_context(&current), 0);
    assert_ptr_equal(current, expected);
}

static void assert_stays_current(const test_device *device, const void *callers) {
    test_device fresh = *device;
    fresh.context = open_again(device);
    assert_current_context(callers);
    trial *t = workload_trial(SCAN_I32, some_rows());
    t->output_layout.form = AS_SECTION;
    check_on(t, &fresh);
    assert_current_context(callers);
    plait_close(fresh.context);
    assert_current_context(callers);
}

static void the_current_context_is_left_alone(const test_device *device) {
    require_cuda(device);
    enter_primary_context(device);
    leave_context();
    assert_stays_current(device, NULL);
    void *own = NULL;
    assert_int_equal(cuda.create_context(&own, 0, cuda_handle(device)), 0);
    assert_stays_current(device, own);
    assert_int_equal(cuda.destroy_context(own), 0);
}

static void other_devices_refuse_a_stream(const test_device *device) {
    if (is_cuda(device) || strcmp(device->name, "auto") == 0)
        skip_test("%s may use CUDA", device->label);
    plait_context *context = NULL;
    int stand_in = 0;
    assert_error(open_on_stream(device, &stand_in, &context), PLAIT_ERROR_ARGUMENT, "stream");
    assert_null(context);
}

static const test_entry tests[] = {
    TEST_IN_WAYS(calls_follow_the_default_stream, PLAIN),
    TEST_IN_WAYS(calls_follow_the_callers_stream, PLAIN),
    TEST_IN_WAYS(the_current_context_is_left_alone, PLAIN),
    TEST_IN_WAYS(other_devices_refuse_a_stream, ON_HOST | PLAIN),
};
const test_topic cuda_streams_topic = {tests, COUNT_OF(tests)};
