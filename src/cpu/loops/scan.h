/* Part of the typed.h template: folds of integers, which may combine in any order. */

typedef V NAME(combiner)(V, V);

/* In the step for `bit`, a lane with that bit set takes the last lane of the half below it. */
#define LOWER_HALF(lane, bit) \
    ((bit) < LANES && ((lane) & (bit)) ? ((lane) & -(bit)) - 1 : LANES + (lane))
#define PREVIOUS_LANE(lane, unused) ((lane) == 0 ? LANES : (lane)-1)

INLINE V NAME(scan_lanes)(NAME(combiner) * combine, V x, V identity) {
    x = combine(SHUFFLE(x, identity, LOWER_HALF, 1), x);
    if (LANES > 2)
        x = combine(SHUFFLE(x, identity, LOWER_HALF, 2), x);
    if (LANES > 4)
        x = combine(SHUFFLE(x, identity, LOWER_HALF, 4), x);
    if (LANES > 8)
        x = combine(SHUFFLE(x, identity, LOWER_HALF, 8), x);
    return x;
}

INLINE V NAME(last_lane)(V x) {
    return SHUFFLE(x, x, ONE_LANE, LANES - 1);
}

INLINE uint64_t NAME(total)(NAME(combiner) * combine, const void *values, const uint64_t *masks,
                            size_t blocks, V identity) {
    enum { CHAINS = 4 };
    V totals[CHAINS] = {identity, identity, identity, identity};
    for (size_t block = 0; block < blocks; block++) {
        UNROLLED
        for (size_t i = 0; i < VECTORS; i++) {
            V x = NAME(load_at)(values, block * VECTORS + i);
            x = masks ? NAME(blend)(masks[block], i, x, identity) : x;
            totals[i % CHAINS] = combine(totals[i % CHAINS], x);
        }
    }
    V total = combine(combine(totals[0], totals[1]), combine(totals[2], totals[3]));
    return NAME(first_lane)(NAME(last_lane)(NAME(scan_lanes)(combine, total, identity)));
}

INLINE uint64_t NAME(scan)(NAME(combiner) * combine, void *out, const void *values, size_t blocks,
                           V running, V identity, bool inclusive) {
    for (size_t block = 0; block < blocks; block++) {
        UNROLLED
        for (size_t i = block * VECTORS; i < (block + 1) * VECTORS; i++) {
            V local = NAME(scan_lanes)(combine, NAME(load_at)(values, i), identity);
            V own = inclusive ? local : SHUFFLE(local, identity, PREVIOUS_LANE, 0);
            NAME(store_at)(out, i, combine(running, own));
            running = combine(running, NAME(last_lane)(local));
        }
    }
    return NAME(first_lane)(running);
}

/* Where the identity is known to be 0, the shuffles that bring it in need no blend. */
#undef FOLDS
#if IS_SIGNED
#define FOLDS(X) X(MIN, min, identity) X(MAX, max, identity)
#else
#define FOLDS(X)                                                                            \
    X(MIN, min, identity)                                                                   \
    X(MAX, max, 0) X(ADD, add, 0) X(MUL, mul, 1) X(AND, bit_and, identity) X(OR, bit_or, 0) \
        X(XOR, bit_xor, 0)
#endif

/* The tests of `masks` and `inclusive` choose between copies that are compiled without them. */
#define SCAN_LOOPS(op, name, known)                                                                \
    static uint64_t NAME(combine_##name)(uint64_t a, uint64_t b) {                                 \
        return (uint64_t)NAME(name)((T)a, (T)b);                                                   \
    }                                                                                              \
    static uint64_t NAME(total_##name)(const void *values, const uint64_t *masks, size_t blocks,   \
                                       __attribute__((unused)) uint64_t identity) {                \
        return masks ? NAME(total)(JOIN(name, V), values, masks, blocks, NAME(splat)(known))       \
                     : NAME(total)(JOIN(name, V), values, NULL, blocks, NAME(splat)(known));       \
    }                                                                                              \
    static uint64_t NAME(scan_##name)(void *out, const void *values, size_t blocks,                \
                                      uint64_t running, __attribute__((unused)) uint64_t identity, \
                                      bool inclusive) {                                            \
        return inclusive ? NAME(scan)(JOIN(name, V), out, values, blocks, NAME(splat)(running),    \
                                      NAME(splat)(known), true)                                    \
                         : NAME(scan)(JOIN(name, V), out, values, blocks, NAME(splat)(running),    \
                                      NAME(splat)(known), false);                                  \
    }
FOLDS(SCAN_LOOPS)

#define INSTALL_SCAN(op, name, known)             \
    loops->fold[PL_##op][TYPE] = (pl_fold_loops){ \
        .combine = NAME(combine_##name), .total = NAME(total_##name), .scan = NAME(scan_##name)};

static void NAME(install_folds)(pl_loops *loops) {
    FOLDS(INSTALL_SCAN)
}
