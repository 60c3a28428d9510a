/* The fixed combining order, for values that arrive in row order as totals of aligned blocks.
 * Like a binary counter, it holds one partial total for each set bit of the rows seen so far. */
#ifndef PLAIT_CORE_CARRY_H
#define PLAIT_CORE_CARRY_H

#include <stdint.h>

typedef uint64_t pl_combine(uint64_t left, uint64_t right);

typedef struct pl_carry {
    uint64_t rows; /* set it to 0 to start */
    uint64_t partials[64];
} pl_carry;

/* `rows` is a power of two that divides the rows so far. */
static inline void pl_carry_push(pl_carry *carry, pl_combine *combine, uint64_t rows,
                                 uint64_t total) {
    int level = __builtin_ctzll(rows);
    for (; carry->rows >> level & 1; level++)
        total = combine(carry->partials[level], total);
    carry->partials[level] = total;
    carry->rows += rows;
}

/* Folds the blocks onto `start`, largest first. */
static inline uint64_t pl_carry_total(const pl_carry *carry, pl_combine *combine, uint64_t start) {
    for (uint64_t left = carry->rows; left;) {
        int level = 63 - __builtin_clzll(left);
        start = combine(start, carry->partials[level]);
        left ^= (uint64_t)1 << level;
    }
    return start;
}

#endif
