/* plait_scan, plait_exscan, plait_reduce and plait_compact. */
#include <math.h>

#include "support/trial.h"

static const struct {
    plait_status (*call)(plait_context *, plait_op, plait_data, plait_data);
    column (*result_from)(column all_totals);
} primitives[] = {
    {plait_scan, scan_from}, {plait_exscan, exscan_from}, {plait_reduce, reduction_from}};

static void check_primitives(plait_context *context, plait_op op, plait_type from, plait_type to) {
    column x = values_to_combine(op, from, 2051, 1), running = totals_in(to, op, x, all_rows);
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        column y = zeros(to, x.count), wanted = zeros(to, x.count);
        column result = primitives[i].result_from(running);
        memcpy(wanted.bytes, result.bytes, size_of(result));
        assert_ok(primitives[i].call(context, op, span_of(x), span_of(y)));
        assert_same_bytes(y.bytes, wanted.bytes, size_of(y));
    }
}

static void every_operator_on_every_type(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++)
        for (plait_op op = PLAIT_SUM; op <= PLAIT_XOR && is_type_tested(type); op++) {
            if (combined_type(op, type) == NO_TYPE)
                continue;
            check_primitives(any_context(), op, type, combined_type(op, type));
            if (type != PLAIT_BOOL)
                check_primitives(any_context(), op, type, type);
        }
}

static void sums_on_each_device(const test_device *device) {
    check_primitives(device->context, PLAIT_SUM, PLAIT_I32, PLAIT_I32);
}

static void compact_keeps_what_is_not_zero(const test_device *device) {
    float x[] = {0, 3, -0.0F, INFINITY, 0x1p-149F, 0, NAN};
    size_t kept = 0;
    assert_ok(plait_compact(device->context, PLAIT_SPAN(x, 7), PLAIT_SPAN(x, 7), &kept));
    assert_int_equal(kept, 4);
    assert_elements(float, x, 3, INFINITY, 0x1p-149F);
    assert_true(isnan(x[3]));
    assert_elements(float, x + 4, 0x1p-149F, 0, NAN);

    float y[3] = {0};
    assert_ok(plait_compact(device->context, PLAIT_SPAN(x, 3), PLAIT_SPAN(y, 3), NULL));
    assert_same_bytes(y, x, sizeof y);
    assert_error(plait_compact(device->context, PLAIT_SPAN(x, 7), PLAIT_SPAN(y, 3), &kept),
                 PLAIT_ERROR_TOO_SHORT, "6");
    assert_int_equal(kept, 6);
}

static void bad_operators_and_outputs_are_errors(void) {
    plait_context *context = any_context();
    float x[] = {1, 2};
    int y[] = {0, 0};
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        const plait_data reals = PLAIT_SPAN(x, 2);
        assert_refused(primitives[i].call(context, (plait_op)COMBINER_COUNT, reals, reals));
        assert_refused(primitives[i].call(context, (plait_op)-1, reals, reals));
        assert_int_not_equal(primitives[i].call(context, PLAIT_XOR, reals, reals), PLAIT_OK);
        assert_int_not_equal(primitives[i].call(context, PLAIT_SUM, reals, PLAIT_SPAN(y, 2)),
                             PLAIT_OK);
        assert_error(primitives[i].call(context, PLAIT_SUM, reals, PLAIT_SPAN(x, 0)),
                     PLAIT_ERROR_TOO_SHORT, "");
    }
    assert_elements(float, x, 1, 2);
    assert_elements(int, y, 0, 0);
}

static const test_entry tests[] = {
    TEST(every_operator_on_every_type),
    TEST_ON_EACH_DEVICE(sums_on_each_device),
    TEST_ON_EACH_DEVICE(compact_keeps_what_is_not_zero),
    TEST(bad_operators_and_outputs_are_errors),
};
const test_topic primitives_topic = {tests, COUNT_OF(tests)};
