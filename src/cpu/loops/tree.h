/* Part of the typed.h template: folds of floats, in the fixed order, two levels at a time.
 *
 * Four vectors are split into even and odd lanes twice, which leaves each quad of neighbouring
 * rows in one lane. Where only shuffles within a GROUP of lanes are cheap, the quads come out in
 * another order, and just that one vector is put right. */

typedef V NAME(combiner)(V, V);

#define GROUP (BITS == 32 ? SHUFFLE_GROUP_32 : LANES)
#define GROUP_START(lane) ((lane) / GROUP * GROUP)
#define SPLIT(lane, odd) \
    (((lane) % GROUP >= GROUP / 2) * LANES + GROUP_START(lane) + 2 * ((lane) % (GROUP / 2)) + (odd))
#define MERGE(lane, high) \
    ((lane) % 2 * LANES + GROUP_START(lane) + (lane) % GROUP / 2 + (high)*GROUP / 2)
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

INLINE void NAME(up)(NAME(combiner) * combine, void *totals, const void *values,
                     const uint64_t *masks, size_t blocks, V identity) {
    for (size_t block = 0; block < blocks; block++) {
        UNROLLED
        for (size_t first = 0; first < VECTORS; first += 4) {
            V x[4];
            UNROLLED
            for (size_t i = 0; i < 4; i++) {
                x[i] = NAME(load_at)(values, block * VECTORS + first + i);
                x[i] = masks ? NAME(blend)(masks[block], first + i, x[i], identity) : x[i];
            }
            V quads = NAME(pairs)(combine, NAME(pairs)(combine, x[0], x[1]),
                                  NAME(pairs)(combine, x[2], x[3]));
            NAME(store_at)(totals, (block * VECTORS + first) / 4, NAME(to_row_order)(quads));
        }
    }
}

INLINE void NAME(down)(NAME(combiner) * combine, void *out, const void *values, const T *before,
                       size_t blocks, bool inclusive) {
    for (size_t first = 0; first < blocks * VECTORS; first += 4, before += LANES) {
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

INLINE uint64_t NAME(total)(NAME(combiner) * combine, T (*combine_one)(T, T), const void *values,
                            const uint64_t *masks, size_t blocks, V identity) {
    _Alignas(VECTOR_BYTES) T totals[PL_MAX_TILE / 4];
    if (masks)
        NAME(up)(combine, totals, values, masks, blocks, identity);
    else
        NAME(up)(combine, totals, values, NULL, blocks, identity);
    for (; blocks >= 4; blocks /= 4)
        NAME(up)(combine, totals, totals, NULL, blocks / 4, identity);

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

#undef FOLDS
#define FOLDS(X) X(MIN, min) X(MAX, max) X(ADD, add) X(MUL, mul)

#define TREE_LOOPS(op, name)                                                                     \
    static uint64_t NAME(combine_##name)(uint64_t a, uint64_t b) {                               \
        return NAME(first_lane)(JOIN(name, V)(NAME(splat)(a), NAME(splat)(b)));                  \
    }                                                                                            \
    static uint64_t NAME(total_##name)(const void *values, const uint64_t *masks, size_t blocks, \
                                       uint64_t identity) {                                      \
        return NAME(total)(JOIN(name, V), NAME(name), values, masks, blocks,                     \
                           NAME(splat)(identity));                                               \
    }                                                                                            \
    static void NAME(up_##name)(void *totals, const void *values, size_t blocks) {               \
        NAME(up)(JOIN(name, V), totals, values, NULL, blocks, (V){0});                           \
    }                                                                                            \
    static void NAME(down_##name)(void *out, const void *values, const void *before,             \
                                  size_t blocks, bool inclusive) {                               \
        inclusive ? NAME(down)(JOIN(name, V), out, values, before, blocks, true)                 \
                  : NAME(down)(JOIN(name, V), out, values, before, blocks, false);               \
    }
FOLDS(TREE_LOOPS)

#define INSTALL_TREE(op, name)                                                    \
    loops->fold[PL_##op][TYPE] = (pl_fold_loops){.combine = NAME(combine_##name), \
                                                 .total = NAME(total_##name),     \
                                                 .up = NAME(up_##name),           \
                                                 .down = NAME(down_##name)};

static void NAME(install_folds)(pl_loops *loops) {
    FOLDS(INSTALL_TREE)
}
