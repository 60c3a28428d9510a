/* Mean and variance in one pass, without the cancellation that a sum of squares suffers. */
#include "support/data.h"
#include "support/example.h"

#include <math.h>
#include <stdio.h>

/* A group of values is its count, its mean and its sum of squared deviations. The operator merges
 * two groups by the formula of Chan, Golub and LeVeque. Both may be empty, hence max(..., 1). */
static const char program[] =
    "(n, mean, squares) = price |> filter(!isnan(it)) |> map((1.0, it, 0.0)) |> reduce("
    "    (left.0 + right.0,"
    "     left.1 + (right.1 - left.1) * (right.0 / max(left.0 + right.0, 1)),"
    "     left.2 + right.2 + (right.1 - left.1) * (right.1 - left.1)"
    "         * left.0 * (right.0 / max(left.0 + right.0, 1))),"
    "    (0, 0, 0));"
    "variance = squares / n";

static void check(const price_table *days, double mean, double variance) {
    double n = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < days->count; i++) {
        if (!isnan(days->price[i])) {
            n++;
            sum += days->price[i];
        }
    }
    for (size_t i = 0; i < days->count; i++)
        if (!isnan(days->price[i]))
            squares += pow(days->price[i] - sum / n, 2);
    CHECK(is_close(mean, sum / n));
    CHECK(is_close(variance, squares / n));
}

int main(int argc, char **argv) {
    const price_table *days = load_prices(argc, argv);
    double mean = 0, variance = 0;
    plait_context *context;
    must(plait_open(NULL, &context));
    must(PLAIT_RUN(context, program, plait_in("price", PLAIT_SPAN(days->price, days->count)),
                   plait_out("mean", PLAIT_SPAN(&mean, 1), NULL),
                   plait_out("variance", PLAIT_SPAN(&variance, 1), NULL)));
    CHECK(plait_read_counter(context, PLAIT_PASSES) == 1);
    plait_close(context);

    check(days, mean, variance);
    printf("mean: %.9g\nvariance: %.9g\n", mean, variance);
}
