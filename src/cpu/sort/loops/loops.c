/* Compiled once for each instruction set, with ISA and SIMD_HEADER naming it. */
#include SIMD_HEADER

#include "cpu/sort/loops.h"
#include "ops/ops.h"

#include "cpu/sort/loops/network.h"

/* To order rows, each gets a tag with its number in the low bits, which keeps equal ranks in order.
 * Above that go as many of the highest bits of its rank as fit. Rows are tied if those are equal.
 */
typedef struct ordering {
    pl_tags *room;
    const void *ranks;
    int row_bits;
} ordering;

/* So few tied rows are quicker to sort by insertion. */
enum { FEW_ROWS = 16 };

INLINE int bits_left_out(ordering job, u64 range) {
    return pl_bit_length(range >> (32 - job.row_bits));
}
INLINE u32 row_tag(ordering job, u32 high_bits, u32 row) {
    return high_bits << job.row_bits | row;
}
INLINE u32 row_of(ordering job, u32 tag) {
    return tag & ((1U << job.row_bits) - 1);
}
INLINE bool are_tied(ordering job, u32 a, u32 b) {
    return (a ^ b) >> job.row_bits == 0;
}

/* The first tag from `first` on that is tied with the next, or else `count`. */
INLINE size_t next_tie(ordering job, const u32 *tags, size_t first, size_t count) {
    typedef vector_u32 loose_row ANYWHERE;
    for (; first + LANES < count; first += LANES) {
        vector_u32 differences =
            *(const loose_row *)(tags + first) ^ *(const loose_row *)(tags + first + 1);
        unsigned ties = bits_of_32(differences >> job.row_bits == 0);
        if (ties)
            return first + (size_t)__builtin_ctz(ties);
    }
    for (; first + 1 < count; first++) {
        if (are_tied(job, tags[first], tags[first + 1]))
            return first;
    }
    return count;
}

typedef struct bit_gap {
    int width;
    u64 below; /* a mask of the bits under it */
} bit_gap;

/* The longest run of clear bits between set ones. `bits` is not 0. */
static bit_gap widest_gap(u64 bits) {
    u64 lowest = bits & -bits, highest = pl_floor_power(bits);
    bit_gap gap = {0};
    /* Each round keeps the clear bits at which a run one longer starts. */
    for (u64 starts = ~bits & (highest - lowest); starts; starts &= starts >> 1)
        gap = (bit_gap){gap.width + 1, (starts & -starts) - 1};
    return gap;
}

#define RANK u32
#include "cpu/sort/loops/ranks.h"

#define RANK u64
#include "cpu/sort/loops/ranks.h"

#define KIND u8
#define KEY u8
#define RANK u32
#include "cpu/sort/loops/keys.h"

#define KIND u16
#define KEY u16
#define RANK u32
#include "cpu/sort/loops/keys.h"

#define KIND u32
#define KEY u32
#define RANK u32
#include "cpu/sort/loops/keys.h"

#define KIND u64
#define KEY u64
#define RANK u64
#include "cpu/sort/loops/keys.h"

#define KIND f32
#define KEY u32
#define RANK u32
#define INFINITE PL_F32_INFINITY
#include "cpu/sort/loops/keys.h"

#define KIND f64
#define KEY u64
#define RANK u64
#define INFINITE PL_F64_INFINITY
#include "cpu/sort/loops/keys.h"

#define KEY_LOOPS(kind, ranks) \
    { rank_##kind, unrank_##kind, survey_##ranks, tag_##ranks, order_##ranks, sort_tags }

const pl_sort_loops JOIN(pl_sort, ISA) = {
    .integers = {KEY_LOOPS(u8, u32), KEY_LOOPS(u16, u32), KEY_LOOPS(u32, u32), KEY_LOOPS(u64, u64)},
    .floats = {KEY_LOOPS(f32, u32), KEY_LOOPS(f64, u64)}};
