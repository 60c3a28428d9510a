#define VECTOR_BYTES 16
#define SHUFFLE_GROUP_32 4
#include "cpu/simd/vector.h"

#include <arm_neon.h>

#define LANE_BITS_32 ((uint32x4_t){1, 2, 4, 8})
#define LANE_BITS_64 ((uint64x2_t){1, 2})

INLINE unsigned bits_of_32(vector_i32 truth) {
    return vaddvq_u32((uint32x4_t)truth & LANE_BITS_32);
}
INLINE unsigned bits_of_64(vector_i64 truth) {
    return (unsigned)vaddvq_u64((uint64x2_t)truth & LANE_BITS_64);
}

INLINE vector_u32 blend_32(unsigned bits, vector_u32 a, vector_u32 b) {
    return (vector_u32)vbslq_u32(vtstq_u32(vdupq_n_u32(bits), LANE_BITS_32), (uint32x4_t)a,
                                 (uint32x4_t)b);
}
INLINE vector_u64 blend_64(unsigned bits, vector_u64 a, vector_u64 b) {
    return (vector_u64)vbslq_u64(vtstq_u64(vdupq_n_u64(bits), LANE_BITS_64), (uint64x2_t)a,
                                 (uint64x2_t)b);
}

INLINE void order_32(vector_u32 *low, vector_u32 *high) {
    uint32x4_t a = (uint32x4_t)*low, b = (uint32x4_t)*high;
    *low = (vector_u32)vminq_u32(a, b);
    *high = (vector_u32)vmaxq_u32(a, b);
}

static u8 kept_32[16][16], kept_64[4][16];

INLINE vector_u32 compress_32(vector_u32 values, unsigned bits) {
    return (vector_u32)vqtbl1q_u8((uint8x16_t)values, vld1q_u8(kept_32[bits % 16]));
}
INLINE vector_u64 compress_64(vector_u64 values, unsigned bits) {
    return (vector_u64)vqtbl1q_u8((uint8x16_t)values, vld1q_u8(kept_64[bits % 4]));
}

/* Arm cores detect a run of whole-line writes and stop allocating for it by themselves. */
INLINE void stream_vector(void *to, vector_u32 values) {
    *(vector_u32 *)to = values;
}
INLINE void stream_fence(void) {}

static inline void prepare_simd(void) {
    fill_compress_table((u8 *)kept_32, 4, 4);
    fill_compress_table((u8 *)kept_64, 2, 8);
}
