/* The meaning of every scalar operation, in the C that the host, CUDA and OpenCL share.
 * A function is named for its operation and its operands' type, such as add_i32. */
#ifndef PLAIT_OPS_OPS_H
#define PLAIT_OPS_OPS_H

#define JOIN_(a, b) a##_##b
#define JOIN(a, b) JOIN_(a, b)

#define T i32
#define U u32
#define IS_FLOAT 0
#define IS_SIGNED 1
#include "ops/scalar.h"

#define T u32
#define U u32
#define IS_FLOAT 0
#define IS_SIGNED 0
#include "ops/scalar.h"

#define T i64
#define U u64
#define IS_FLOAT 0
#define IS_SIGNED 1
#include "ops/scalar.h"

#define T u64
#define U u64
#define IS_FLOAT 0
#define IS_SIGNED 0
#include "ops/scalar.h"

#define T f32
#define U f32
#define IS_FLOAT 1
#define IS_SIGNED 0
#include "ops/scalar.h"

#if HAS_F64
#define T f64
#define U f64
#define IS_FLOAT 1
#define IS_SIGNED 0
#include "ops/scalar.h"
#endif

/* SplitMix64, in two halves so that the seed's half is done once. */
INLINE u64 mix_bits(u64 z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9UL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebUL;
    return z ^ (z >> 31);
}

#define GOLDEN_GAMMA 0x9e3779b97f4a7c15UL

INLINE u64 scramble_u64(u64 seed) {
    return mix_bits(seed + GOLDEN_GAMMA);
}

#if HAS_F64
/* The bits become the fraction of a number in [1, 2), which needs no conversion instruction. */
INLINE f64 random_u64(u64 scrambled_seed, u64 counter) {
    u64 fraction = mix_bits(scrambled_seed + counter * GOLDEN_GAMMA) >> 12;
    return f64_of_bits(fraction | 0x3ff0000000000000UL) - 1.0;
}
#endif

#endif
