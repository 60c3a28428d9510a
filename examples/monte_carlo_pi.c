/* Estimates pi from random points. They take no memory, and are the same on every device. */
#include "support/example.h"

#include <stdio.h>

enum { POINTS = 4000000, SEED = 7 };

static const char program[] =
    "inside = range(points) |> map((random(seed, 2 * it), random(seed, 2 * it + 1)))"
    "    |> filter(it.0 * it.0 + it.1 * it.1 < 1) |> count";

static int count_by_loop(void) {
    int inside = 0;
    for (int i = 0; i < POINTS; i++) {
        double x = uniform(SEED, 2 * i), y = uniform(SEED, 2 * i + 1);
        inside += x * x + y * y < 1;
    }
    return inside;
}

int main(void) {
    int inside = 0;
    plait_context *context;
    must(plait_open(NULL, &context));
    must(PLAIT_RUN(context, program, plait_in("points", plait_integer(POINTS)),
                   plait_in("seed", plait_integer(SEED)),
                   plait_out("inside", PLAIT_SPAN(&inside, 1), NULL)));
    plait_close(context);

    CHECK(inside == count_by_loop());
    printf("points: %d\npi: %.4f\n", POINTS, 4.0 * inside / POINTS);
}
