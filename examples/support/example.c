#include "example.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void must(plait_status status) {
    if (status == PLAIT_OK)
        return;
    fprintf(stderr, "%s\n", plait_error());
    exit(EXIT_FAILURE);
}

void check_at(bool holds, const char *condition, const char *file, int line) {
    if (holds)
        return;
    fprintf(stderr, "%s:%d: this check failed: %s\n", file, line, condition);
    exit(EXIT_FAILURE);
}

bool is_close(double actual, double expected) {
    return fabs(actual - expected) <= 1e-12 * fabs(expected);
}

static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

double uniform(uint64_t seed, uint64_t i) {
    const uint64_t gamma = 0x9e3779b97f4a7c15;
    return (double)(mix(mix(seed + gamma) + i * gamma) >> 12) * 0x1p-52;
}
