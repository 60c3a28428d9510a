/* Opening contexts, listing devices, and the environment variables. */
#include <stdlib.h>

#include "support/devices.h"
#include "support/harness.h"

static void assert_works_and_close(plait_context *context) {
    int x[] = {1, 2, 3};
    assert_ok(plait_scan(context, PLAIT_SUM, PLAIT_SPAN(x, 3), PLAIT_SPAN(x, 3)));
    assert_elements(int, x, 1, 3, 6);
    plait_close(context);
}

/* Opens with the variable set, or unset if `setting` is NULL, and puts it back as it was. */
static plait_status open_under(const char *variable, const char *setting, const char *device,
                               int threads, plait_context **context) {
    const char *old = getenv(variable);
    const char *saved = old ? text_of("%s", old) : NULL;
    assert_int_equal(setting ? setenv(variable, setting, 1) : unsetenv(variable), 0);
    plait_options options = {.size = sizeof options, .threads = threads};
    plait_status status = plait_open_with(device, &options, context);
    assert_int_equal(saved ? setenv(variable, saved, 1) : unsetenv(variable), 0);
    return status;
}

static void the_version_matches_the_header(void) {
    assert_string_equal(plait_version(), PLAIT_VERSION);
}

static void a_new_context_has_counted_nothing(const test_device *device) {
    plait_context *context = open_again(device);
    for (plait_counter counter = 0; counter < PLAIT_COUNTER_COUNT; counter++)
        if (counter != PLAIT_DEVICE_PEAK || !device->is_gpu) /* Opening allocates a little. */
            assert_int_equal(plait_read_counter(context, counter), 0);
    assert_works_and_close(context);
}

static void the_list_says_which_devices_open(void) {
    size_t count = 0, again = 0;
    assert_ok(plait_devices(NULL, 0, &count));
    plait_device_info *devices = test_memory((count + 1) * sizeof *devices);
    assert_ok(plait_devices(devices, 1, &again));
    assert_int_equal(again, count);
    assert_string_equal(devices[1].name, "");

    assert_ok(plait_devices(devices, count, &again));
    size_t host_devices = 0;
    for (const plait_device_info *d = devices; d < devices + count; d++) {
        plait_context *context = NULL;
        assert_true(strlen(d->description) > 0);
        assert_error(plait_open(d->name, &context), d->available ? PLAIT_OK : PLAIT_ERROR_DEVICE,
                     "");
        plait_close(context);
        host_devices += d->available && (!strcmp(d->name, "serial") || !strcmp(d->name, "cpu"));
    }
    assert_int_equal(host_devices, 2);
}

static void unknown_devices_are_named_in_the_error(void) {
    static const char *const names[] = {"abacus",  "cpux",     "cuda:",           "cuda:x",
                                        "cuda:-1", "cuda:0x",  "cuda:4294967296", "cuda:999",
                                        "opencl:", "opencl:x", "opencl:999"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        plait_context *context = NULL;
        plait_status status = plait_open(names[i], &context);
        assert_true(status == PLAIT_ERROR_ARGUMENT || status == PLAIT_ERROR_DEVICE);
        assert_error(status, status, names[i]);
        assert_null(context);
    }
}

static void options_are_checked(void) {
    plait_context *context = NULL;
    assert_refused(plait_open("cpu", NULL));
    assert_refused(plait_open_with("cpu", &(plait_options){.size = 0}, &context));
    assert_refused(plait_open_with(
        "cpu", &(plait_options){.size = sizeof(plait_options), .threads = -1}, &context));
    assert_null(context);
    assert_ok(plait_open_with("cpu", NULL, &context));
    assert_works_and_close(context);
}

static void the_environment_chooses_the_default_device(void) {
    plait_context *context = NULL;
    assert_int_not_equal(open_under("PLAIT_DEVICE", "abacus", NULL, 0, &context), PLAIT_OK);
    assert_non_null(strstr(plait_error(), "abacus"));
    assert_ok(open_under("PLAIT_DEVICE", "abacus", "serial", 0, &context));
    assert_works_and_close(context);
}

static void good_settings_are_accepted(void) {
    static const char *const settings[][2] = {
        {"PLAIT_DEVICE", NULL},    {"PLAIT_DEVICE", "serial"}, {"PLAIT_DEVICE", "cpu"},
        {"PLAIT_DEVICE", "auto"},  {"PLAIT_THREADS", "1"},     {"PLAIT_THREADS", "5"},
        {"PLAIT_ISA", "baseline"}, {"PLAIT_ISA", "avx2"},      {"PLAIT_ISA", "avx512"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        plait_context *context = NULL;
        const char *device = strcmp(settings[i][0], "PLAIT_DEVICE") == 0 ? NULL : "cpu";
        assert_ok(open_under(settings[i][0], settings[i][1], device, 0, &context));
        assert_works_and_close(context);
    }
}

static void bad_settings_are_errors(void) {
    static const char *const settings[][2] = {
        {"PLAIT_THREADS", "many"}, {"PLAIT_THREADS", "-1"},         {"PLAIT_THREADS", "2x"},
        {"PLAIT_THREADS", "1.5"},  {"PLAIT_THREADS", "4294967298"}, {"PLAIT_ISA", "mmx"},
        {"PLAIT_ISA", "avx22"},
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        plait_context *context = NULL;
        assert_error(open_under(settings[i][0], settings[i][1], "cpu", 0, &context),
                     PLAIT_ERROR_ARGUMENT, settings[i][0]);
        assert_null(context);
    }
}

static void a_thread_option_overrides_the_environment(void) {
    plait_context *context = NULL;
    assert_ok(open_under("PLAIT_THREADS", "many", "cpu", 2, &context));
    assert_works_and_close(context);
}

static const test_entry tests[] = {
    TEST(the_version_matches_the_header),
    TEST_ON_EACH_DEVICE(a_new_context_has_counted_nothing),
    TEST(the_list_says_which_devices_open),
    TEST(unknown_devices_are_named_in_the_error),
    TEST(options_are_checked),
    TEST(the_environment_chooses_the_default_device),
    TEST(good_settings_are_accepted),
    TEST(bad_settings_are_errors),
    TEST(a_thread_option_overrides_the_environment),
};
const test_topic contexts_topic = {tests, COUNT_OF(tests)};
