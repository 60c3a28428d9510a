/* Three recurrences over a price series, each of them a scan: forward fill, maximum drawdown and
 * an exponential moving average. */
#include "support/data.h"
#include "support/example.h"

#include <math.h>
#include <stdio.h>

/* A day takes the average from e to a*e + b. Two such steps in a row make another, so the pairs
 * (a, b) can be scanned. */
static const char program[] =
    "filled = price |> scan(isnan(right) ? left : right, NAN);"
    "drawdown = filled |> scan(max) |> map(1 - filled / it) |> reduce(max);"
    "average = (1 - alpha, index == 0 ? filled : alpha * filled)"
    "    |> scan((left.0 * right.0, left.1 * right.0 + right.1), (1, 0)) |> map(it.1)";

static const double alpha = 0.1;
static double filled[MAX_ROWS], average[MAX_ROWS], drawdown;

static void check(const price_table *days) {
    double price = days->price[0], peak = price, smoothed = price, worst = 0;
    for (size_t i = 0; i < days->count; i++) {
        if (!isnan(days->price[i]))
            price = days->price[i];
        peak = fmax(peak, price);
        worst = fmax(worst, 1 - price / peak);
        smoothed += alpha * (price - smoothed);
        CHECK(filled[i] == price);
        CHECK(is_close(average[i], smoothed));
    }
    CHECK(drawdown == worst);
}

int main(int argc, char **argv) {
    const price_table *days = load_prices(argc, argv);
    plait_context *context;
    must(plait_open(NULL, &context));
    must(PLAIT_RUN(context, program, plait_in("price", PLAIT_SPAN(days->price, days->count)),
                   plait_in("alpha", PLAIT_SCALAR(alpha)),
                   plait_out("filled", PLAIT_SPAN(filled, MAX_ROWS), NULL),
                   plait_out("average", PLAIT_SPAN(average, MAX_ROWS), NULL),
                   plait_out("drawdown", PLAIT_SPAN(&drawdown, 1), NULL)));
    plait_close(context);

    check(days);
    for (size_t i = 0; i < days->count; i++) {
        if (isnan(days->price[i])) {
            printf("first missing day: %zu\nfilled with: %.9g\n", i, filled[i]);
            break;
        }
    }
    printf("maximum drawdown: %.9g\nlast average: %.9g\n", drawdown, average[days->count - 1]);
}
