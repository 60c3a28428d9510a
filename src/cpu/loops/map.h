/* Part of the typed.h template: arithmetic, comparisons and casts. */

/* Signed types use the unsigned loops where the bits come out the same. */
#undef ARITHMETIC
#undef COMPARISONS
/* clang-format off */
#define ORDERED_ARITHMETIC(X) \
    X(MIN, min, a, b)         \
    X(MAX, max, a, b)         \
    X(DIV, div, a, b)
#define RING_ARITHMETIC(X) \
    X(ADD, add, a, b)      \
    X(SUB, sub, a, b)      \
    X(MUL, mul, a, b)      \
    X(NEGATE, negate, a)
#define ORDERINGS(X) \
    X(LESS, less)    \
    X(AT_MOST, at_most)
#if IS_FLOAT
#define ARITHMETIC(X)     \
    ORDERED_ARITHMETIC(X) \
    RING_ARITHMETIC(X)    \
    X(ABS, abs, a)        \
    X(SQRT, sqrt, a)      \
    X(FMA, fma, a, b, c)
#elif IS_SIGNED
#define ARITHMETIC(X)                 \
    ORDERED_ARITHMETIC(X)             \
    X(REM, rem, a, b)                 \
    X(SHIFT_RIGHT, shift_right, a, b) \
    X(ABS, abs, a)
#else
#define ARITHMETIC(X)                 \
    ORDERED_ARITHMETIC(X)             \
    RING_ARITHMETIC(X)                \
    X(REM, rem, a, b)                 \
    X(SHIFT_RIGHT, shift_right, a, b) \
    X(SHIFT_LEFT, shift_left, a, b)   \
    X(AND, bit_and, a, b)             \
    X(OR, bit_or, a, b)               \
    X(XOR, bit_xor, a, b)
#endif
#if IS_SIGNED
#define COMPARISONS(X) ORDERINGS(X)
#else
#define COMPARISONS(X) \
    ORDERINGS(X)       \
    X(EQUAL, equal)    \
    X(UNEQUAL, unequal)
#endif
#define CAST_SOURCES(X) \
    X(I32, i32)         \
    X(U32, u32)         \
    X(I64, i64)         \
    X(U64, u64)         \
    X(F32, f32)         \
    X(F64, f64)
/* clang-format on */

typedef JOIN(vector, JOIN_WIDTH(i)) NAME(comparison)(V, V);

INLINE void NAME(compare)(NAME(comparison) * holds, u64 *out, const char *a, const char *b,
                          size_t blocks, unsigned varying) {
    size_t a_step = step_of(varying, 0, PL_BLOCK * sizeof(T));
    size_t b_step = step_of(varying, 1, PL_BLOCK * sizeof(T));
    for (size_t block = 0; block < blocks; block++, a += a_step, b += b_step) {
        u64 mask = 0;
        UNROLLED
        for (size_t i = 0; i < VECTORS; i++) {
            u64 bits = JOIN(bits_of, BITS)(holds(NAME(load_at)(a, i), NAME(load_at)(b, i)));
            mask |= bits << i * LANES;
        }
        out[block] = mask;
    }
}

#define ARITHMETIC_LOOP(op, name, ...) ROW_LOOP(NAME(name), T, T, NAME(name)(__VA_ARGS__))
#define COMPARISON_LOOP(op, name) \
    MAP_LOOP(NAME(loop_##name), NAME(compare)(JOIN(name, V), out, a, b, blocks, varying))
#define CAST_LOOP(constant, from) ROW_LOOP(JOIN(T, from_##from), T, from, JOIN(T, from_##from)(a))
ARITHMETIC(ARITHMETIC_LOOP)
COMPARISONS(COMPARISON_LOOP)
CAST_SOURCES(CAST_LOOP)

#define INSTALL_MAP(op, name, ...) loops->map[PL_##op][TYPE] = NAME(loop_##name);
#define INSTALL_CAST(constant, from) \
    loops->cast[TYPE][PLAIT_##constant] = JOIN(loop, JOIN(T, from_##from));

static void NAME(install_maps)(pl_loops *loops) {
    ARITHMETIC(INSTALL_MAP)
    COMPARISONS(INSTALL_MAP)
    CAST_SOURCES(INSTALL_CAST)
}
