/* What the operations need from the host compiler. Each GPU prelude defines the same names. */
#ifndef PLAIT_OPS_HOST_H
#define PLAIT_OPS_HOST_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef double f64;

#define INLINE static inline __attribute__((always_inline))
#define HAS_F64 1

/* A <math.h> function in the precision of its argument. */
#define MATH(function, a) _Generic((a), f32 : function##f, default : (function))

/* Vector units divide only floats. An f64 quotient of 32-bit integers truncates to the exact one.
 */
#define QUOTIENT(type, a, b) (sizeof(type) == 4 ? (type)((f64)(a) / (f64)(b)) : (a) / (b))

INLINE f64 f64_of_bits(u64 bits) {
    f64 value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
