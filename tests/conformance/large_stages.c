/* Keys, users' operators, sort, scatter and expand past 2^22 rows, where other kernels take over.
 */
#include "support/samples.h"

/* The oracle takes seconds over each of these, so the CPU alone gets fewer rows. */
static size_t large_rows(void) {
    if (is_quick())
        skip_test("a quick run leaves out the large lengths");
    for (size_t i = 0; i < device_count(); i++)
        if (device_at(i)->is_gpu && device_at(i)->context)
            return (1 << 23) + 4099;
    return (1 << 21) + 4099;
}

static void check_large(const char *text) {
    check(sample_trial(FULL_GPU_RUNS, large_rows(), text));
}

static void own_operator(void) {
    check_large("p = (longs | 1, longs) |>"
                "scan((left.0 * right.0, left.1 * right.0 + right.1), (1, 0)) |> map(it.1)");
}

static void keyed_scan(void) {
    check_large("p = doubles |> scan(sum, by = key)");
}

static void keyed_reduce_after_a_filter(void) {
    check_large("(p, q) = floats |> filter(kept) |> reduce(sum, by = key) |> map((key, it))");
}

static void unique(void) {
    check_large("p = digit |> unique");
}

static void extreme(void) {
    check_large("p = floats |> argmax");
}

static void sort_with_a_name(void) {
    check_large("(p, q) = shorts |> sort |> map((it, longs))");
}

static void scatter_and_histogram(void) {
    check_large("p = slot |> histogram(slots); q = slot |> scatter(words >> 12, 1048576)");
}

static void expand(void) {
    check_large("p = ints |> expand(times)");
}

static const test_entry tests[] = {
    TEST(own_operator), TEST(keyed_scan),       TEST(keyed_reduce_after_a_filter), TEST(unique),
    TEST(extreme),      TEST(sort_with_a_name), TEST(scatter_and_histogram),       TEST(expand),
};
const test_topic large_stages_topic = {tests, COUNT_OF(tests)};
