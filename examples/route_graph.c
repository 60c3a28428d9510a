/* The flight routes as a sparse matrix in compressed rows (CSR), its product with a vector, and a
 * breadth-first search. Two airports have no outgoing route, so two rows are empty. */
#include "support/data.h"
#include "support/example.h"

#include <stdio.h>

/* Row r has the entries from offset[r] up to offset[r + 1]. */
static int32_t offset[AIRPORTS + 1], column[MAX_ROWS];
static double weight[MAX_ROWS];
static size_t entries;

static void build_matrix(plait_context *context, const route_table *routes) {
    must(PLAIT_RUN(context,
                   "(column, weight) = (destination, flights) |> sort(by = origin);"
                   "offset = origin |> histogram(airports + 1) |> exscan(sum)",
                   plait_in("origin", PLAIT_SPAN(routes->origin, routes->count)),
                   plait_in("destination", PLAIT_SPAN(routes->destination, routes->count)),
                   plait_in("flights", PLAIT_SPAN(routes->flights, routes->count)),
                   plait_in("airports", plait_integer(AIRPORTS)),
                   plait_out("column", PLAIT_SPAN(column, MAX_ROWS), &entries),
                   plait_out("weight", PLAIT_SPAN(weight, MAX_ROWS), NULL),
                   plait_out("offset", PLAIT_SPAN(offset, AIRPORTS + 1), NULL)));
}

/* reduce(sum, by = row) would skip the empty rows, where scatter leaves a 0. */
static void multiply(plait_context *context, const double *x, double *y) {
    must(PLAIT_RUN(context,
                   "row = range(len(x)) |> expand(offset[it + 1] - offset[it]);"
                   "y = weight * x[column] |> scatter(row, len(x), sum)",
                   plait_in("offset", PLAIT_SPAN(offset, AIRPORTS + 1)),
                   plait_in("column", PLAIT_SPAN(column, entries)),
                   plait_in("weight", PLAIT_SPAN(weight, entries)),
                   plait_in("x", PLAIT_SPAN(x, AIRPORTS)),
                   plait_out("y", PLAIT_SPAN(y, AIRPORTS), NULL)));
}

/* Lays the frontier's rows end to end. `shift` leads from a place in that list to its entry. */
static const char search_step[] = "degree = offset[frontier + 1] - offset[frontier];"
                                  "before = degree |> exscan(sum);"
                                  "shift = offset[frontier] - before |> expand(degree);"
                                  "visits = column[shift + index] |> histogram(len(hops));"
                                  "hops = visits > 0 && hops < 0 ? step : hops;"
                                  "frontier = hops |> filter(it == step) |> map(index)";

/* Finds the fewest flights from `start` to each airport, or -1. Returns the most of those. */
static int search(plait_context *context, int start, int *hops) {
    for (int a = 0; a < AIRPORTS; a++)
        hops[a] = a == start ? 0 : -1;
    int frontier[AIRPORTS] = {start};
    size_t size = 1;
    for (int step = 1;; step++) {
        must(PLAIT_RUN(context, search_step, plait_in("offset", PLAIT_SPAN(offset, AIRPORTS + 1)),
                       plait_in("column", PLAIT_SPAN(column, entries)),
                       plait_in("step", PLAIT_SCALAR(step)),
                       plait_in("frontier", PLAIT_SPAN(frontier, size)),
                       plait_in("hops", PLAIT_SPAN(hops, AIRPORTS)),
                       plait_out("frontier", PLAIT_SPAN(frontier, AIRPORTS), &size),
                       plait_out("hops", PLAIT_SPAN(hops, AIRPORTS), NULL)));
        if (size == 0)
            return step - 1;
    }
}

static void check_matrix_and_product(const route_table *routes, const double *x, const double *y) {
    int entry = 0;
    for (int row = 0; row < AIRPORTS; row++) {
        CHECK(offset[row] == entry);
        double sum = 0;
        for (size_t i = 0; i < routes->count; i++) {
            if (routes->origin[i] != row)
                continue;
            CHECK(column[entry] == routes->destination[i] && weight[entry] == routes->flights[i]);
            sum += routes->flights[i] * x[routes->destination[i]];
            entry++;
        }
        CHECK(y[row] == sum); /* scatter adds in a loop's order, so even the bits agree */
    }
    CHECK(offset[AIRPORTS] == entry);
}

static void check_search(const route_table *routes, int start, const int *hops) {
    int expected[AIRPORTS];
    for (int a = 0; a < AIRPORTS; a++)
        expected[a] = a == start ? 0 : -1;
    for (int step = 1; step < AIRPORTS; step++)
        for (size_t i = 0; i < routes->count; i++)
            if (expected[routes->origin[i]] == step - 1 && expected[routes->destination[i]] < 0)
                expected[routes->destination[i]] = step;
    CHECK(memcmp(hops, expected, sizeof expected) == 0);
}

int main(int argc, char **argv) {
    const route_table *routes = load_routes(argc, argv);
    double x[AIRPORTS], y[AIRPORTS];
    int hops[AIRPORTS];
    for (int a = 0; a < AIRPORTS; a++)
        x[a] = 1.0 / (a + 1);

    plait_context *context;
    must(plait_open(NULL, &context));
    build_matrix(context, routes);
    multiply(context, x, y);
    int most_hops = search(context, 0, hops);
    plait_close(context);

    check_matrix_and_product(routes, x, y);
    check_search(routes, 0, hops);
    int empty_rows = 0, reached = 0;
    double total = 0;
    for (int a = 0; a < AIRPORTS; a++) {
        empty_rows += offset[a] == offset[a + 1];
        reached += hops[a] >= 0;
        total += y[a];
    }
    printf("entries: %zu\nempty rows: %d\nsum of the product: %.9g\n", entries, empty_rows, total);
    printf("airports reached from airport 0: %d\nmost flights needed: %d\n", reached, most_hops);
}
