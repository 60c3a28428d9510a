/* Working memory stays under 1% of the input plus a constant, apart from whole copies. */
#include "support/workloads.h"

#include <unistd.h>

enum { ROWS = 1 << 23, INPUT_BYTES = ROWS * 4, PER_THREAD = 640 << 10, MOST_TEST_THREADS = 7 };

static size_t allowance(void) {
    if (is_quick())
        skip_test("a quick run leaves out inputs large enough to tell 1%% from the constant");
    size_t threads = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    return INPUT_BYTES / 100 +
           PER_THREAD * (threads > MOST_TEST_THREADS ? threads : MOST_TEST_THREADS);
}

static uint64_t peak_after(plait_context *context, const char *text, plait_array *x,
                           plait_array *y) {
    assert_ok(PLAIT_RUN(context, text, plait_in("x", plait_whole(x)),
                        plait_out("y", plait_whole(y), NULL)));
    return plait_read_counter(context, PLAIT_SCRATCH_PEAK);
}

static void only_stored_temporaries_take_much_memory(const test_device *device) {
    static const char *const texts[] = {
        "y = x |> scan(sum)",
        "y = x |> reduce(sum)",
        "y = 3*x + 1 |> filter(it > 0) |> scan(sum)",
        "t = x + 1; u = t |> filter(it > 0); y = u |> reduce(max)",
        "m = x |> reduce(max); y = x - m",
    };
    const size_t allowed = allowance();
    plait_context *context = open_again(device);
    plait_array *x = NULL, *y = NULL;
    assert_ok(plait_array_new(PLAIT_F32, ROWS, &x));
    assert_ok(plait_array_new(PLAIT_F32, ROWS, &y));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        uint64_t apart = peak_after(context, texts[i], x, y);
        uint64_t in_place = peak_after(context, texts[i], y, y);
        if (in_place > allowed)
            fail_test("%s\nused %zu bytes, and %zu in place", texts[i], (size_t)apart,
                      (size_t)in_place);
    }
    /* Shows that the counter does count. */
    assert_true(peak_after(context, "t = x + 1; y = x + t[len(x) - 1 - index]", x, y) >=
                INPUT_BYTES);
    assert_ok(plait_array_free(x));
    assert_ok(plait_array_free(y));
    plait_close(context);
}

static void a_sort_takes_one_copy_of_its_data(const test_device *device) {
    const size_t allowed = allowance();
    plait_context *context = open_again(device);
    column keys = random_values(PLAIT_U32, ROWS / 2, 1);
    plait_array *x = wrap(keys), *y = NULL;
    assert_ok(plait_array_new(PLAIT_U32, keys.count, &y));
    assert_in_range(peak_after(context, "y = x |> sort(descending)", x, y), 0,
                    size_of(keys) + allowed);
    assert_ok(plait_sort(context, plait_whole(y)));
    assert_in_range(plait_read_counter(context, PLAIT_SCRATCH_PEAK), 0, size_of(keys) + allowed);
    assert_ok(plait_sort_pairs(context, plait_whole(x), plait_whole(y)));
    assert_in_range(plait_read_counter(context, PLAIT_SCRATCH_PEAK), 0,
                    2 * size_of(keys) + allowed);
    assert_ok(plait_array_free(x));
    assert_ok(plait_array_free(y));
    plait_close(context);
}

static const test_entry tests[] = {
    TEST_IN_WAYS(only_stored_temporaries_take_much_memory, ON_HOST | PLAIN),
    TEST_IN_WAYS(a_sort_takes_one_copy_of_its_data, ON_HOST | PLAIN),
};
const test_topic scratch_topic = {tests, COUNT_OF(tests)};
