/* The examples' data: public if the command line names its folder, and generated if not. Each
 * function says which on standard output, and exits if it fails. */
#ifndef PLAIT_EXAMPLES_DATA_H
#define PLAIT_EXAMPLES_DATA_H

#include <stddef.h>
#include <stdint.h>

enum { AIRPORTS = 305, MAX_ROWS = 20000 };

/* A year's flights on each route. Airports are numbered from 0, and no route leaves two of them. */
typedef struct route_table {
    size_t count;
    int32_t origin[MAX_ROWS], destination[MAX_ROWS], flights[MAX_ROWS];
} route_table;

/* The price of gas on each trading day, in order. A missing price is NaN; the first is there. */
typedef struct price_table {
    size_t count;
    double price[MAX_ROWS];
    int16_t year[MAX_ROWS];
} price_table;

const route_table *load_routes(int argc, char **argv);
const price_table *load_prices(int argc, char **argv);

#endif
