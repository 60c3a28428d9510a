/* Part of the typed.h template: loops that move values without looking at them. */

static void NAME(fill)(void *block, uint64_t bits) {
    UNROLLED
    for (size_t i = 0; i < VECTORS; i++)
        NAME(store_at)(block, i, NAME(splat)(bits));
}

ROW_LOOP(NAME(copy), T, T, a)

static void NAME(select)(void *out, const void *masks, const void *a, const void *b, size_t blocks,
                         unsigned varying) {
    size_t a_step = step_of(varying, 1, VECTORS), b_step = step_of(varying, 2, VECTORS);
    for (size_t block = 0; block < blocks; block++) {
        u64 mask = ((const u64 *)masks)[block * step_of(varying, 0, 1)];
        UNROLLED
        for (size_t i = 0; i < VECTORS; i++) {
            V chosen = NAME(blend)(mask, i, NAME(load_at)(a, block * a_step + i),
                                   NAME(load_at)(b, block * b_step + i));
            NAME(store_at)(out, block * VECTORS + i, chosen);
        }
    }
}

/* Writes up to a vector past the rows that it keeps. */
INLINE void NAME(compress_block)(char *out, const void *values, u64 mask) {
    /* Loads go ahead of the stores, whose addresses are known late and would hold them up. */
    enum { BATCH = VECTORS < 8 ? VECTORS : 8 };
    UNROLLED
    for (size_t first = 0; first < VECTORS; first += BATCH) {
        V batch[BATCH];
        UNROLLED
        for (size_t i = 0; i < BATCH; i++)
            batch[i] = NAME(load_at)(values, first + i);
        UNROLLED
        for (size_t i = 0; i < BATCH; i++) {
            unsigned bits = (unsigned)(mask >> (first + i) * LANES & pl_first_rows(LANES));
            NAME(store)(out, JOIN(compress, BITS)(batch[i], bits));
            out += sizeof(T) * count_lanes(bits);
        }
    }
}

static size_t NAME(compress)(void *out, const void *values, const uint64_t *masks, size_t rows,
                             size_t room, const void *wanted) {
    size_t written = 0;
    for (size_t row = 0; row < rows; row += PL_BLOCK) {
        prefetch(wanted, row * sizeof(T), PL_BLOCK * sizeof(T));
        u64 mask = masks[row / PL_BLOCK] & pl_first_rows(rows - row);
        if (mask == 0)
            continue;
        size_t kept = (size_t)__builtin_popcountll(mask);
        char *next = (char *)out + written * sizeof(T);
        /* Nearly every store spans two lines, and is slow to fetch them for itself. */
        enum { BYTES_AHEAD = 1024 };
        prefetch(next, BYTES_AHEAD, PL_BLOCK * sizeof(T));
        T spare[PL_BLOCK + LANES];
        bool is_tight = written + kept + LANES > room;
        NAME(compress_block)
        (is_tight ? (char *)spare : next, (const char *)values + row * sizeof(T), mask);
        if (is_tight) {
            kept = PL_MIN_OF(kept, room - written);
            memcpy(next, spare, kept * sizeof(T));
        }
        written += kept;
    }
    return written;
}

/* Halves are shuffled within groups of lanes first, and then in whole 64-bit pieces or more. */
#define PIECE (GROUP / 2)
#define SORTED_PIECES(lane, unused) \
    (((lane) / PIECE % (LANES / GROUP) * 2 + (lane) / (LANES / 2)) * PIECE + (lane) % PIECE)
#define MIXED_PIECES(lane, unused) \
    (((lane) / PIECE % 2 * (LANES / GROUP) + (lane) / GROUP) * PIECE + (lane) % PIECE)

static void NAME(split)(void *firsts, void *seconds, const void *pairs, size_t blocks) {
#pragma GCC unroll 4
    for (size_t i = 0; i < blocks * VECTORS / 2; i++) {
        V a = NAME(load_at)(pairs, 2 * i), b = NAME(load_at)(pairs, 2 * i + 1);
        V evens = SHUFFLE(a, b, SPLIT, 0), odds = SHUFFLE(a, b, SPLIT, 1);
        NAME(store_at)(firsts, i, SHUFFLE(evens, evens, SORTED_PIECES, 0));
        NAME(store_at)(seconds, i, SHUFFLE(odds, odds, SORTED_PIECES, 0));
    }
}

static void NAME(interleave)(void *pairs, const void *firsts, const void *seconds, size_t blocks) {
#pragma GCC unroll 4
    for (size_t i = 0; i < blocks * VECTORS; i++) {
        V a = NAME(load_at)(firsts, i), b = NAME(load_at)(seconds, i);
        a = SHUFFLE(a, a, MIXED_PIECES, 0);
        b = SHUFFLE(b, b, MIXED_PIECES, 0);
        NAME(store_at)(pairs, 2 * i, SHUFFLE(a, b, MERGE, 0));
        NAME(store_at)(pairs, 2 * i + 1, SHUFFLE(a, b, MERGE, 1));
    }
}

static const pl_move_loops NAME(moves) = {NAME(fill),     NAME(loop_copy), NAME(select),
                                          NAME(compress), NAME(split),     NAME(interleave)};
