#define VECTOR_BYTES 32
#define SHUFFLE_GROUP_32 4
#include "cpu/simd/vector.h"

#include <immintrin.h>

INLINE unsigned bits_of_32(vector_i32 truth) {
    return (unsigned)_mm256_movemask_ps((__m256)truth);
}
INLINE unsigned bits_of_64(vector_i64 truth) {
    return (unsigned)_mm256_movemask_pd((__m256d)truth);
}

/* A blend reads each lane's sign, so that is where the lane's bit is shifted to. */
INLINE vector_u32 blend_32(unsigned bits, vector_u32 a, vector_u32 b) {
    vector_u32 signs = ((vector_u32){0} + bits) << (vector_u32){31, 30, 29, 28, 27, 26, 25, 24};
    return (vector_u32)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)signs);
}
INLINE vector_u64 blend_64(unsigned bits, vector_u64 a, vector_u64 b) {
    vector_u32 signs = ((vector_u32){0} + bits) << (vector_u32){31, 31, 30, 30, 29, 29, 28, 28};
    return (vector_u64)_mm256_blendv_ps((__m256)b, (__m256)a, (__m256)signs);
}

INLINE void order_32(vector_u32 *low, vector_u32 *high) {
    __m256i a = (__m256i)*low, b = (__m256i)*high;
    *low = (vector_u32)_mm256_min_epu32(a, b);
    *high = (vector_u32)_mm256_max_epu32(a, b);
}

static u8 kept_32[256][8], kept_64[16][8];

INLINE __m256i permute_by(__m256i values, const u8 *order) {
    return _mm256_permutevar8x32_epi32(values,
                                       _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)order)));
}
INLINE vector_u32 compress_32(vector_u32 values, unsigned bits) {
    return (vector_u32)permute_by((__m256i)values, kept_32[bits % 256]);
}
INLINE vector_u64 compress_64(vector_u64 values, unsigned bits) {
    return (vector_u64)permute_by((__m256i)values, kept_64[bits % 16]);
}

INLINE void stream_vector(void *to, vector_u32 values) {
    _mm256_stream_si256(to, (__m256i)values);
}
INLINE void stream_fence(void) {
    _mm_sfence();
}

static inline void prepare_simd(void) {
    fill_compress_table((u8 *)kept_32, 8, 1);
    fill_compress_table((u8 *)kept_64, 4, 2);
}
