/* A template: the operations on the scalar type T, whose unsigned twin is U.
 * Every one is total. Faults are raised by checks beside them, so dropped rows can be computed. */

#define VALUE T
#define WRAPPING U
#define TRUTH int
#define CHOOSE(c, a, b) ((c) ? (a) : (b))
#define OP(name) JOIN(name, T)
#include "ops/lanewise.h"

#if IS_FLOAT

INLINE T JOIN(div, T)(T a, T b) {
    return a / b;
}
INLINE T JOIN(negate, T)(T a) {
    return -a;
}
INLINE T JOIN(abs, T)(T a) {
    return MATH(fabs, a)(a);
}
INLINE T JOIN(sqrt, T)(T a) {
    return MATH(sqrt, a)(a);
}
INLINE T JOIN(fma, T)(T a, T b, T c) {
    return MATH(fma, a)(a, b, c);
}

#define FROM_FLOAT(source, a) ((T)(a))

#else

#define WIDTH ((U)(8 * sizeof(T)))
#define HIGHEST ((T)(~(U)0 >> IS_SIGNED))
#define LOWEST ((T)~HIGHEST)

INLINE T JOIN(negate, T)(T a) {
    return (T)((U)0 - (U)a);
}
INLINE T JOIN(div, T)(T a, T b) {
    int negates = IS_SIGNED && b == (T)-1;
    T divisor = ((b == 0) | negates) ? (T)1 : b;
    T quotient = QUOTIENT(T, a, divisor);
    return negates ? JOIN(negate, T)(quotient) : quotient;
}
INLINE T JOIN(rem, T)(T a, T b) {
    return JOIN(sub, T)(a, JOIN(mul, T)(JOIN(div, T)(a, b), b));
}
INLINE T JOIN(shift_left, T)(T a, T count) {
    return (U)count < WIDTH ? (T)((U)a << ((U)count % WIDTH)) : (T)0;
}
#if IS_SIGNED
INLINE T JOIN(shift_right, T)(T a, T count) {
    return a >> ((U)count < WIDTH ? (U)count : WIDTH - 1);
}
INLINE T JOIN(abs, T)(T a) {
    return a < 0 ? JOIN(negate, T)(a) : a;
}
#else
INLINE T JOIN(shift_right, T)(T a, T count) {
    return count < WIDTH ? a >> (count % WIDTH) : (T)0;
}
#endif

/* HIGHEST may round up as a float, but then no float lies between it and the rounded value. */
#define FROM_FLOAT(source, a) \
    ((a) >= (source)HIGHEST ? HIGHEST : (a) > (source)LOWEST ? (T)(a) : (a) < 0 ? LOWEST : (T)0)

#endif

/* Casts to T, such as f32_from_i64. */
INLINE T JOIN(T, from_i32)(i32 a) {
    return (T)a;
}
INLINE T JOIN(T, from_u32)(u32 a) {
    return (T)a;
}
INLINE T JOIN(T, from_i64)(i64 a) {
    return (T)a;
}
INLINE T JOIN(T, from_u64)(u64 a) {
    return (T)a;
}
INLINE T JOIN(T, from_f32)(f32 a) {
    return FROM_FLOAT(f32, a);
}
#if HAS_F64
INLINE T JOIN(T, from_f64)(f64 a) {
    return FROM_FLOAT(f64, a);
}
#endif

#undef FROM_FLOAT
#undef WIDTH
#undef HIGHEST
#undef LOWEST
#undef T
#undef U
#undef IS_FLOAT
#undef IS_SIGNED
