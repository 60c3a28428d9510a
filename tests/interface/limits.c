/* Programs at the published limits work, and programs past them are refused. */
#include "support/devices.h"
#include "support/harness.h"

static const int64_t x[] = {0, 1, 2};

static const char *repeated(const char *piece, size_t times) {
    size_t length = strlen(piece);
    char *text = test_memory(length * times + 1);
    for (size_t i = 0; i < length * times; i++)
        text[i] = piece[i % length];
    return text;
}

static plait_status run_on_x(const char *text, int64_t *y) {
    return PLAIT_RUN(any_context(), text, plait_in("x", PLAIT_SPAN(x, 3)),
                     plait_out("y", PLAIT_SPAN(y, 3), NULL));
}

/* Requires y = slope * x + offset. */
static void assert_within_limits(const char *text, int64_t slope, int64_t offset) {
    int64_t y[3];
    assert_ok(run_on_x(text, y));
    assert_elements(int64_t, y, offset, slope + offset, 2 * slope + offset);
}

/* The message has to say what the limit is. */
static void assert_past_limit(const char *text, const char *limit) {
    int64_t y[3];
    assert_error(run_on_x(text, y), PLAIT_ERROR_PROGRAM, limit);
}

static void length_of_the_text(void) {
    assert_within_limits(text_of("%65536s", "y = x"), 1, 0);
    assert_past_limit(text_of("%65537s", "y = x"), "536");
}

static void depth_of_an_expression(void) {
    static const char *const nestings[][2] = {{"(", ")"},   {"abs(", ")"}, {"x[", "]"}, {"~", ""},
                                              {"x?", ":0"}, {"0?0:", ""},  {"", "|x"}};
    static const size_t depths[] = {490, 510, 12000};
    for (size_t i = 0; i < COUNT_OF(nestings); i++)
        for (size_t d = 0; d < COUNT_OF(depths); d++) {
            const char *text = text_of("y = %sx%s", repeated(nestings[i][0], depths[d]),
                                       repeated(nestings[i][1], depths[d]));
            if (depths[d] < 500)
                assert_within_limits(text, 1, 0);
            else
                assert_past_limit(text, "500");
        }
}

static const char *program_of_additions(size_t hundreds) {
    return text_of("y=x%s", repeated(text_of(";y=y%s", repeated("+x", 100)), hundreds));
}

static void number_of_operations(void) {
    assert_within_limits(program_of_additions(195), 19501, 0);
    assert_past_limit(program_of_additions(205), "000");
}

static void number_of_statements(void) {
    assert_within_limits(text_of("y = x%s", repeated("; y = y + 1", 255)), 1, 255);
    assert_past_limit(text_of("y = x%s", repeated("; y = y + 1", 256)), "256");
}

static void length_of_a_name(void) {
    const char *longest = repeated("n", PLAIT_MAX_NAME);
    assert_within_limits(text_of("%s = x; y = %s", longest, longest), 1, 0);
    assert_past_limit(text_of("%sn = x; y = %sn", longest, longest), "63");

    int y = 0;
    const plait_arg output = plait_out("out", PLAIT_SPAN(&y, 1), NULL);
    assert_ok(PLAIT_RUN(any_context(), longest, plait_in(longest, PLAIT_SCALAR(7)), output));
    assert_int_equal(y, 7);
    assert_int_not_equal(PLAIT_RUN(any_context(), longest,
                                   plait_in(text_of("%sn", longest), PLAIT_SCALAR(7)), output),
                         PLAIT_OK);
}

static const char *program_of_gathers(int stored) {
    const char *text = "t0 = x + 1";
    for (int i = 1; i < stored; i++)
        text = text_of("%s; t%d = t%d[x] + 1", text, i, i - 1);
    return text_of("%s; y = t%d[x]", text, stored - 1);
}

static void number_of_stored_temporaries(void) {
    assert_within_limits(program_of_gathers(96), 1, 96);
    assert_past_limit(program_of_gathers(97), "96");
}

static void sorts_take_stored_temporaries(void) {
    assert_within_limits(text_of("y = x%s", repeated(" |> map(-it) |> sort", 10)), 1, 0);
    assert_past_limit(text_of("y = x%s", repeated(" |> map(-it) |> sort", 100)), "96");
}

/* Planning goes on to the end of a stage after an error, whatever the first binding is. */
static void the_last_temporary_may_run_out_in_any_sort(void) {
    for (size_t sorts = 90; sorts <= 96; sorts++) {
        int64_t y[3];
        const char *text =
            text_of("t = x%s; y = x |> sort(by = (x * 1.5, x * 2.5, x, x)) |> map(it + x)",
                    repeated(" |> sort", sorts));
        assert_error(PLAIT_RUN(any_context(), text, plait_out("y", PLAIT_SPAN(y, 3), NULL),
                               plait_in("x", PLAIT_SPAN(x, 3))),
                     PLAIT_ERROR_PROGRAM, "96");
    }
}

static const char *program_of_reductions(int count) {
    const char *text = "", *sum = "y = x";
    for (int i = 0; i < count; i++) {
        text = text_of("%ss%d = x + %d |> reduce(min);", text, i, i);
        sum = text_of("%s + s%d", sum, i);
    }
    return text_of("%s%s", text, sum);
}

static void number_of_reductions(void) {
    assert_within_limits(program_of_reductions(128), 1, 127 * 128 / 2);
    assert_past_limit(program_of_reductions(129), "128");
}

static plait_status add_inputs(plait_context *context, size_t inputs, int64_t *y) {
    plait_arg args[PLAIT_MAX_BINDINGS + 1] = {plait_out("out", PLAIT_SPAN(y, 3), NULL)};
    const char *text = "";
    for (size_t i = 1; i <= inputs; i++) {
        args[i] = plait_in(text_of("x%zu", i), PLAIT_SPAN(x, 3));
        text = text_of("%s + %s", text, args[i].name);
    }
    return plait_run(context, text, args, inputs + 1);
}

static void number_of_bindings(const test_device *device) {
    int64_t y[3];
    /* OpenCL promises only 1,024 bytes of kernel arguments, which hold 61 arrays. */
    bool is_opencl = strncmp(device->name, "opencl", strlen("opencl")) == 0;
    int64_t inputs = is_opencl ? 60 : PLAIT_MAX_BINDINGS - 1;
    assert_ok(add_inputs(device->context, (size_t)inputs, y));
    assert_elements(int64_t, y, 0, inputs, 2 * inputs);
    if (add_inputs(device->context, PLAIT_MAX_BINDINGS - 1, y) != PLAIT_OK)
        assert_non_null(strstr(plait_error(), "bytes of kernel arguments"));
    assert_int_not_equal(add_inputs(device->context, PLAIT_MAX_BINDINGS, y), PLAIT_OK);
    assert_non_null(strstr(plait_error(), "64"));
}

static const test_entry tests[] = {
    TEST(length_of_the_text),
    TEST(depth_of_an_expression),
    TEST(number_of_operations),
    TEST(number_of_statements),
    TEST(length_of_a_name),
    TEST(number_of_stored_temporaries),
    TEST(sorts_take_stored_temporaries),
    TEST(the_last_temporary_may_run_out_in_any_sort),
    TEST(number_of_reductions),
    TEST_ON_EACH_DEVICE(number_of_bindings),
};
const test_topic limits_topic = {tests, COUNT_OF(tests)};
