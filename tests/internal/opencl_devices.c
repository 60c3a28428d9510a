/* Poses an OpenCL device as one with other limits, and compares it with the CPU.
 * The inputs are small, so that Oclgrind can run the tests of its own name. */
#include "api/context.h"
#include "core/error.h"
#include "core/util.h"
#include "gpu/device.h"
#include "gpu/opencl/api.h"

#include <float.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { ROWS = 2500, SKIPPED = 77 };

static plait_context *reference, *context;
static pl_device_facts *facts;
static float x[ROWS], y[ROWS], expected[ROWS];

#define assert_says(text) assert_non_null(strstr(plait_error(), text))

static void assert_ok(plait_status status) {
    if (status != PLAIT_OK)
        fail_msg("%s", plait_error());
}

static int open_device(void **state) {
    (void)state;
    for (size_t i = 0; i < ROWS; i++)
        x[i] = (float)(i * 7919 % 1000) / 7 - 50;
    assert_ok(plait_open("opencl", &context));
    facts = &context->gpu->facts;
    return 0;
}

static int close_device(void **state) {
    (void)state;
    plait_close(context);
    return 0;
}

static plait_status run(plait_context *on, const char *text, size_t rows, float *out,
                        size_t *count) {
    return PLAIT_RUN(on, text, plait_in("x", PLAIT_SPAN(x, rows)),
                     plait_out("out", PLAIT_SPAN(out, ROWS), count));
}

static void assert_agrees(const char *text, size_t rows) {
    size_t count, expected_count;
    assert_ok(run(reference, text, rows, expected, &expected_count));
    assert_ok(run(context, text, rows, y, &count));
    assert_int_equal(count, expected_count);
    assert_memory_equal(y, expected, count * sizeof *y);
}

static void assert_all_agree(void) {
    static const char *const texts[] = {
        "x |> filter(it > 0) |> scan(sum)",
        "x |> scan(sum) |> filter(i32(it) & 1) |> reduce(sum)",
        "i32(x) |> exscan(sum) |> map(f32(it + index))",
    };
    static const size_t lengths[] = {1, 100, 2048, ROWS};
    for (size_t i = 0; i < PL_LENGTH(texts); i++) {
        for (size_t j = 0; j < PL_LENGTH(lengths); j++)
            assert_agrees(texts[i], lengths[j]);
    }
    assert_int_equal(run(context, "x + x[index + (index >= 1234) * 9999]", ROWS, y, NULL),
                     PLAIT_ERROR_FAULT);
    assert_says("position 11233 is out of range in row 1234");
}

static bool runs_groups(void) {
    if (facts->lanes == 1)
        print_message("this device takes its rows serially\n");
    return facts->lanes > 1;
}

static void oclgrind_groups_of_one_warp(void **state) {
    (void)state;
    if (!runs_groups())
        skip();
    facts->max_threads = facts->lanes;
    assert_all_agree();
}

static void oclgrind_groups_of_several_warps(void **state) {
    (void)state;
    if (!runs_groups())
        skip();
    facts->max_threads = 4 * facts->lanes;
    facts->local_bytes = 4096;
    assert_all_agree();
}

static void oclgrind_keys_and_operators(void **state) {
    (void)state;
    static const char *const texts[] = {
        "x |> filter(it > 0) |> reduce(sum, by = it > 40)",
        "(1, x) |> scan((left.0 * right.0, left.1 * right.0 + right.1), (1, 0)) |> map(it.1)",
        "x |> unique(by = i32(it) / 40) |> argmax",
        "x |> expand(i32(it) & 1) |> map(it + search(x, 1000))",
    };
    facts->max_threads = 2 * facts->lanes;
    for (size_t i = 0; i < PL_LENGTH(texts); i++) {
        assert_agrees(texts[i], 100);
        assert_agrees(texts[i], ROWS);
    }
}

static void oclgrind_sorts_and_scatters(void **state) {
    (void)state;
    facts->max_threads = 2 * facts->lanes;
    assert_agrees("x |> sort(by = u8(it)) |> scatter(index % 100, 100, sum)", 700);
    assert_agrees("u8(x) |> histogram(100)", 700);
}

static void oclgrind_chunks_within_the_largest_buffer(void **state) {
    (void)state;
    facts->max_threads = 2 * facts->lanes;
    facts->max_allocation = 8192;
    assert_agrees("x |> filter(it > 0) |> scan(sum)", ROWS);
    assert_agrees("x |> reduce(sum)", ROWS);
    assert_int_equal(run(context, "x + x[len(x) - 1 - index]", ROWS, y, NULL), PLAIT_ERROR_MEMORY);
    assert_says("opencl:0");
    assert_says("its largest buffer has 8192");
}

static void oclgrind_groups_smaller_than_a_warp(void **state) {
    (void)state;
    facts->max_threads = 1;
    assert_all_agree();
}

/* Newer PoCL releases have the shuffles of Intel's and AMD's GPUs. */
static void run_with_shuffles(pl_shuffles shuffles, const char *extension) {
    static char extensions[16384];
    pl_opencl.clGetDeviceInfo(pl_opencl_device(0), CL_DEVICE_EXTENSIONS, sizeof extensions,
                              extensions, NULL);
    if (!strstr(extensions, extension)) {
        print_message("this device lacks %s\n", extension);
        skip();
    }
    facts->shuffles = shuffles;
    facts->lanes = 16;
    facts->max_threads = 64;
    assert_all_agree();
}

static void groups_with_intel_shuffles(void **state) {
    (void)state;
    run_with_shuffles(PL_SHUFFLES_INTEL, "cl_intel_required_subgroup_size");
}

static void groups_with_khronos_shuffles(void **state) {
    (void)state;
    run_with_shuffles(PL_SHUFFLES_KHRONOS, "cl_khr_subgroup_shuffle");
}

static void assert_refused(const char *text, const char *lacking) {
    memset(y, 0, sizeof y);
    assert_int_equal(run(context, text, ROWS, y, NULL), PLAIT_ERROR_DEVICE);
    assert_says("opencl:0");
    assert_says(lacking);
    assert_memory_equal(y, (float[ROWS]){0}, sizeof y);
}

static void what_a_device_lacks_is_refused_before_any_pass(void **state) {
    (void)state;
    facts->has_f64 = facts->has_exact_divide = facts->has_wide_atomics = false;
    assert_refused("x |> map(index) |> scatter(0, 1, max)", "64-bit atomic");
    assert_refused("m = x |> reduce(max); f32(f64(x) * m)", "lacks f64");
    assert_refused("x / 3", "division");
    assert_refused("sqrt(x)", "square roots");
    assert_int_equal(plait_read_counter(context, PLAIT_PASSES), 0);
    facts->has_denormals = false;
    assert_refused("x + x", "denormals");
    assert_refused("x |> scatter(index, len(x), sum)", "denormals");
    assert_int_equal(plait_read_counter(context, PLAIT_PASSES), 0);
    assert_agrees("x", ROWS);
}

static void wide_sums_need_no_wide_atomics(void **state) {
    (void)state;
    facts->has_wide_atomics = false;
    assert_agrees("x |> map(index * 3000000000) |> scatter(index % 7, 7, sum)", ROWS);
    assert_agrees("x |> map(index * 3000000000) |> scatter(index % 7, 5000, sum) |> filter(it)",
                  ROWS);
}

static void numbers_round_to_f32_without_f64(void **state) {
    (void)state;
    facts->has_f64 = false;
    static const double numbers[] = {0.1,
                                     -0.0,
                                     1e-300,
                                     0x1p-150,
                                     0x1.0001p-150,
                                     0x3p-150,
                                     0x1.fffffffp-127,
                                     FLT_MIN,
                                     0x1.000001p0,
                                     0x1.000003p0,
                                     -0x1.0000010000001p0,
                                     FLT_MAX,
                                     0x1.ffffffp127,
                                     -1e300,
                                     INFINITY,
                                     NAN};
    x[0] = 1;
    for (size_t i = 0; i < PL_LENGTH(numbers); i++) {
        assert_ok(PLAIT_RUN(context, "x * number", plait_in("x", PLAIT_SPAN(x, 1)),
                            plait_in("number", plait_real(numbers[i])),
                            plait_out("out", PLAIT_SPAN(y, 1), NULL)));
        float rounded = (float)numbers[i];
        if (isnan(rounded))
            assert_true(isnan(y[0]));
        else
            assert_memory_equal(y, &rounded, sizeof rounded);
    }
}

static int launches_left;

static plait_status launch_or_fail(pl_device *device, int queue, const pl_launch *launch) {
    if (launches_left-- == 0)
        return pl_fail(PLAIT_ERROR_DEVICE, "it caught fire");
    return pl_opencl_driver.launch(device, queue, launch);
}

static void a_failure_in_any_chunk_is_reported_and_passes(void **state) {
    (void)state;
    static pl_driver failing;
    failing = pl_opencl_driver;
    failing.launch = launch_or_fail;
    context->gpu->driver = &failing;
    facts->max_threads = facts->lanes;
    facts->max_allocation = 8192;
    int failures = 0;
    for (launches_left = 0; run(context, "x |> scan(sum)", ROWS, y, NULL) != PLAIT_OK;
         launches_left = ++failures)
        assert_string_equal(plait_error(), "opencl:0: it caught fire");
    assert_true(failures > 10);
    launches_left = -1;
    assert_agrees("x |> scan(sum)", ROWS);
}

#define ON_A_NEW_CONTEXT(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)

int main(int argc, char **argv) {
    if (plait_open("opencl", &context) != PLAIT_OK ||
        plait_open("serial", &reference) != PLAIT_OK) {
        printf("Skipped: %s\n", plait_error());
        return SKIPPED;
    }
    plait_close(context);
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        ON_A_NEW_CONTEXT(oclgrind_groups_of_one_warp),
        ON_A_NEW_CONTEXT(oclgrind_groups_of_several_warps),
        ON_A_NEW_CONTEXT(oclgrind_keys_and_operators),
        ON_A_NEW_CONTEXT(oclgrind_sorts_and_scatters),
        ON_A_NEW_CONTEXT(oclgrind_chunks_within_the_largest_buffer),
        ON_A_NEW_CONTEXT(oclgrind_groups_smaller_than_a_warp),
        ON_A_NEW_CONTEXT(groups_with_intel_shuffles),
        ON_A_NEW_CONTEXT(groups_with_khronos_shuffles),
        ON_A_NEW_CONTEXT(what_a_device_lacks_is_refused_before_any_pass),
        ON_A_NEW_CONTEXT(wide_sums_need_no_wide_atomics),
        ON_A_NEW_CONTEXT(numbers_round_to_f32_without_f64),
        ON_A_NEW_CONTEXT(a_failure_in_any_chunk_is_reported_and_passes),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    plait_close(reference);
    return failures;
}
