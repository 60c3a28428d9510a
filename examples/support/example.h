/* What the examples share, so that each holds only its program and its check. */
#ifndef PLAIT_EXAMPLES_EXAMPLE_H
#define PLAIT_EXAMPLES_EXAMPLE_H

#include <plait/plait.h>

/* Prints the library's message and exits, if the call failed. */
void must(plait_status status);

/* Prints the condition and exits, if it is false. */
#define CHECK(condition) check_at((condition), #condition, __FILE__, __LINE__)
void check_at(bool holds, const char *condition, const char *file, int line);

/* Equal but for rounding, as plait and a loop combine floats in different orders. */
bool is_close(double actual, double expected);

/* The language's random(seed, i), in plain C. */
double uniform(uint64_t seed, uint64_t i);

#endif
