#ifndef PLAIT_CORE_UTIL_H
#define PLAIT_CORE_UTIL_H

#include <stddef.h>

#define PL_LENGTH(array) (sizeof(array) / sizeof *(array))
#define PL_MIN_OF(a, b) ((b) < (a) ? (b) : (a))
#define PL_MAX_OF(a, b) ((b) > (a) ? (b) : (a))

enum { PL_CACHE_LINE = 64 };

static inline size_t pl_divide_up(size_t value, size_t unit) {
    return value / unit + (value % unit != 0);
}

static inline size_t pl_round_up(size_t value, size_t unit) {
    return pl_divide_up(value, unit) * unit;
}

/* The largest power of two that is at most `value`, which is not 0. */
static inline size_t pl_floor_power(size_t value) {
    return (size_t)1 << (63 - __builtin_clzll(value));
}

#endif
