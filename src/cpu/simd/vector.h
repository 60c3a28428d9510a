/* The vector types, for a header that has set VECTOR_BYTES. It goes on to define, for W = 32, 64:
 *
 * bits_of_W(truth)          a comparison's lanes as bits
 * blend_W(bits, a, b)       a's lane where its bit is set, else b's
 * compress_W(values, bits)  the lanes whose bit is set, moved to the front
 * order_32(&low, &high)     puts the lesser of each pair of unsigned lanes in `low`
 * stream_vector, stream_fence
 * prepare_simd              fills its tables, once
 * SHUFFLE_GROUP_32          how many 32-bit lanes a cheap shuffle stays within
 *
 * `bits` may have more bits set than there are lanes. */
#ifndef PLAIT_CPU_SIMD_VECTOR_H
#define PLAIT_CPU_SIMD_VECTOR_H

#include "ops/host.h"

#define ANYWHERE __attribute__((aligned(1), may_alias))
#define UNROLLED _Pragma("GCC unroll 32")

typedef i32 vector_i32 __attribute__((vector_size(VECTOR_BYTES)));
typedef u32 vector_u32 __attribute__((vector_size(VECTOR_BYTES)));
typedef i64 vector_i64 __attribute__((vector_size(VECTOR_BYTES)));
typedef u64 vector_u64 __attribute__((vector_size(VECTOR_BYTES)));
typedef f32 vector_f32 __attribute__((vector_size(VECTOR_BYTES)));
typedef f64 vector_f64 __attribute__((vector_size(VECTOR_BYTES)));

/* f(lane, argument) for each lane, as a shuffle's list. */
#define LANES_2(f, x, at) f(at, x), f((at) + 1, x)
#define LANES_4(f, x, at) LANES_2(f, x, at), LANES_2(f, x, (at) + 2)
#define LANES_8(f, x, at) LANES_4(f, x, at), LANES_4(f, x, (at) + 4)

/* For a table-driven compress: entry `bits` lists the parts, `parts` to a lane, that it keeps. */
static inline void fill_compress_table(u8 *table, unsigned lanes, unsigned parts) {
    for (unsigned bits = 0; bits < 1U << lanes; bits++) {
        u8 *entry = table + (size_t)bits * lanes * parts;
        for (unsigned part = 0; part < lanes * parts; part++) {
            if (bits >> (part / parts) & 1)
                *entry++ = (u8)part;
        }
    }
}

#endif
