/* The loop that applies a scalar operation to every row, for the compiler to vectorise. */

/* Elements at any address. */
typedef i8 loose_i8;
typedef u8 loose_u8;
typedef i16 loose_i16 ANYWHERE;
typedef u16 loose_u16 ANYWHERE;
typedef i32 loose_i32 ANYWHERE;
typedef u32 loose_u32 ANYWHERE;
typedef i64 loose_i64 ANYWHERE;
typedef u64 loose_u64 ANYWHERE;
typedef f32 loose_f32 ANYWHERE;
typedef f64 loose_f64 ANYWHERE;

typedef void row_function(void *out, const void *a, const void *b, const void *c, size_t row);

INLINE size_t step_of(unsigned varying, int operand, size_t block_bytes) {
    return varying >> operand & 1 ? block_bytes : 0;
}

INLINE void each_row(row_function *function, size_t out_size, size_t in_size, char *out,
                     const char *a, const char *b, const char *c, size_t blocks, unsigned varying) {
    size_t in_bytes = PL_BLOCK * in_size, a_step = step_of(varying, 0, in_bytes);
    size_t b_step = step_of(varying, 1, in_bytes), c_step = step_of(varying, 2, in_bytes);
    for (size_t i = 0; i < blocks; i++) {
#pragma omp simd
        for (size_t row = 0; row < PL_BLOCK; row++)
            function(out + i * PL_BLOCK * out_size, a + i * a_step, b + i * b_step, c + i * c_step,
                     row);
    }
}

/* Defines a pl_map_loop that makes one call. */
#define MAP_LOOP(name, call)                                                                   \
    static void name(void *out, const void *a, const void *b,                                  \
                     __attribute__((unused)) const void *c, size_t blocks, unsigned varying) { \
        (void)b;                                                                               \
        call;                                                                                  \
    }

#define OPERAND(name, type, memory) \
    __attribute__((unused)) type name = ((const JOIN(loose, type) *)(memory))[row]

/* Defines loop_NAME, whose rows are `value` in terms of a, b and c. Unused operands must still
 * point at a block; the compiler drops their loads. */
#define ROW_LOOP(name, out_type, in_type, value)                                                 \
    INLINE void JOIN(row, name)(void *out, const void *x, const void *y, const void *z,          \
                                size_t row) {                                                    \
        OPERAND(a, in_type, x);                                                                  \
        OPERAND(b, in_type, y);                                                                  \
        OPERAND(c, in_type, z);                                                                  \
        ((JOIN(loose, out_type) *)out)[row] = (value);                                           \
    }                                                                                            \
    MAP_LOOP(JOIN(loop, name), each_row(JOIN(row, name), sizeof(out_type), sizeof(in_type), out, \
                                        a, b, c, blocks, varying))

INLINE void prefetch(const char *memory, size_t offset, size_t bytes) {
    UNROLLED
    for (size_t at = 0; at < bytes; at += PL_CACHE_LINE)
        __builtin_prefetch(memory + offset + at);
}

/* How many of a vector's bits are set. */
INLINE size_t count_lanes(unsigned bits) {
#if VECTOR_BYTES == 16
    /* These targets have no instruction for it, so the 16 answers are nibbles of a constant. */
    return 0x4332322132212110 >> 4 * bits & 15;
#else
    return (size_t)__builtin_popcount(bits);
#endif
}
