/* Which contexts compile a kernel, and which find it on disk. */
#include <stdlib.h>
#include <unistd.h>

#include "support/devices.h"

typedef struct kernel_counts {
    uint64_t compiled, loaded;
} kernel_counts;

static kernel_counts scan_in_new_context(const test_device *device) {
    plait_context *context = open_again(device);
    int x[] = {1, 2, 3};
    assert_ok(plait_scan(context, PLAIT_SUM, PLAIT_SPAN(x, 3), PLAIT_SPAN(x, 3)));
    assert_elements(int, x, 1, 3, 6);
    const kernel_counts counts = {plait_read_counter(context, PLAIT_KERNELS_COMPILED),
                                  plait_read_counter(context, PLAIT_KERNELS_LOADED)};
    plait_close(context);
    return counts;
}

static void a_second_context_loads_what_the_first_compiled(const test_device *device) {
    plait_cache_info shared, filled;
    assert_ok(plait_cache_describe(&shared));
    const char *empty_folder = text_of("%s-%d", shared.folder, getpid());
    assert_int_equal(setenv("PLAIT_CACHE_DIR", empty_folder, 1), 0);
    const kernel_counts cold = scan_in_new_context(device), warm = scan_in_new_context(device);
    assert_ok(plait_cache_describe(&filled));
    assert_ok(plait_cache_clear());
    assert_int_equal(setenv("PLAIT_CACHE_DIR", shared.folder, 1), 0);
    assert_int_equal(rmdir(empty_folder), 0);

    assert_true(cold.compiled > 0);
    assert_int_equal(cold.loaded, 0);
    assert_int_equal(filled.entries, cold.compiled);
    assert_int_equal(warm.compiled, 0);
    assert_int_equal(warm.loaded, cold.compiled);
}

static const test_entry tests[] = {
    TEST_IN_WAYS(a_second_context_loads_what_the_first_compiled, PLAIN)};
const test_topic kernel_cache_topic = {tests, COUNT_OF(tests)};
