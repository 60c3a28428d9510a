/* The sort's vector loops, built once for each instruction set.
 *
 * A key's rank is an unsigned integer that orders as the key should. It has 64 bits for keys of 64,
 * and otherwise 32. A tag is some of a rank's bits, in 32. Keys may have any alignment. */
#ifndef PLAIT_CPU_SORT_LOOPS_H
#define PLAIT_CPU_SORT_LOOPS_H

#include "core/util.h"

#include <plait/plait.h>

/* The most rows that the network sorts at once. */
enum { PL_LEAF_ROWS = 16384 };

#define PL_F32_INFINITY 0x7f800000U
#define PL_F64_INFINITY 0x7ff0000000000000U

typedef struct pl_survey {
    uint64_t low, high;
    bool is_sorted;
} pl_survey;

/* Room for the network, which pads the tags to a power of two. */
typedef struct pl_tags {
    _Alignas(PL_CACHE_LINE) uint32_t unsorted[PL_LEAF_ROWS];
    uint32_t sorted[PL_LEAF_ROWS], sorted_run[PL_LEAF_ROWS];
} pl_tags;

typedef struct pl_key_loops {
    /* `flip` holds the bits to invert in each key first. */
    void (*rank)(void *ranks, const void *keys, size_t count, uint64_t flip);
    /* The keys whose ranks are `low` plus each tag. */
    void (*unrank)(void *keys, const uint32_t *tags, size_t count, uint64_t low, uint64_t flip);
    /* `count` is not 0. */
    pl_survey (*survey)(const void *ranks, size_t count);
    /* Each tag is (rank - low) >> shift. */
    void (*tag)(uint32_t *tags, const void *ranks, size_t count, uint64_t low, int shift);
    /* Fills `sorted` with a leaf's row numbers, in the stable order of the ranks, which it spoils.
     */
    void (*order)(pl_tags *tags, void *ranks, size_t count, pl_survey survey);
    /* Both arrays are those of a pl_tags. */
    void (*sort_tags)(uint32_t *sorted, uint32_t *unsorted, size_t count);
} pl_key_loops;

typedef struct pl_sort_loops {
    pl_key_loops integers[4], floats[2]; /* by width, narrowest first */
} pl_sort_loops;

extern const pl_sort_loops pl_sort_baseline, pl_sort_avx2, pl_sort_avx512, pl_sort_neon;

/* How many bits it takes to write `value`. */
static inline int pl_bit_length(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

#endif
