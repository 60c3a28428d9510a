/* Preparing, describing and caching programs, and outputs that plait sizes. */
#include "support/devices.h"
#include "support/harness.h"

static const char pipeline[] = "y = 3*x + 1 |> filter(it > limit) |> scan(sum)";
static const int x[] = {5, 1, 4, 2};

static uint64_t preparations(const plait_context *context) {
    return plait_read_counter(context, PLAIT_PLANS_BUILT) +
           plait_read_counter(context, PLAIT_KERNELS_COMPILED);
}

static plait_program *prepare_pipeline(plait_context *context) {
    const plait_arg args[] = {plait_in("x", plait_span(PLAIT_I32, NULL, 0)),
                              plait_in("limit", PLAIT_SCALAR(0)),
                              plait_out("y", plait_span(PLAIT_I32, NULL, 0), NULL)};
    plait_program *program = NULL;
    assert_ok(plait_prepare(context, pipeline, args, COUNT_OF(args), &program));
    return program;
}

static void assert_executes(plait_program *program) {
    int y[] = {-1, -1, -1, -1};
    size_t kept = 0;
    const plait_arg args[] = {plait_in("x", PLAIT_SPAN(x, 4)), plait_in("limit", PLAIT_SCALAR(10)),
                              plait_out("y", PLAIT_SPAN(y, 4), &kept)};
    assert_ok(plait_execute(program, args, COUNT_OF(args)));
    assert_int_equal(kept, 2);
    assert_elements(int, y, 16, 29, -1, -1);
}

static void a_prepared_program_is_planned_once_and_outlives_its_context(const test_device *device) {
    plait_context *context = open_again(device);
    plait_program *program = prepare_pipeline(context);
    assert_int_equal(plait_read_counter(context, PLAIT_PLANS_BUILT), 1);
    assert_executes(program);
    assert_executes(program);
    assert_int_equal(plait_read_counter(context, PLAIT_PLANS_BUILT), 1);
    plait_close(context);
    assert_executes(program);
    plait_program_free(program);
}

/* The header leaves open whether such a call is planned afresh or refused. */
static void other_bindings_never_run_under_a_stale_plan(void) {
    static const double real_x[] = {5, 1, 4, 2};
    plait_program *program = prepare_pipeline(any_context());
    double y[] = {0, 0, 0, 0};
    plait_arg args[] = {plait_in("x", PLAIT_SPAN(real_x, 4)), plait_in("limit", PLAIT_SCALAR(10)),
                        plait_out("y", PLAIT_SPAN(y, 4), NULL)};
    if (plait_execute(program, args, 3) == PLAIT_OK)
        assert_elements(double, y, 16, 29, 0, 0);
    else
        assert_elements(double, y, 0, 0, 0, 0);
    assert_int_not_equal(plait_execute(program, args + 1, 2), PLAIT_OK);
    assert_executes(program);
    plait_program_free(program);
}

static size_t count_above(plait_context *context, const char *text, size_t rows, plait_data limit) {
    int y[4];
    size_t kept = 0;
    assert_ok(PLAIT_RUN(context, text, plait_in("x", PLAIT_SPAN(x, rows)), plait_in("limit", limit),
                        plait_out("y", PLAIT_SPAN(y, 4), &kept)));
    return kept;
}

static void new_values_and_lengths_build_nothing(const test_device *device) {
    plait_context *context = device->context;
    assert_int_equal(count_above(context, pipeline, 4, PLAIT_SCALAR(10)), 2);
    assert_int_equal(count_above(context, pipeline, 4, plait_integer(10)), 2);
    assert_int_equal(count_above(context, pipeline, 4, plait_real(10.5)), 2);
    const uint64_t before = preparations(context);
    assert_int_equal(count_above(context, pipeline, 4, PLAIT_SCALAR(-70000)), 4);
    assert_int_equal(count_above(context, pipeline, 4, plait_integer(15)), 1);
    assert_int_equal(count_above(context, pipeline, 4, plait_real(6.5)), 3);
    assert_int_equal(count_above(context, text_of("%s", pipeline), 3, PLAIT_SCALAR(0)), 3);
    assert_int_equal(preparations(context), before);
}

static void the_cache_goes_by_the_text_and_not_its_address(void) {
    char text[] = "y = x |> filter(it > limit)";
    assert_int_equal(count_above(any_context(), text, 4, PLAIT_SCALAR(4)), 1);
    *strrchr(text, '>') = '<';
    assert_int_equal(count_above(any_context(), text, 4, PLAIT_SCALAR(4)), 2);
}

static void the_cache_goes_by_the_names_of_the_bindings(void) {
    char first[] = "a", second[] = "b";
    int y = 0;
    const plait_arg args[] = {plait_in(first, PLAIT_SCALAR(5)), plait_in(second, PLAIT_SCALAR(3)),
                              plait_out("y", PLAIT_SPAN(&y, 1), NULL)};
    assert_ok(plait_run(any_context(), "y = a - b", args, 3));
    assert_int_equal(y, 2);
    first[0] = 'b', second[0] = 'a';
    assert_ok(plait_run(any_context(), "y = a - b", args, 3));
    assert_int_equal(y, -2);
}

static void a_prepared_program_survives_a_full_cache(void) {
    plait_program *program = prepare_pipeline(any_context());
    for (int i = 0; i < (is_quick() ? 300 : 5000); i++) {
        const char *text = text_of("y = x + %d |> filter(it > limit)", i);
        assert_int_equal(count_above(any_context(), text, 4, PLAIT_SCALAR(i + 1)), 3);
    }
    assert_executes(program);
    plait_program_free(program);
}

static void assert_array_holds(plait_array *array, plait_type type, const void *values,
                               size_t count) {
    assert_int_equal(plait_array_type(array), type);
    assert_int_equal(plait_array_count(array), count);
    assert_ok(plait_sync(plait_whole(array)));
    if (count > 0)
        assert_same_bytes(plait_array_memory(array), values, count * plait_type_size(type));
    assert_ok(plait_array_free(array));
}

static void new_outputs_have_the_results_type_and_length(const test_device *device) {
    plait_array *sums = NULL, *none = NULL, *peak = NULL, *halves = NULL;
    assert_ok(PLAIT_RUN(device->context,
                        "sums = x |> filter(it > 1) |> scan(sum); none = x |> filter(it > 9);"
                        "peak = x |> reduce(max); halves = range(peak) * 0.5f",
                        plait_in("x", PLAIT_SPAN(x, 4)), plait_out_new("sums", &sums),
                        plait_out_new("none", &none), plait_out_new("peak", &peak),
                        plait_out_new("halves", &halves)));
    assert_array_holds(sums, PLAIT_I64, (int64_t[]){5, 9, 11}, 3);
    assert_array_holds(none, PLAIT_I32, x, 0);
    assert_array_holds(peak, PLAIT_I32, x, 1);
    assert_array_holds(halves, PLAIT_F32, (float[]){0, 0.5F, 1, 1.5F, 2}, 5);
}

static void a_failed_call_creates_no_output(const test_device *device) {
    plait_array *const untouched = test_memory(1);
    plait_array *y = untouched;
    assert_error(PLAIT_RUN(device->context, "y = 1 / (x - 4)", plait_in("x", PLAIT_SPAN(x, 4)),
                           plait_out_new("y", &y)),
                 PLAIT_ERROR_FAULT, "row 2");
    assert_error(PLAIT_RUN(device->context, "y = range(n)",
                           plait_in("n", PLAIT_SCALAR(INT64_MAX / 2)), plait_out_new("y", &y)),
                 PLAIT_ERROR_MEMORY, "");
    assert_ptr_equal(y, untouched);
}

static void describe_lists_the_assigned_names(void) {
    static const char text[] = "peak = b |> reduce(max); scaled = b / peak; sums = a |> scan(sum);"
                               "kept = a |> filter(it); a > k";
    static const plait_result_info expected[] = {
        {"peak", PLAIT_F32, true, true, 0},        {"scaled", PLAIT_F32, false, false, 1 << 2},
        {"sums", PLAIT_U64, false, false, 0},      {"kept", PLAIT_U8, false, false, 0},
        {"out", PLAIT_BOOL, false, false, 1 << 1},
    };
    const plait_arg inputs[] = {plait_in("k", plait_integer(1)),
                                plait_in("a", plait_span(PLAIT_U8, x, 4)),
                                plait_in("b", plait_span(PLAIT_F32, x, 4))};
    plait_result_info results[COUNT_OF(expected)] = {0};
    size_t count = 0;
    assert_ok(plait_describe(text, inputs, 3, results, 2, &count));
    assert_int_equal(count, COUNT_OF(expected));
    assert_string_equal(results[2].name, "");

    assert_ok(plait_describe(text, inputs, 3, results, COUNT_OF(results), &count));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_string_equal(results[i].name, expected[i].name);
        assert_int_equal(results[i].type, expected[i].type);
        assert_int_equal(results[i].is_scalar, expected[i].is_scalar);
        assert_int_equal(results[i].is_read, expected[i].is_read);
        assert_int_equal(results[i].elementwise_of, expected[i].elementwise_of);
    }
}

static const test_entry tests[] = {
    TEST_ON_EACH_DEVICE(a_prepared_program_is_planned_once_and_outlives_its_context),
    TEST(other_bindings_never_run_under_a_stale_plan),
    TEST_ON_EACH_DEVICE(new_values_and_lengths_build_nothing),
    TEST(the_cache_goes_by_the_text_and_not_its_address),
    TEST(the_cache_goes_by_the_names_of_the_bindings),
    TEST(a_prepared_program_survives_a_full_cache),
    TEST_ON_EACH_DEVICE(new_outputs_have_the_results_type_and_length),
    TEST_ON_EACH_DEVICE(a_failed_call_creates_no_output),
    TEST(describe_lists_the_assigned_names),
};
const test_topic programs_topic = {tests, COUNT_OF(tests)};
