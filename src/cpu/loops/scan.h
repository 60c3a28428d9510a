/* Part of the typed.h template: folds of integers, which may combine in any order. */

typedef V NAME(combiner)(V, V);

#define ACROSS(lane, bit) (((lane) ^ (bit)) % LANES)
/* Of two neighbouring vectors: the second, as it would be `rows` rows earlier. */
#define EARLIER(lane, rows) ((rows) <= LANES ? LANES + (lane) - (rows) : 0)

INLINE uint64_t NAME(total_of_lanes)(NAME(combiner) * combine, V x) {
    x = LANES > 8 ? combine(x, SHUFFLE(x, x, ACROSS, 8)) : x;
    x = LANES > 4 ? combine(x, SHUFFLE(x, x, ACROSS, 4)) : x;
    x = LANES > 2 ? combine(x, SHUFFLE(x, x, ACROSS, 2)) : x;
    return NAME(first_lane)(combine(x, SHUFFLE(x, x, ACROSS, 1)));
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
    return NAME(total_of_lanes)(
        combine, combine(combine(totals[0], totals[1]), combine(totals[2], totals[3])));
}

/* A vector from up to two rows before `at`. An unaligned load is cheaper than a shuffle. */
INLINE V NAME(load_earlier)(const char *at, size_t rows, bool is_first, V identity) {
    if (!is_first || rows == 0)
        return NAME(load)(at - rows * sizeof(T));
    return rows == 1 ? SHUFFLE(identity, NAME(load)(at), EARLIER, 1)
                     : SHUFFLE(identity, NAME(load)(at), EARLIER, 2);
}

/* Each lane adds the window of LANES rows that ends at it to the same lane one vector back, so
 * nothing is broadcast. The window doubles from a width of two. */
INLINE uint64_t NAME(scan)(NAME(combiner) * combine, char *out, const char *values, size_t blocks,
                           V running, V identity, bool inclusive, const void *wanted) {
    enum { BATCH = VECTORS < 8 ? VECTORS : 8 };
    V twos = identity, fours = identity, eights = identity;
    for (size_t done = 0; done < blocks * VECTORS; done += BATCH) {
        prefetch(wanted, done * VECTOR_BYTES, BATCH * VECTOR_BYTES);
        /* Loads go first. One that reached back over a fresh store, give or take whole pages,
         * would wait for it. */
        V batch[BATCH];
        UNROLLED
        for (size_t i = 0; i < BATCH; i++, values += VECTOR_BYTES) {
            bool is_first = i == 0 && done == 0;
            batch[i] = combine(NAME(load_earlier)(values, 2 - inclusive, is_first, identity),
                               NAME(load_earlier)(values, 1 - inclusive, is_first, identity));
        }
        UNROLLED
        for (size_t i = 0; i < BATCH; i++) {
            V two = batch[i];
            V four = LANES > 2 ? combine(SHUFFLE(twos, two, EARLIER, 2), two) : two;
            V eight = LANES > 4 ? combine(SHUFFLE(fours, four, EARLIER, 4), four) : four;
            running = combine(
                running, LANES > 8 ? combine(SHUFFLE(eights, eight, EARLIER, 8), eight) : eight);
            NAME(store_at)(out, done + i, running);
            twos = two;
            fours = four;
            eights = eight;
        }
    }
    if (!inclusive)
        running = combine(running, NAME(load)(values - VECTOR_BYTES));
    return ((WORD)running)[LANES - 1];
}

/* Where the identity is known to be 0, the shuffles that bring it in need no blend. */
#undef FOLDS
/* clang-format off */
#if IS_SIGNED
#define FOLDS(X)          \
    X(MIN, min, identity) \
    X(MAX, max, identity)
#else
#define FOLDS(X)              \
    X(MIN, min, identity)     \
    X(MAX, max, 0)            \
    X(ADD, add, 0)            \
    X(MUL, mul, 1)            \
    X(AND, bit_and, identity) \
    X(OR, bit_or, 0)          \
    X(XOR, bit_xor, 0)
#endif
/* clang-format on */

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
                                      bool inclusive, const void *wanted) {                        \
        return inclusive ? NAME(scan)(JOIN(name, V), out, values, blocks, NAME(splat)(running),    \
                                      NAME(splat)(known), true, wanted)                            \
                         : NAME(scan)(JOIN(name, V), out, values, blocks, NAME(splat)(running),    \
                                      NAME(splat)(known), false, wanted);                          \
    }
FOLDS(SCAN_LOOPS)

#define INSTALL_SCAN(op, name, known)             \
    loops->fold[PL_##op][TYPE] = (pl_fold_loops){ \
        .combine = NAME(combine_##name), .total = NAME(total_##name), .scan = NAME(scan_##name)};

static void NAME(install_folds)(pl_loops *loops) {
    FOLDS(INSTALL_SCAN)
}
