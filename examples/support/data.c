#include "data.h"

#include "example.h"
#include "npy_read.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The folder of the public data, or NULL. */
static const char *choose_data(int argc, char **argv, const char *credit) {
    if (argc > 2) {
        fprintf(stderr, "Usage: %s [FOLDER OF THE PUBLIC DATA]\n", argv[0]);
        exit(STATUS_USAGE);
    }
    const char *folder = argc == 2 ? argv[1] : NULL;
    printf("Data: %s\n", folder ? credit : "generated; for the public data, name its folder");
    return folder;
}

/* Returns the number of rows. */
static size_t read_column(const char *folder, const char *name, plait_type type, void *column) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    array_view array;
    buffer memory = {0};
    if (npy_read(path, &array, &memory) != STATUS_OK)
        exit(STATUS_FAILED);
    size_t count = shape_count(&array.shape);
    if (array.type != type || count == 0 || count > MAX_ROWS)
        exit(FAIL("%s: must hold 1 to %d values of %s", path, MAX_ROWS, plait_type_name(type)));
    memcpy(column, array.elements, count * plait_type_size(type));
    buffer_free(&memory);
    return count;
}

static void read_routes(const char *folder, route_table *table) {
    size_t count = read_column(folder, "flights/origin.npy", PLAIT_I32, table->origin);
    CHECK(read_column(folder, "flights/destination.npy", PLAIT_I32, table->destination) == count);
    CHECK(read_column(folder, "flights/count.npy", PLAIT_I32, table->flights) == count);
    for (size_t i = 0; i < count; i++) {
        CHECK(table->origin[i] >= 0 && table->origin[i] < AIRPORTS);
        CHECK(table->destination[i] >= 0 && table->destination[i] < AIRPORTS);
    }
    table->count = count;
}

/* Routes are short, so that a search takes many steps. */
static void generate_routes(route_table *table) {
    table->count = 5000;
    for (size_t i = 0; i < table->count; i++) {
        int origin = (int)(uniform(1, i) * (AIRPORTS - 2));
        origin += origin >= 100; /* none leaves airport 100, or the last */
        table->origin[i] = origin;
        table->destination[i] = (origin + 1 + (int)(uniform(2, i) * 40)) % AIRPORTS;
        table->flights[i] = 1 + (int)(uniform(3, i) * 3000);
    }
}

const route_table *load_routes(int argc, char **argv) {
    static route_table table;
    const char *folder = choose_data(argc, argv,
                                     "flights of 2008, from the US Bureau of Transportation "
                                     "Statistics by way of github.com/vega/vega-datasets");
    if (folder)
        read_routes(folder, &table);
    else
        generate_routes(&table);
    return &table;
}

static void read_prices(const char *folder, price_table *table) {
    table->count = read_column(folder, "gas/price.npy", PLAIT_F64, table->price);
    CHECK(read_column(folder, "gas/year.npy", PLAIT_I16, table->year) == table->count);
    CHECK(!isnan(table->price[0]));
}

/* A random walk, with a tenth of the prices missing. */
static void generate_prices(price_table *table) {
    double price = 3;
    table->count = MAX_ROWS;
    for (size_t i = 0; i < table->count; i++) {
        price *= 0.98 + 0.04 * uniform(1, i);
        table->price[i] = i > 0 && uniform(2, i) < 0.1 ? NAN : price;
        table->year[i] = (int16_t)(1950 + (double)i / 251.3);
    }
}

const price_table *load_prices(int argc, char **argv) {
    static price_table table;
    const char *folder = choose_data(argc, argv,
                                     "Henry Hub gas prices, from the US Energy Information "
                                     "Administration by way of github.com/datasets/natural-gas");
    if (folder)
        read_prices(folder, &table);
    else
        generate_prices(&table);
    return &table;
}
