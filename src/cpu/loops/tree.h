/* Part of the typed.h template: folds of floats, in the fixed order, two levels at a time.
 *
 * Four vectors are split into even and odd lanes twice, which leaves each quad of neighbouring
 * rows in one lane. Where only shuffles within a GROUP of lanes are cheap, the quads come out in
 * another order, and just that one vector is put right. */

typedef V NAME(combiner)(V, V);

#define TRANSPOSED(lane, columns) ((lane) % (columns) * (LANES / (columns)) + (lane) / (columns))

INLINE V NAME(evens)(V a, V b) {
    return SHUFFLE(a, b, SPLIT, 0);
}
INLINE V NAME(pairs)(NAME(combiner) * combine, V a, V b) {
    return combine(NAME(evens)(a, b), SHUFFLE(a, b, SPLIT, 1));
}
INLINE V NAME(merge)(V evens, V odds, bool high) {
    return high ? SHUFFLE(evens, odds, MERGE, 1) : SHUFFLE(evens, odds, MERGE, 0);
}
INLINE V NAME(to_row_order)(V quads) {
    return SHUFFLE(quads, quads, TRANSPOSED, LANES / GROUP);
}
INLINE V NAME(to_lane_order)(V quads) {
    return SHUFFLE(quads, quads, TRANSPOSED, GROUP);
}

/* Where a fold's values come from. All but `operands` and `varying` is known when compiling. */
typedef struct NAME(terms) {
    const void *const *operands; /* as for pl_sum_loop */
    unsigned varying;
    bool multiplies, has_bits;
    NAME(comparison) * keeps;
    V identity;
} NAME(terms);

INLINE V NAME(term)(NAME(terms) terms, const char *const *block, size_t i) {
    V x = NAME(load_at)(block[0], i);
    if (terms.multiplies)
        x = JOIN(mul, V)(x, NAME(load_at)(block[1], i));
    if (terms.has_bits)
        return NAME(blend)(*(const u64 *)(const void *)block[2], i, x, terms.identity);
    /* Only sums compare, and their identity is all zeros. */
    if (terms.keeps)
        return (V)((WORD)x &
                   (WORD)terms.keeps(NAME(load_at)(block[2], i), NAME(load_at)(block[3], i)));
    return x;
}

INLINE void NAME(up)(NAME(combiner) * combine, void *totals, NAME(terms) terms, size_t blocks) {
    const char *block[PL_SUM_OPERANDS];
    memcpy(block, terms.operands, sizeof block);
    for (size_t done = 0; done < blocks * VECTORS / 4; done += VECTORS / 4) {
        /* This much work per line keeps too few loads in flight to cover main memory's latency. */
        enum { BYTES_AHEAD = 3072 };
        if (terms.multiplies || terms.keeps)
            prefetch(block[0], BYTES_AHEAD, PL_BLOCK * sizeof(T));
        UNROLLED
        for (size_t i = 0; i < VECTORS; i += 4) {
            V low =
                NAME(pairs)(combine, NAME(term)(terms, block, i), NAME(term)(terms, block, i + 1));
            V high = NAME(pairs)(combine, NAME(term)(terms, block, i + 2),
                                 NAME(term)(terms, block, i + 3));
            NAME(store_at)
            (totals, done + i / 4, NAME(to_row_order)(NAME(pairs)(combine, low, high)));
        }
        UNROLLED
        for (int i = 0; i < PL_SUM_OPERANDS; i++)
            block[i] += step_of(terms.varying, i,
                                terms.has_bits && i == 2 ? sizeof(u64) : PL_BLOCK * sizeof(T));
    }
}

INLINE void NAME(up_plain)(NAME(combiner) * combine, void *totals, const void *values,
                           size_t blocks) {
    NAME(up)
    (combine, totals,
     (NAME(terms)){.operands = (const void *[]){values, values, values, values}, .varying = 1},
     blocks);
}

INLINE void NAME(down)(NAME(combiner) * combine, void *out, const void *values, const T *before,
                       size_t blocks, bool inclusive, const void *wanted) {
    for (size_t first = 0; first < blocks * VECTORS; first += 4, before += LANES) {
        prefetch(wanted, first * VECTOR_BYTES, 4 * VECTOR_BYTES);
        V evens[2], pairs[2];
        UNROLLED
        for (size_t half = 0; half < 2; half++) {
            V a = NAME(load_at)(values, first + 2 * half),
              b = NAME(load_at)(values, first + 2 * half + 1);
            evens[half] = NAME(evens)(a, b);
            pairs[half] = NAME(pairs)(combine, a, b);
        }
        /* The scan at the start, middle and end of each quad, and then of each pair. */
        V start = NAME(to_lane_order)(NAME(load)(before));
        V middle = combine(start, NAME(evens)(pairs[0], pairs[1]));
        V end = NAME(to_lane_order)(NAME(load)(before + 1));
        UNROLLED
        for (size_t half = 0; half < 2; half++) {
            V pair_start = NAME(merge)(start, middle, half);
            V pair_middle = combine(pair_start, evens[half]);
            V even = inclusive ? pair_middle : pair_start;
            V odd = inclusive ? NAME(merge)(middle, end, half) : pair_middle;
            NAME(store_at)(out, first + 2 * half, NAME(merge)(even, odd, false));
            NAME(store_at)(out, first + 2 * half + 1, NAME(merge)(even, odd, true));
        }
    }
}

/* Finishes a total from its first level, which stands for `blocks` blocks. */
INLINE uint64_t NAME(finish)(NAME(combiner) * combine, T (*combine_one)(T, T), T *totals,
                             size_t blocks) {
    for (; blocks >= 4; blocks /= 4)
        NAME(up_plain)(combine, totals, totals, blocks / 4);

    /* One or two blocks have become 16 or 32 totals. */
    T halves[2];
    for (size_t half = 0; half < blocks; half++) {
        T level[PL_BLOCK / 4];
        memcpy(level, totals + half * PL_LENGTH(level), sizeof level);
        UNROLLED
        for (size_t count = PL_LENGTH(level) / 2; count > 0; count /= 2) {
            UNROLLED
            for (size_t i = 0; i < count; i++)
                level[i] = combine_one(level[2 * i], level[2 * i + 1]);
        }
        halves[half] = half ? combine_one(halves[0], level[0]) : level[0];
    }
    return NAME(first_lane)((V){halves[blocks - 1]});
}

INLINE uint64_t NAME(total)(NAME(combiner) * combine, uint64_t (*finish)(T *, size_t),
                            NAME(terms) terms, size_t blocks) {
    _Alignas(VECTOR_BYTES) T totals[PL_MAX_TILE / 4];
    NAME(up)(combine, totals, terms, blocks);
    return finish(totals, blocks);
}

INLINE uint64_t NAME(masked_total)(NAME(combiner) * combine, uint64_t (*finish)(T *, size_t),
                                   const void *values, const uint64_t *masks, size_t blocks,
                                   uint64_t identity) {
    NAME(terms)
    terms = {.operands =
                 (const void *[]){values, values, masks ? (const void *)masks : values, values},
             .varying = 1,
             .identity = NAME(splat)(identity)};
    if (!masks)
        return NAME(total)(combine, finish, terms, blocks);
    terms.has_bits = true;
    terms.varying |= 1 << 2;
    return NAME(total)(combine, finish, terms, blocks);
}

#undef FOLDS
#define FOLDS(X) X(MIN, min) X(MAX, max) X(ADD, add) X(MUL, mul)

#define TREE_LOOPS(op, name)                                                                     \
    static uint64_t NAME(combine_##name)(uint64_t a, uint64_t b) {                               \
        return NAME(first_lane)(JOIN(name, V)(NAME(splat)(a), NAME(splat)(b)));                  \
    }                                                                                            \
    __attribute__((noinline)) static uint64_t NAME(finish_##name)(T * totals, size_t blocks) {   \
        return NAME(finish)(JOIN(name, V), NAME(name), totals, blocks);                          \
    }                                                                                            \
    static uint64_t NAME(total_##name)(const void *values, const uint64_t *masks, size_t blocks, \
                                       uint64_t identity) {                                      \
        return NAME(masked_total)(JOIN(name, V), NAME(finish_##name), values, masks, blocks,     \
                                  identity);                                                     \
    }                                                                                            \
    static void NAME(up_##name)(void *totals, const void *values, size_t blocks) {               \
        NAME(up_plain)(JOIN(name, V), totals, values, blocks);                                   \
    }                                                                                            \
    static void NAME(down_##name)(void *out, const void *values, const void *before,             \
                                  size_t blocks, bool inclusive, const void *wanted) {           \
        inclusive ? NAME(down)(JOIN(name, V), out, values, before, blocks, true, wanted)         \
                  : NAME(down)(JOIN(name, V), out, values, before, blocks, false, wanted);       \
    }
FOLDS(TREE_LOOPS)

/* Index in pl_loops.sum, name, has_bits, keeps. */
#define SUM_MASKS(X, multiplies)                                           \
    X(multiplies, PL_SUM_ALL, all, false, NULL)                            \
    X(multiplies, PL_SUM_BITS, bits, true, NULL)                           \
    X(multiplies, 0, equal, false, JOIN(equal, V))                         \
    X(multiplies, PL_UNEQUAL - PL_EQUAL, unequal, false, JOIN(unequal, V)) \
    X(multiplies, PL_LESS - PL_EQUAL, less, false, JOIN(less, V))          \
    X(multiplies, PL_AT_MOST - PL_EQUAL, at_most, false, JOIN(at_most, V))

#define SUM_LOOP(multiplies, index, name, has_bits, keeps)                                         \
    static uint64_t NAME(sum_##multiplies##_##name)(const void *const *operands, unsigned varying, \
                                                    size_t blocks) {                               \
        return NAME(total)(JOIN(add, V), NAME(finish_add),                                         \
                           (NAME(terms)){operands, varying, multiplies, has_bits, keeps, {0}},     \
                           blocks);                                                                \
    }
SUM_MASKS(SUM_LOOP, 0)
SUM_MASKS(SUM_LOOP, 1)

#define INSTALL_TREE(op, name)                                                    \
    loops->fold[PL_##op][TYPE] = (pl_fold_loops){.combine = NAME(combine_##name), \
                                                 .total = NAME(total_##name),     \
                                                 .up = NAME(up_##name),           \
                                                 .down = NAME(down_##name)};
#define INSTALL_SUM(multiplies, index, name, has_bits, keeps) \
    loops->sum[BITS == 64][multiplies][index] = NAME(sum_##multiplies##_##name);

static void NAME(install_folds)(pl_loops *loops) {
    FOLDS(INSTALL_TREE)
    SUM_MASKS(INSTALL_SUM, 0)
    SUM_MASKS(INSTALL_SUM, 1)
}
