/* Run-length coding, there and back, of the year of each trading day. */
#include "support/data.h"
#include "support/example.h"

#include <stdio.h>

static const char encode[] = "(value, length) = 1 |> reduce(sum, by = x) |> map((x, it))";
static const char decode[] = "x = value |> expand(length)";

static int16_t value[MAX_ROWS], decoded[MAX_ROWS];
static size_t length[MAX_ROWS];

static void check_runs(const int16_t *x, size_t count, size_t runs) {
    size_t run = 0;
    for (size_t start = 0, end = 0; start < count; start = end, run++) {
        while (end < count && x[end] == x[start])
            end++;
        CHECK(value[run] == x[start] && length[run] == end - start);
    }
    CHECK(runs == run);
}

int main(int argc, char **argv) {
    const price_table *days = load_prices(argc, argv);
    size_t runs, count;
    plait_context *context;
    must(plait_open(NULL, &context));
    must(PLAIT_RUN(context, encode, plait_in("x", PLAIT_SPAN(days->year, days->count)),
                   plait_out("value", PLAIT_SPAN(value, MAX_ROWS), &runs),
                   plait_out("length", PLAIT_SPAN(length, MAX_ROWS), NULL)));
    must(PLAIT_RUN(context, decode, plait_in("value", PLAIT_SPAN(value, runs)),
                   plait_in("length", PLAIT_SPAN(length, runs)),
                   plait_out("x", PLAIT_SPAN(decoded, MAX_ROWS), &count)));
    plait_close(context);

    check_runs(days->year, days->count, runs);
    CHECK(count == days->count && memcmp(decoded, days->year, count * sizeof *decoded) == 0);
    printf("days: %zu\nruns: %zu\n", count, runs);
    printf("last year: %d\nits days: %zu\n", value[runs - 1], length[runs - 1]);
}
