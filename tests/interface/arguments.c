/* Malformed calls are refused, and change nothing. */
#include "support/devices.h"
#include "support/harness.h"

static const int x[] = {1, 2, 3, 4};
static int y[4];

static plait_arg good_input(void) {
    return plait_in("x", PLAIT_SPAN(x, 4));
}

static plait_arg good_output(void) {
    return plait_out("y", PLAIT_SPAN(y, 4), NULL);
}

static void assert_output_untouched(void) {
    assert_elements(int, y, 0, 0, 0, 0);
}

static void assert_run_refused(plait_arg input, plait_arg output, size_t case_number) {
    plait_status status = PLAIT_RUN(any_context(), "y = x", input, output);
    if (status != PLAIT_ERROR_ARGUMENT || !*plait_error())
        fail_test("case %zu: status %d", case_number, status);
    assert_output_untouched();
}

static void null_pointers_are_refused(void) {
    plait_context *context = any_context();
    const plait_arg args[] = {good_input(), good_output()};
    plait_program *program = NULL;
    plait_result_info result;
    size_t count = 0;
    assert_refused(plait_run(NULL, "y = x", args, 2));
    assert_refused(plait_run(context, NULL, args, 2));
    assert_refused(plait_run(context, "y = x", NULL, 2));
    assert_refused(plait_prepare(NULL, "y = x", args, 2, &program));
    assert_refused(plait_prepare(context, NULL, args, 2, &program));
    assert_refused(plait_prepare(context, "y = x", NULL, 2, &program));
    assert_refused(plait_prepare(context, "y = x", args, 2, NULL));
    assert_refused(plait_execute(NULL, args, 2));
    assert_refused(plait_describe(NULL, args, 1, &result, 1, &count));
    assert_refused(plait_describe("y = x", NULL, 1, &result, 1, &count));
    assert_refused(plait_describe("y = x", args, 1, NULL, 1, &count));
    assert_refused(plait_describe("y = x", args, 1, &result, 1, NULL));
    assert_refused(plait_devices(NULL, 1, &count));
    assert_refused(plait_devices(NULL, 0, NULL));
    assert_refused(plait_scan(NULL, PLAIT_SUM, args[0].data, args[1].data));
    assert_refused(plait_exscan(NULL, PLAIT_SUM, args[0].data, args[1].data));
    assert_refused(plait_reduce(NULL, PLAIT_SUM, args[0].data, args[1].data));
    assert_refused(plait_compact(NULL, args[0].data, args[1].data, &count));
    assert_null(program);
    assert_output_untouched();

    assert_ok(plait_prepare(context, "y = x", args, 2, &program));
    assert_refused(plait_execute(program, NULL, 2));
    plait_program_free(program);
}

static void null_is_harmless_where_there_is_nothing_to_do(void) {
    size_t count = 9;
    plait_close(NULL);
    plait_program_free(NULL);
    assert_ok(plait_array_free(NULL));
    assert_ok(PLAIT_RUN(any_context(), "y = x", plait_in("x", plait_span(PLAIT_I32, NULL, 0)),
                        plait_out("y", plait_span(PLAIT_I32, NULL, 0), &count)));
    assert_int_equal(count, 0);
}

static void malformed_data_is_refused(void) {
    plait_array *array = NULL;
    assert_ok(plait_array_new(PLAIT_I32, 4, &array));
    plait_data unknown_form = PLAIT_SPAN(y, 4), from_the_future = PLAIT_SPAN(y, 4);
    unknown_form.form = 99;
    from_the_future.reserved[4] = 1;
    const plait_data cases[] = {
        {.count = 0},
        unknown_form,
        plait_span(PLAIT_I32, NULL, 4),
        plait_strided(PLAIT_TYPE_COUNT, y, 4, 4),
        PLAIT_SPAN(y, SIZE_MAX),
        PLAIT_SPAN(y, SIZE_MAX / 4 + 2),
        PLAIT_STRIDED(y, 4, PTRDIFF_MAX),
        PLAIT_STRIDED(y, 4, PTRDIFF_MIN),
        plait_whole(NULL),
        plait_part(array, 1, 4),
        plait_part(array, 5, 0),
        plait_part(array, SIZE_MAX - 1, 4),
        from_the_future,
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_run_refused(plait_in("x", cases[i]), good_output(), i);
        assert_run_refused(good_input(), plait_out("y", cases[i], NULL), i);
    }
    assert_ok(plait_array_free(array));
}

static void what_cannot_be_written_is_refused_as_an_output(void) {
    const plait_arg cases[] = {
        plait_out("y", PLAIT_SPAN((const int *)y, 4), NULL),
        plait_out("y", PLAIT_STRIDED((const int *)y, 4, sizeof *y), NULL),
        plait_out("y", PLAIT_SCALAR(1), NULL),
        plait_out("y", plait_integer(1), NULL),
        plait_out_new("y", NULL),
        plait_out(NULL, PLAIT_SPAN(y, 4), NULL),
        {.name = "y", .data = PLAIT_SPAN(y, 4)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_run_refused(good_input(), cases[i], i);
    assert_refused(plait_scan(any_context(), PLAIT_SUM, good_input().data, cases[0].data));
    assert_output_untouched();
}

static void a_name_is_bound_once_in_each_direction(void) {
    int other[4] = {0};
    const plait_arg repeats[] = {good_input(), plait_out("y", PLAIT_SPAN(other, 4), NULL)};
    for (size_t i = 0; i < COUNT_OF(repeats); i++) {
        plait_status status =
            PLAIT_RUN(any_context(), "y = x", good_input(), good_output(), repeats[i]);
        assert_true(status == PLAIT_ERROR_ARGUMENT || status == PLAIT_ERROR_PROGRAM);
    }
    assert_output_untouched();
}

static void unequal_lengths_are_refused_before_any_write(const test_device *device) {
    static const size_t lengths[] = {3, 1, 0};
    int early[4] = {0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        plait_status status =
            PLAIT_RUN(device->context, "early = x + 1; m = x |> reduce(max); y = x + shorter + m",
                      good_input(), plait_in("shorter", PLAIT_SPAN(x, lengths[i])),
                      plait_out("early", PLAIT_SPAN(early, 4), NULL), good_output());
        assert_error(status, PLAIT_ERROR_LENGTH, "shorter");
        assert_error(status, PLAIT_ERROR_LENGTH, text_of("%zu", lengths[i]));
    }
    assert_elements(int, early, 0, 0, 0, 0);
    assert_output_untouched();
}

static void a_filtered_name_must_match_its_neighbours_too(const test_device *device) {
    int sums[4];
    assert_error(PLAIT_RUN(device->context, "t = x |> filter(it > 1); y = t + x", good_input(),
                           plait_out("y", PLAIT_SPAN(sums, 4), NULL)),
                 PLAIT_ERROR_LENGTH, "3");
}

static const test_entry tests[] = {
    TEST(null_pointers_are_refused),
    TEST(null_is_harmless_where_there_is_nothing_to_do),
    TEST(malformed_data_is_refused),
    TEST(what_cannot_be_written_is_refused_as_an_output),
    TEST(a_name_is_bound_once_in_each_direction),
    TEST_ON_EACH_DEVICE(unequal_lengths_are_refused_before_any_write),
    TEST_ON_EACH_DEVICE(a_filtered_name_must_match_its_neighbours_too),
};
const test_topic arguments_topic = {tests, COUNT_OF(tests)};
