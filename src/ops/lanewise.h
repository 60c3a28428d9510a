/* A template: the operations that read the same for a scalar and for a vector.
 *
 * VALUE           the type
 * WRAPPING        its unsigned twin, or itself if IS_FLOAT
 * TRUTH           what a comparison gives
 * CHOOSE(c, a, b) c ? a : b
 * OP(name)        the function's name
 *
 * All but IS_FLOAT are undefined again at the end. */

INLINE VALUE OP(add)(VALUE a, VALUE b) {
    return (VALUE)((WRAPPING)a + (WRAPPING)b);
}
INLINE VALUE OP(sub)(VALUE a, VALUE b) {
    return (VALUE)((WRAPPING)a - (WRAPPING)b);
}
INLINE VALUE OP(mul)(VALUE a, VALUE b) {
    return (VALUE)((WRAPPING)a * (WRAPPING)b);
}

INLINE TRUTH OP(equal)(VALUE a, VALUE b) {
    return a == b;
}
INLINE TRUTH OP(unequal)(VALUE a, VALUE b) {
    return a != b;
}
INLINE TRUTH OP(less)(VALUE a, VALUE b) {
    return a < b;
}
INLINE TRUTH OP(at_most)(VALUE a, VALUE b) {
    return a <= b;
}

#if IS_FLOAT
/* A NaN on either side wins; between equals, `a` does. */
INLINE VALUE OP(min)(VALUE a, VALUE b) {
    return CHOOSE((b < a) | OP(unequal)(b, b), b, a);
}
INLINE VALUE OP(max)(VALUE a, VALUE b) {
    return CHOOSE((a < b) | OP(unequal)(b, b), b, a);
}
#else
INLINE VALUE OP(min)(VALUE a, VALUE b) {
    return CHOOSE(b < a, b, a);
}
INLINE VALUE OP(max)(VALUE a, VALUE b) {
    return CHOOSE(a < b, b, a);
}
INLINE VALUE OP(bit_and)(VALUE a, VALUE b) {
    return a & b;
}
INLINE VALUE OP(bit_or)(VALUE a, VALUE b) {
    return a | b;
}
INLINE VALUE OP(bit_xor)(VALUE a, VALUE b) {
    return a ^ b;
}
#endif

#undef VALUE
#undef WRAPPING
#undef TRUTH
#undef CHOOSE
#undef OP
