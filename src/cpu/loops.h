/* The inner loops, built once for each instruction set. They know nothing of threads or passes.
 *
 * They work on whole blocks of rows and accept any alignment. A bool is one bit, so a block of
 * them is one word. A uniform operand is a single block that the loop does not step through.
 *
 * The slower loops prefetch as many bytes at `wanted` as they read of `values`, a little at a time.
 * In one burst, the requests would overflow the core's queue and stall it. */
#ifndef PLAIT_CPU_LOOPS_H
#define PLAIT_CPU_LOOPS_H

#include "core/carry.h"
#include "lang/ir.h"

enum { PL_BLOCK = 64, PL_MAX_TILE = 2048 };

/* Bit i of `varying` is set if operand i is not uniform. `out` may be an operand as wide as it. */
typedef void pl_map_loop(void *out, const void *a, const void *b, const void *c, size_t blocks,
                         unsigned varying);

typedef struct pl_fold_loops {
    pl_combine *combine;
    /* Of up to a tile; `mask` may be NULL. For floats, `blocks` is a power of two. */
    uint64_t (*total)(const void *values, const uint64_t *mask, size_t blocks, uint64_t identity);

    /* Integers, for which order is free. Returns the new `running`. `out` is not `values`. */
    uint64_t (*scan)(void *out, const void *values, size_t blocks, uint64_t running,
                     uint64_t identity, bool inclusive, const void *wanted);

    /* Floats: two levels of the fixed tree. `up` totals each four values. `down` scans them,
     * given the exclusive scan of those totals with one more entry at its end. */
    void (*up)(void *totals, const void *values, size_t blocks);
    void (*down)(void *out, const void *values, const void *before, size_t blocks, bool inclusive,
                 const void *wanted);
} pl_fold_loops;

/* A float sum that also does the product and the comparison that feed it, as in a dot product or
 * a filtered sum of squares. The operands are two factors, then a mask or the two sides of one. */
enum { PL_SUM_OPERANDS = 4 };
enum { PL_SUM_ALL = PL_AT_MOST - PL_EQUAL + 1, PL_SUM_BITS, PL_SUM_MASKS };
typedef uint64_t pl_sum_loop(const void *const *operands, unsigned varying, size_t blocks);

/* Loops that only move bits, by width. */
typedef struct pl_move_loops {
    void (*fill)(void *block, uint64_t bits);
    pl_map_loop *copy, *select;
    /* Packs the rows in the mask, and returns how many it wrote. It may write anywhere in the
     * first `room` elements. */
    size_t (*compress)(void *out, const void *values, const uint64_t *mask, size_t rows,
                       size_t room, const void *wanted);
    /* Take `blocks` blocks apart into pairs' halves; and make pairs of `blocks` blocks of each. */
    void (*split)(void *firsts, void *seconds, const void *pairs, size_t blocks);
    void (*interleave)(void *pairs, const void *firsts, const void *seconds, size_t blocks);
} pl_move_loops;

typedef struct pl_loops {
    const char *name;
    int vector_bytes;
    /* By the operands' type. Signed types have no entry where the unsigned one serves. */
    pl_map_loop *map[PL_SELECT][PLAIT_TYPE_COUNT];
    pl_fold_loops fold[PL_XOR + 1][PLAIT_TYPE_COUNT];
    pl_map_loop *cast[PLAIT_TYPE_COUNT][PLAIT_TYPE_COUNT]; /* to, from */
    pl_sum_loop *sum[2][2][PL_SUM_MASKS]; /* f64; multiplies; comparisons first, from PL_EQUAL */
    pl_move_loops move[PLAIT_TYPE_COUNT];
    void (*number)(void *out, uint64_t first, size_t blocks);
    size_t (*count)(const uint64_t *mask, size_t rows);
    /* Copies cache lines to an aligned `to`, past the cache. They are visible after `fence`. */
    void (*stream)(void *to, const void *from, size_t lines);
    void (*fence)(void);
    const struct pl_sort_loops *sort;
} pl_loops;

static inline plait_type pl_unsigned_twin(plait_type type) {
    return type == PLAIT_I32 ? PLAIT_U32 : type == PLAIT_I64 ? PLAIT_U64 : type;
}

static inline pl_map_loop *pl_map_loop_for(const pl_loops *loops, pl_op op, plait_type type) {
    return loops->map[op][loops->map[op][type] ? type : pl_unsigned_twin(type)];
}

/* The best that the processor and $PLAIT_ISA allow. */
plait_status pl_choose_loops(pl_loops *loops);

void pl_install_baseline(pl_loops *loops);
void pl_install_avx2(pl_loops *loops);
void pl_install_avx512(pl_loops *loops);
void pl_install_neon(pl_loops *loops);

/* The bits of a block's first `rows` rows. */
static inline uint64_t pl_first_rows(size_t rows) {
    return rows >= PL_BLOCK ? UINT64_MAX : ((uint64_t)1 << rows) - 1;
}

#endif
