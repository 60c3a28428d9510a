/* Totals and means per airport: two ways to group rows by a key. */
#include "support/data.h"
#include "support/example.h"

#include <inttypes.h>
#include <stdio.h>

/* Sorting suits any key, and gives a row for each key that occurs. Scattering is faster for small
 * integer keys, and gives a slot for each possible one. */
static const char program[] =
    "(airport, departures, mean) = (flights, 1) |> sort(by = origin) |> reduce(sum, by = origin)"
    "    |> map((origin, it.0, f64(it.0) / it.1));"
    "arrivals = flights |> scatter(destination, airports, sum);"
    "busiest = departures |> argmax";

static int32_t airport[AIRPORTS];
static int64_t departures[AIRPORTS], arrivals[AIRPORTS];
static double mean[AIRPORTS];

static void check(const route_table *routes, size_t groups, size_t busiest) {
    int64_t leaving[AIRPORTS] = {0}, arriving[AIRPORTS] = {0}, route_count[AIRPORTS] = {0};
    for (size_t i = 0; i < routes->count; i++) {
        leaving[routes->origin[i]] += routes->flights[i];
        arriving[routes->destination[i]] += routes->flights[i];
        route_count[routes->origin[i]]++;
    }
    size_t group = 0;
    for (int a = 0; a < AIRPORTS; a++) {
        CHECK(arrivals[a] == arriving[a]);
        if (route_count[a] == 0)
            continue;
        CHECK(airport[group] == a && departures[group] == leaving[a]);
        CHECK(mean[group] == (double)leaving[a] / (double)route_count[a]);
        CHECK(departures[busiest] >= leaving[a]);
        group++;
    }
    CHECK(groups == group);
}

int main(int argc, char **argv) {
    const route_table *routes = load_routes(argc, argv);
    size_t groups, busiest = 0;
    plait_context *context;
    must(plait_open(NULL, &context));
    must(PLAIT_RUN(context, program, plait_in("origin", PLAIT_SPAN(routes->origin, routes->count)),
                   plait_in("destination", PLAIT_SPAN(routes->destination, routes->count)),
                   plait_in("flights", PLAIT_SPAN(routes->flights, routes->count)),
                   plait_in("airports", plait_integer(AIRPORTS)),
                   plait_out("airport", PLAIT_SPAN(airport, AIRPORTS), &groups),
                   plait_out("departures", PLAIT_SPAN(departures, AIRPORTS), NULL),
                   plait_out("mean", PLAIT_SPAN(mean, AIRPORTS), NULL),
                   plait_out("arrivals", PLAIT_SPAN(arrivals, AIRPORTS), NULL),
                   plait_out("busiest", PLAIT_SPAN(&busiest, 1), NULL)));
    plait_close(context);

    check(routes, groups, busiest);
    printf("airports with departures: %zu\n", groups);
    printf("the busiest: %" PRId32 "\n", airport[busiest]);
    printf("its departures: %" PRId64 "\n", departures[busiest]);
    printf("its mean departures per route: %.9g\n", mean[busiest]);
    printf("its arrivals: %" PRId64 "\n", arrivals[airport[busiest]]);
}
