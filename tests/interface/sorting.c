/* plait_sort and plait_sort_pairs. */
#include "support/samples.h"
#include "support/workloads.h"

static void check_sort(plait_context *context, column keys) {
    column sorted = cycled(keys, keys.count, 1);
    assert_ok(plait_sort(context, span_of(sorted)));
    assert_same_bytes(sorted.bytes, in_order(keys).bytes, size_of(keys));
}

static void check_sort_pairs(plait_context *context, column keys, column values) {
    column sorted_keys = cycled(keys, keys.count, 1), sorted_values = cycled(values, keys.count, 1);
    column order = sorting_order(keys);
    assert_ok(plait_sort_pairs(context, span_of(sorted_keys), span_of(sorted_values)));
    assert_same_bytes(sorted_keys.bytes, gather(keys, order).bytes, size_of(keys));
    assert_same_bytes(sorted_values.bytes, gather(values, order).bytes, size_of(values));
}

static column awkward_keys(plait_type type, size_t count) {
    return cast(type, random_runs(edge_values(type), count, 1, type));
}

static void keys_and_values_of_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        column keys = awkward_keys(type, 301);
        check_sort(any_context(), keys);
        for (plait_type other = 0; other < PLAIT_TYPE_COUNT; other++)
            check_sort_pairs(any_context(), keys, random_values(other, keys.count, other));
    }
}

/* Under a small cap, the longest no longer fits on the device. */
static void sorts_on_each_device(const test_device *device) {
    const size_t lengths[] = {0, 1, 1001, device->way == STREAMED ? 600001 : sample_rows()};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        column keys = awkward_keys(PLAIT_F32, lengths[i]);
        check_sort(device->context, keys);
        check_sort_pairs(device->context, keys, cast(PLAIT_I32, row_numbers(keys.count)));
    }
    assert_null(cap_problem(device));
}

typedef struct record {
    uint8_t untouched;
    float key;
    int32_t value;
} record;

static void fields_of_one_array_of_structs(const test_device *device) {
    const size_t count = 3001;
    column keys = awkward_keys(PLAIT_F32, count), order = sorting_order(keys);
    record *got = test_memory(count * sizeof *got), *wanted = test_memory(count * sizeof *got);
    memset(got, 0x5a, count * sizeof *got);
    memset(wanted, 0x5a, count * sizeof *got);
    for (size_t row = 0; row < count; row++) {
        got[row].untouched = wanted[row].untouched = (uint8_t)row;
        got[row].key = (float)value_at(keys, row).real;
        got[row].value = (int32_t)row;
        wanted[row].value = (int32_t)value_at(order, row).bits;
        wanted[row].key = (float)value_at(keys, value_at(order, row).bits).real;
    }
    assert_ok(plait_sort_pairs(device->context, PLAIT_FIELD(got, key, count),
                               PLAIT_FIELD(got, value, count)));
    assert_same_bytes(got, wanted, count * sizeof *got);
}

static void a_section_is_sorted_where_it_lies(const test_device *device) {
    column x = awkward_keys(PLAIT_F32, 3001), wanted = cycled(x, x.count, 1);
    const column middle = slice(x, 7, 2000);
    memcpy(address_of(wanted, 7), in_order(middle).bytes, size_of(middle));
    plait_array *array = wrap(x);
    assert_ok(plait_sort(device->context, plait_part(array, 7, middle.count)));
    assert_ok(plait_array_free(array));
    assert_same_bytes(x.bytes, wanted.bytes, size_of(x));
}

static void bad_arguments_change_nothing(void) {
    plait_context *context = any_context();
    static const int fixed[] = {3, 2, 1};
    int keys[] = {3, 2, 1}, values[] = {6, 5, 4};
    const plait_data three_keys = PLAIT_SPAN(keys, 3);
    assert_error(plait_sort(context, PLAIT_SPAN(fixed, 3)), PLAIT_ERROR_ARGUMENT, "const");
    assert_refused(plait_sort_pairs(context, PLAIT_SPAN(fixed, 3), PLAIT_SPAN(values, 3)));
    assert_refused(plait_sort_pairs(context, three_keys, PLAIT_SPAN(fixed, 3)));
    assert_refused(plait_sort(context, PLAIT_SCALAR(1)));
    assert_refused(plait_sort_pairs(context, three_keys, PLAIT_SCALAR(1)));
    assert_refused(plait_sort(context, PLAIT_STRIDED(keys, 3, 0)));
    assert_refused(plait_sort(NULL, three_keys));
    assert_error(plait_sort_pairs(context, three_keys, three_keys), PLAIT_ERROR_ARGUMENT,
                 "overlap");
    assert_error(plait_sort_pairs(context, three_keys, PLAIT_SPAN(values, 2)), PLAIT_ERROR_LENGTH,
                 "values");
    assert_error(plait_sort_pairs(context, PLAIT_SPAN(keys, 2), PLAIT_SPAN(values, 3)),
                 PLAIT_ERROR_LENGTH, "keys");
    assert_elements(int, keys, 3, 2, 1);
    assert_elements(int, values, 6, 5, 4);
}

static const test_entry tests[] = {
    TEST(keys_and_values_of_every_type),
    TEST_ON_EACH_DEVICE(sorts_on_each_device),
    TEST_ON_EACH_DEVICE(fields_of_one_array_of_structs),
    TEST_ON_EACH_DEVICE(a_section_is_sorted_where_it_lies),
    TEST(bad_arguments_change_nothing),
};
const test_topic sorting_topic = {tests, COUNT_OF(tests)};
