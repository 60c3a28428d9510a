/* How rows are dealt to threads, and the types that the emitted code builds on.
 *
 * A group works on one tile. Each of its warps has a stretch of RUNS runs, and in each run each
 * lane has SPAN neighbouring rows, which it moves in one access. A warp is LANES threads that
 * exchange values, whether or not the hardware runs them together. */
#include "gpu/kernels/shared.h"
#include "ops/ops.h"

#define WARPS (THREADS / LANES)
#define ROWS (RUNS * SPAN) /* of a thread */
#define RUN_ROWS (LANES * SPAN)
#define TILE_ROWS (THREADS * ROWS)

#define TABLES_SIZE (TALLIES ? TALLIES * TABLE_SIZE : 1) /* in u64 */

#define lane_number() (thread_number() & (LANES - 1))

/* A warp's local memory. */
typedef struct {
    u64 packed[HAS_MASKED_STORE ? PACKED_RUNS * RUN_ROWS * PACKED_BYTES / 8 + 1 : 1];
    u32 exchanged[HAS_SHUFFLES ? 1 : LANES];
} staging_t;

typedef struct {
    int number;
    LOCAL staging_t *staging;
} warp_t;

#if HAS_SHUFFLES
#define read_lane(warp, word, lane) shuffle_from(word, lane)
#define read_opposite_lane(warp, word, bit) shuffle_across(word, bit)
#else
/* The whole group must call it together. */
INLINE u32 read_lane(warp_t warp, u32 word, int lane) {
    warp.staging->exchanged[lane_number()] = word;
    warp_barrier();
    word = warp.staging->exchanged[lane];
    warp_barrier();
    return word;
}
#define read_opposite_lane(warp, word, bit) read_lane(warp, word, lane_number() ^ (bit))
#endif

/* What the first lanes get is of no use. */
#ifdef shuffle_up
#define read_earlier_lane(warp, word, back) shuffle_up(word, back)
#else
#define read_earlier_lane(warp, word, back) \
    read_lane(warp, word, (lane_number() - (back)) & (LANES - 1))
#endif

/* A thread's part of a tile. */
typedef struct {
    u64 first;
    int limit; /* how far from `first` the rows end, if that is within reach */
    bool is_full;
} part_t;

INLINE part_t part_of(u64 start, u64 left, int warp) {
    int offset = warp * RUNS * RUN_ROWS + lane_number() * SPAN;
    part_t part = {start + offset, (left > TILE_ROWS ? TILE_ROWS + 1 : (int)left) - offset,
                   left >= TILE_ROWS};
    return part;
}

/* How far a thread's row `i` is from its first. */
INLINE int offset_of(int i) {
    return i / SPAN * RUN_ROWS + i % SPAN;
}
INLINE bool exists(part_t part, int i) {
    return offset_of(i) < part.limit;
}
INLINE bool is_last_row(part_t part, int i) {
    return offset_of(i) + 1 == part.limit;
}

/* The values of all of one phase's folds, packed into words. */
typedef struct {
    u32 words[MAX_WORDS];
} fold_t;

/* Where in a fold_t a joint fold that restarts is. */
typedef struct {
    int first, flag; /* its words, from first to last; both 0 if there is none */
    bool forwards;
} flagged_t;

INLINE u64 get_32(fold_t fold, int at) {
    return fold.words[at];
}
INLINE u64 get_64(fold_t fold, int at) {
    return (u64)fold.words[at + 1] << 32 | fold.words[at];
}
INLINE void put_32(fold_t *fold, int at, u64 bits) {
    fold->words[at] = (u32)bits;
}
INLINE void put_64(fold_t *fold, int at, u64 bits) {
    fold->words[at] = (u32)bits;
    fold->words[at + 1] = (u32)(bits >> 32);
}

#define NO_FAULT (~(u64)0)

INLINE void note_fault(fault_t *fault, u64 row, int check, u64 detail) {
    if (row < fault->key >> CHECK_BITS) {
        fault->key = row << CHECK_BITS | check;
        fault->detail = detail;
    }
}

#include "gpu/kernels/tally.cl"
