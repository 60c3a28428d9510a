/* Lengths past 1,024 GPU tiles, whose outputs are large enough for the CPU's streaming stores. */
#include "support/workloads.h"

enum { LARGE_ROWS = 5000011, HUGE_ROWS = 20000003 };

static trial *huge_trial(workload which) {
    if (is_quick())
        skip_test("a quick run leaves out the large lengths");
    return workload_trial(which, HUGE_ROWS);
}

static void check_apart_and_in_place(workload which) {
    trial *t = huge_trial(which);
    check_length(t, LARGE_ROWS);
    t->output_layout.shift_elements = 1; /* a streaming store needs an aligned address */
    check(t);
    check(in_place(t));
}

static void i32_scan(void) {
    check_apart_and_in_place(SCAN_I32);
}

static void f32_scan(void) {
    check_apart_and_in_place(SCAN_F32);
}

static void f32_reduce(void) {
    trial *t = huge_trial(REDUCE_F32);
    check_length(t, LARGE_ROWS);
    check(t);
}

static void i32_compaction(void) {
    check_apart_and_in_place(COMPACT_I32);
}

static void map_filter_scan(void) {
    check_apart_and_in_place(MAP_FILTER_SCAN_I32);
}

static const test_entry tests[] = {
    TEST(i32_scan), TEST(f32_scan), TEST(f32_reduce), TEST(i32_compaction), TEST(map_filter_scan),
};
const test_topic large_topic = {tests, COUNT_OF(tests)};
