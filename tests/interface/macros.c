/* The macros and inline functions that describe data. */
#include "oracle/value.h"
#include "support/devices.h"
#include "support/harness.h"

static void types_have_names_and_sizes(void) {
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        assert_string_equal(plait_type_name(type), facts[type].name);
        assert_int_equal(plait_type_size(type), facts[type].size);
    }
    assert_null(plait_type_name(PLAIT_TYPE_COUNT));
    assert_null(plait_type_name((plait_type)-1));
    assert_int_equal(plait_type_size(PLAIT_TYPE_COUNT), 0);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): c_type is a type name. */
#define DESCRIPTIONS_OF(c_type, type)                                             \
    {                                                                             \
        type, PLAIT_SPAN((c_type[1]){0}, 1), PLAIT_SPAN((const c_type[1]){0}, 1), \
            PLAIT_SCALAR((c_type)1)                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

static void macros_find_each_c_type_and_its_constness(void) {
    const struct {
        plait_type type;
        plait_data span, const_span, one;
    } cases[] = {
        DESCRIPTIONS_OF(bool, PLAIT_BOOL),
        DESCRIPTIONS_OF(char, (char)-1 < (char)1 ? PLAIT_I8 : PLAIT_U8),
        DESCRIPTIONS_OF(int8_t, PLAIT_I8),
        DESCRIPTIONS_OF(int16_t, PLAIT_I16),
        DESCRIPTIONS_OF(int32_t, PLAIT_I32),
        DESCRIPTIONS_OF(int64_t, PLAIT_I64),
        DESCRIPTIONS_OF(long long, PLAIT_I64),
        DESCRIPTIONS_OF(uint8_t, PLAIT_U8),
        DESCRIPTIONS_OF(uint16_t, PLAIT_U16),
        DESCRIPTIONS_OF(uint32_t, PLAIT_U32),
        DESCRIPTIONS_OF(uint64_t, PLAIT_U64),
        DESCRIPTIONS_OF(unsigned long long, PLAIT_U64),
        DESCRIPTIONS_OF(float, PLAIT_F32),
        DESCRIPTIONS_OF(double, PLAIT_F64),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(cases[i].span.type, cases[i].type);
        assert_int_equal(cases[i].span.stride, facts[cases[i].type].size);
        assert_false(cases[i].span.read_only);
        assert_int_equal(cases[i].const_span.type, cases[i].type);
        assert_true(cases[i].const_span.read_only);
        assert_int_equal(cases[i].one.type, cases[i].type);

        double y = 0;
        assert_ok(PLAIT_RUN(any_context(), "y = k", plait_in("k", cases[i].one),
                            plait_out("y", PLAIT_SPAN(&y, 1), NULL)));
        assert_true(y == 1);
    }
}

static void assert_describes(plait_data data, plait_form form, plait_type type, const void *first,
                             ptrdiff_t stride) {
    assert_int_equal(data.form, form);
    assert_int_equal(data.type, type);
    assert_ptr_equal(data.at.address, first);
    assert_int_equal(data.count, 3);
    assert_int_equal(data.stride, stride);
}

static void spans_describe_their_memory(void) {
    float x[6] = {0};
    struct point {
        char tag;
        double height;
    } points[3] = {0};
    assert_describes(PLAIT_SPAN(x + 1, 3), PLAIT_FORM_SPAN, PLAIT_F32, x + 1, 4);
    assert_describes(plait_span(PLAIT_I16, x, 3), PLAIT_FORM_SPAN, PLAIT_I16, x, 2);
    assert_describes(PLAIT_STRIDED(x + 4, 3, -8), PLAIT_FORM_SPAN, PLAIT_F32, x + 4, -8);
    assert_describes(plait_strided(PLAIT_U8, x, 3, 5), PLAIT_FORM_SPAN, PLAIT_U8, x, 5);
    assert_describes(PLAIT_DEVICE_SPAN(x, 3), PLAIT_FORM_DEVICE_SPAN, PLAIT_F32, x, 4);
    assert_describes(plait_device_span(PLAIT_U64, x, 3), PLAIT_FORM_DEVICE_SPAN, PLAIT_U64, x, 8);
    assert_describes(PLAIT_FIELD(points, height, 3), PLAIT_FORM_SPAN, PLAIT_F64, &points->height,
                     sizeof *points);
    assert_true(PLAIT_FIELD((const struct point *)points, height, 3).read_only);
}

static int calls;

static int *counted(int *pointer) {
    calls++;
    return pointer;
}

static void macros_evaluate_each_argument_once(void) {
    int x[] = {1, 2}, y[] = {0, 0};
    calls = 0;
    assert_ok(PLAIT_RUN(any_context(), "y = x + k", plait_in("x", PLAIT_SPAN(counted(x), 2)),
                        plait_in("k", PLAIT_SCALAR(*counted(x))),
                        plait_out("y", PLAIT_STRIDED(counted(y), 2, sizeof *y), NULL)));
    assert_int_equal(calls, 3);
    assert_elements(int, y, 2, 3);
}

static const test_entry tests[] = {
    TEST(types_have_names_and_sizes),
    TEST(macros_find_each_c_type_and_its_constness),
    TEST(spans_describe_their_memory),
    TEST(macros_evaluate_each_argument_once),
};
const test_topic macros_topic = {tests, COUNT_OF(tests)};
