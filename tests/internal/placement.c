/* How many threads `auto` gives a pass. */
#include "lang/plan.h"
#include "place/place.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const int64_t millisecond = 1000000, hour = 3600000000000;

static pl_placement place(pl_placer *placer, const char *text, uint64_t rows, uint64_t n) {
    const pl_binding bindings[] = {{"x", PLAIT_ROLE_IN, PLAIT_F32, PL_ARRAY},
                                   {"n", PLAIT_ROLE_IN, PLAIT_I64, PL_SCALAR},
                                   {"out", PLAIT_ROLE_OUT, PLAIT_F32, PL_ARRAY}};
    pl_plan *plan;
    assert_int_equal(pl_plan_build(text, bindings, 3, &plan), PLAIT_OK);
    pl_job job = {.slots = {rows, n}};
    pl_placement placement = pl_place_pass(placer, &plan->passes[0], &job);
    pl_plan_free(plan);
    return placement;
}

static void threads_follow_the_work(void **state) {
    (void)state;
    pl_placer placer = {.threads = 8, .vector_bytes = 32};
    assert_int_equal(place(&placer, "x * n", 4000, 0).threads, 1);
    assert_int_equal(place(&placer, "x * n", 4000000, 0).threads, 8);
    assert_int_equal(place(&placer, "x |> repeat(n, it * it)", 4000, 1).threads, 1);
    assert_int_equal(place(&placer, "x |> repeat(n, it * it)", 4000, 1000).threads, 8);
}

static void a_stalled_team_keeps_only_short_passes_serial(void **state) {
    (void)state;
    pl_placer placer = {.threads = 8, .vector_bytes = 32};
    pl_placement placement = place(&placer, "x * n", 1000000, 0);
    pl_placement_ended(&placer, &placement, placement.started + millisecond);
    assert_int_equal(place(&placer, "x * n", 1000000, 0).threads, 8);

    pl_placement_ended(&placer, &placement, placement.started + hour);
    assert_int_equal(place(&placer, "x * n", 1000000, 0).threads, 1);
    assert_int_equal(place(&placer, "x * n", 1000000000, 0).threads, 8);

    placement.started -= 2 * hour;
    pl_placement_ended(&placer, &placement, placement.started + hour);
    assert_int_equal(place(&placer, "x * n", 1000000, 0).threads, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_follow_the_work),
        cmocka_unit_test(a_stalled_team_keeps_only_short_passes_serial)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
