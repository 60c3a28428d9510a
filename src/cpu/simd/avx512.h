#define VECTOR_BYTES 64
#define SHUFFLE_GROUP_32 16
#include "cpu/simd/vector.h"

#include <immintrin.h>

INLINE unsigned bits_of_32(vector_i32 truth) {
    return _mm512_movepi32_mask((__m512i)truth);
}
INLINE unsigned bits_of_64(vector_i64 truth) {
    return _mm512_movepi64_mask((__m512i)truth);
}

INLINE vector_u32 blend_32(unsigned bits, vector_u32 a, vector_u32 b) {
    return (vector_u32)_mm512_mask_blend_epi32((__mmask16)bits, (__m512i)b, (__m512i)a);
}
INLINE vector_u64 blend_64(unsigned bits, vector_u64 a, vector_u64 b) {
    return (vector_u64)_mm512_mask_blend_epi64((__mmask8)bits, (__m512i)b, (__m512i)a);
}

/* Intel's cores have one port for a minimum or maximum this wide, and two for logic. */
INLINE void order_32(vector_u32 *low, vector_u32 *high) {
    enum { XOR_OF_ALL = 0x96 };
    __m512i a = (__m512i)*low, b = (__m512i)*high, least = _mm512_min_epu32(a, b);
    *low = (vector_u32)least;
    *high = (vector_u32)_mm512_ternarylogic_epi32(a, b, least, XOR_OF_ALL);
}

/* In a register: the form that stores is microcoded on Zen 4. The merging form has no false
 * dependency there on its destination. */
INLINE vector_u32 compress_32(vector_u32 values, unsigned bits) {
    return (vector_u32)_mm512_mask_compress_epi32((__m512i)values, (__mmask16)bits,
                                                  (__m512i)values);
}
INLINE vector_u64 compress_64(vector_u64 values, unsigned bits) {
    return (vector_u64)_mm512_mask_compress_epi64((__m512i)values, (__mmask8)bits, (__m512i)values);
}

INLINE void stream_vector(void *to, vector_u32 values) {
    _mm512_stream_si512(to, (__m512i)values);
}
INLINE void stream_fence(void) {
    _mm_sfence();
}

static inline void prepare_simd(void) {}
