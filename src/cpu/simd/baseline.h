/* Any 64-bit processor, through the compiler's own 16-byte vectors. */
#define VECTOR_BYTES 16
#define SHUFFLE_GROUP_32 4
#include "cpu/simd/vector.h"

#ifdef __SSE2__
#include <emmintrin.h>

INLINE unsigned bits_of_32(vector_i32 truth) {
    return (unsigned)_mm_movemask_ps((__m128)truth);
}
INLINE unsigned bits_of_64(vector_i64 truth) {
    return (unsigned)_mm_movemask_pd((__m128d)truth);
}
INLINE void stream_vector(void *to, vector_u32 values) {
    _mm_stream_si128(to, (__m128i)values);
}
INLINE void stream_fence(void) {
    _mm_sfence();
}
#else
INLINE unsigned bits_of_32(vector_i32 truth) {
    return (unsigned)((truth[0] & 1) | (truth[1] & 2) | (truth[2] & 4) | (truth[3] & 8));
}
INLINE unsigned bits_of_64(vector_i64 truth) {
    return (unsigned)((truth[0] & 1) | (truth[1] & 2));
}
INLINE void stream_vector(void *to, vector_u32 values) {
    *(vector_u32 *)to = values;
}
INLINE void stream_fence(void) {}
#endif

INLINE vector_u32 blend_by(vector_u32 lane_bits, unsigned bits, vector_u32 a, vector_u32 b) {
    vector_u32 takes_a = (vector_u32)((lane_bits & bits) == lane_bits);
    return (a & takes_a) | (b & ~takes_a);
}
INLINE vector_u32 blend_32(unsigned bits, vector_u32 a, vector_u32 b) {
    return blend_by((vector_u32){1, 2, 4, 8}, bits, a, b);
}
INLINE vector_u64 blend_64(unsigned bits, vector_u64 a, vector_u64 b) {
    return (vector_u64)blend_by((vector_u32){1, 1, 2, 2}, bits, (vector_u32)a, (vector_u32)b);
}

INLINE void order_32(vector_u32 *low, vector_u32 *high) {
    vector_u32 change = (*low ^ *high) & (vector_u32)(*low > *high);
    *low ^= change;
    *high ^= change;
}

/* With no shuffle by a variable, lanes move down by one and then by two where they must. */
static u8 moves_by_one[16], moves_by_two[16];

INLINE vector_u32 compress_32(vector_u32 values, unsigned bits) {
    vector_u32 next = __builtin_shufflevector(values, values, 1, 2, 3, 3);
    values = blend_32(moves_by_one[bits % 16], next, values);
    next = __builtin_shufflevector(values, values, 2, 3, 2, 3);
    return blend_32(moves_by_two[bits % 16], next, values);
}
INLINE vector_u64 compress_64(vector_u64 values, unsigned bits) {
    return blend_64(bits, values, __builtin_shufflevector(values, values, 1, 1));
}

static inline void prepare_simd(void) {
    for (unsigned bits = 0; bits < 16; bits++) {
        for (unsigned lane = 0, kept = 0; lane < 4; lane++) {
            if (!(bits >> lane & 1))
                continue;
            unsigned distance = lane - kept;
            moves_by_one[bits] |= (u8)((distance & 1) << (lane - (distance & 1)));
            moves_by_two[bits] |= (u8)((distance >> 1) << kept++);
        }
    }
}
