/* Arrays that need more memory than the device has. */
#include "support/workloads.h"

#include <pthread.h>
#include <unistd.h>

enum { ARRAYS = 12 };

static column percent_of_cap(const test_device *device, size_t percent, uint64_t seed) {
    return random_values(PLAIT_I32, device->memory_cap / 100 * percent / sizeof(int32_t), seed);
}

static uint64_t downloaded(const test_device *device) {
    return plait_read_counter(device->context, PLAIT_BYTES_DOWNLOADED);
}

static void scan_in_place(const test_device *device, plait_data section) {
    assert_ok(plait_scan(device->context, PLAIT_SUM, section, section));
    assert_null(cap_problem(device));
}

static void free_and_compare(plait_array *array, column wanted) {
    assert_ok(plait_sync(plait_whole(array)));
    assert_int_equal(plait_array_count(array), wanted.count);
    assert_same_bytes(plait_array_memory(array), wanted.bytes, size_of(wanted));
    assert_ok(plait_array_free(array));
}

static void written_arrays_are_written_back(const test_device *device) {
    plait_array *arrays[ARRAYS];
    column wanted[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++) {
        column x = percent_of_cap(device, 20, i);
        wanted[i] = running_sums(running_sums(x));
        arrays[i] = wrap(x);
    }
    const uint64_t before = downloaded(device);
    for (size_t turn = 0; turn < 2 * ARRAYS; turn++)
        scan_in_place(device, plait_whole(arrays[turn % ARRAYS]));
    assert_true(downloaded(device) - before >= ARRAYS * size_of(wanted[0]) - device->memory_cap);
    for (size_t i = 0; i < ARRAYS; i++)
        free_and_compare(arrays[i], wanted[i]);
}

static void an_array_in_use_stays_while_idle_ones_leave_for_free(const test_device *device) {
    plait_array *idle[ARRAYS];
    column y = percent_of_cap(device, 20, ARRAYS), x = {0};
    plait_array *out = wrap(y);
    const uint64_t before = downloaded(device);
    for (size_t i = 0; i < ARRAYS; i++) {
        x = percent_of_cap(device, 20, i);
        idle[i] = wrap(x);
        assert_ok(plait_scan(device->context, PLAIT_SUM, plait_whole(idle[i]), plait_whole(out)));
    }
    assert_int_equal(downloaded(device), before);
    assert_null(cap_problem(device));
    free_and_compare(out, running_sums(x));
    for (size_t i = 0; i < ARRAYS; i++)
        assert_ok(plait_array_free(idle[i]));
}

static void arrays_that_fit_only_one_at_a_time_meet_in_a_call(const test_device *device) {
    column x = percent_of_cap(device, 60, 1), sums = running_sums(x);
    plait_array *in = wrap(x), *out = wrap(zeros(x.type, x.count));
    scan_in_place(device, plait_whole(in));
    assert_ok(plait_scan(device->context, PLAIT_SUM, plait_whole(in), plait_whole(out)));
    assert_null(cap_problem(device));
    free_and_compare(out, running_sums(sums));
    free_and_compare(in, sums);
}

static void an_array_may_be_larger_than_the_device(const test_device *device) {
    column x = percent_of_cap(device, 300, 2), wanted = running_sums(x);
    column part = slice(wanted, x.count / 2, 5000);
    memcpy(part.bytes, running_sums(part).bytes, size_of(part));
    plait_array *array = wrap(x), *odd = NULL;
    scan_in_place(device, plait_whole(array));
    scan_in_place(device, plait_part(array, x.count / 2, part.count));
    assert_ok(PLAIT_RUN(device->context, "x |> filter(it & 1)", plait_in("x", plait_whole(array)),
                        plait_out_new("out", &odd)));
    assert_null(cap_problem(device));
    free_and_compare(odd, kept_rows(wanted, binary(BIT_AND, wanted, i32(1))));
    free_and_compare(array, wanted);
}

static void streaming_makes_room_among_written_arrays(const test_device *device) {
    column x = percent_of_cap(device, 70, 3), wanted = running_sums(x);
    plait_array *array = wrap(x);
    scan_in_place(device, plait_whole(array));
    check_on(combining_trial("scan", PLAIT_SUM, percent_of_cap(device, 300, 4)), device);
    free_and_compare(array, wanted);
}

typedef struct host_writer {
    plait_array *array;
    _Atomic bool has_begun, has_ended;
    plait_status status;
} host_writer;

/* Slowly, so that evictions come while it is at work. */
static void *fill_with_nines(void *shared) {
    host_writer *writer = shared;
    plait_context *serial;
    writer->status = plait_open("serial", &serial);
    writer->has_begun = true;
    if (writer->status == PLAIT_OK)
        writer->status =
            PLAIT_RUN(serial, "i32(range(n)) |> repeat(2000, it * 3) |> map(it & 0 | 9)",
                      plait_in("n", PLAIT_SCALAR(plait_array_count(writer->array))),
                      plait_out("out", plait_whole(writer->array), NULL));
    plait_close(serial);
    writer->has_ended = true;
    return NULL;
}

static void eviction_spares_an_array_being_written_on_the_host(const test_device *device) {
    column x = percent_of_cap(device, 50, 5), nines = zeros(x.type, x.count);
    for (size_t row = 0; row < x.count; row++)
        set_integer(nines, row, 9);
    plait_array *other = wrap(percent_of_cap(device, 50, 6));
    host_writer writer = {.array = wrap(x)};
    scan_in_place(device, plait_whole(writer.array));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fill_with_nines, &writer), 0);
    while (!writer.has_begun)
        sched_yield();
    usleep(2000);
    do
        scan_in_place(device, plait_whole(other));
    while (!writer.has_ended);
    pthread_join(thread, NULL);
    assert_int_equal(writer.status, PLAIT_OK);
    free_and_compare(writer.array, nines);
    assert_ok(plait_array_free(other));
}

static const test_entry tests[] = {
    TEST_IN_WAYS(eviction_spares_an_array_being_written_on_the_host, STREAMED),
    TEST_IN_WAYS(written_arrays_are_written_back, STREAMED),
    TEST_IN_WAYS(an_array_in_use_stays_while_idle_ones_leave_for_free, STREAMED),
    TEST_IN_WAYS(arrays_that_fit_only_one_at_a_time_meet_in_a_call, STREAMED),
    TEST_IN_WAYS(an_array_may_be_larger_than_the_device, STREAMED),
    TEST_IN_WAYS(streaming_makes_room_among_written_arrays, STREAMED),
};
const test_topic eviction_topic = {tests, COUNT_OF(tests)};
