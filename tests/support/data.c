#include "support/data.h"

#include <float.h>
#include <math.h>

#include "oracle/operators.h"
#include "support/harness.h"

size_t many_rows(void) {
    return is_quick() ? 40001 : (1 << 20) + 1;
}

size_t some_rows(void) {
    return is_quick() ? 9001 : 140001;
}

/* From -1 to 1. */
static double signed_fraction(uint64_t bits) {
    return (double)(int64_t)bits * 0x1p-63;
}

column random_values(plait_type type, size_t count, uint64_t seed) {
    column result = zeros(type, count);
    for (size_t row = 0; row < count; row++) {
        uint64_t bits = split_mix_bits(seed, row);
        if (facts[type].is_float)
            set_value(result, row, from_real(type, signed_fraction(bits) * (1 << (bits % 12))));
        else
            set_integer(result, row, type == PLAIT_BOOL ? bits % 2 : bits);
    }
    return result;
}

column random_between(plait_type type, size_t count, int64_t low, int64_t high, uint64_t seed) {
    column result = zeros(type, count);
    for (size_t row = 0; row < count; row++)
        set_integer(result, row,
                    low + (int64_t)(split_mix_bits(seed, row) % (uint64_t)(high - low + 1)));
    return result;
}

column random_flags(size_t count, unsigned percent, uint64_t seed) {
    column result = zeros(PLAIT_BOOL, count);
    for (size_t row = 0; row < count; row++)
        result.bytes[row] = split_mix_bits(seed, row) % 100 < percent;
    return result;
}

/* Copies bytes, so that a bool keeps its odd values. */
column random_runs(column choices, size_t count, size_t longest, uint64_t seed) {
    column result = zeros(choices.type, count);
    for (size_t row = 0; row < count;) {
        const uint64_t bits = split_mix_bits(seed, row);
        const void *picked = address_of(choices, (bits >> 40) % choices.count);
        const size_t most = longest >> (bits % 8);
        for (size_t n = most ? 1 + (bits >> 8) % most : 1; n > 0 && row < count; n--)
            memcpy(address_of(result, row++), picked, facts[choices.type].size);
    }
    return result;
}

/* Rises from near the type's smallest value to near its largest, with noise. */
static value rising_value(plait_type type, double progress, uint64_t bits) {
    double height = 0.05 + 0.9 * progress + 0.001 * signed_fraction(bits);
    if (type == PLAIT_BOOL)
        return from_integer(type, height > 0.5);
    double low = facts[type].is_float ? -1e6 : (double)smallest_integer(type);
    double high = facts[type].is_float ? 1e6 : (double)largest_integer(type);
    return from_real(type, low + height * (high - low));
}

/* About one bit is set in the whole column for each bit of the type. */
static uint64_t rare_bit(plait_type type, size_t count, uint64_t bits) {
    size_t width = type == PLAIT_BOOL ? 1 : 8 * facts[type].size;
    size_t bit = bits % count;
    return bit < width ? (uint64_t)1 << bit : 0;
}

static value value_to_combine(plait_op op, plait_type type, size_t row, size_t count,
                              uint64_t bits) {
    double progress = (double)row / (double)count;
    if (op == PLAIT_MIN || op == PLAIT_MAX)
        return rising_value(type, op == PLAIT_MAX ? progress : 1 - progress, bits);
    if (op == PLAIT_OR)
        return from_integer(type, rare_bit(type, count, bits));
    if (type == PLAIT_BOOL)
        return from_integer(type, !rare_bit(type, count, bits));
    if (op == PLAIT_AND)
        return from_integer(type, ~rare_bit(type, count, bits));
    if (facts[type].is_float)
        return from_real(type, (bits % 2 ? 1 : -1) * (1 + signed_fraction(bits) / 256));
    return from_integer(type, bits | 1); /* a product of odd numbers never wraps to zero */
}

column values_to_combine(plait_op op, plait_type type, size_t count, uint64_t seed) {
    if (op == PLAIT_SUM || op == PLAIT_XOR)
        return random_values(type, count, seed);
    column result = zeros(type, count);
    for (size_t row = 0; row < count; row++)
        set_value(result, row, value_to_combine(op, type, row, count, split_mix_bits(seed, row)));
    return result;
}

static column edge_floats(plait_type type) {
    static const double magnitudes[] = {0,
                                        0.1,
                                        0.5,
                                        1,
                                        1.5,
                                        3,
                                        127.5,
                                        128,
                                        129,
                                        255.5,
                                        256,
                                        32768,
                                        65536,
                                        0x1p24,
                                        0x1p24 + 1,
                                        0x1p31 - 128,
                                        0x1p31 - 0.5,
                                        0x1p31,
                                        0x1p32 - 256,
                                        0x1p32,
                                        0x1p53,
                                        0x1p63 - 1024,
                                        0x1p63,
                                        0x1p64 - 0x1p40,
                                        0x1p64,
                                        1 + FLT_EPSILON,
                                        1 + DBL_EPSILON,
                                        FLT_TRUE_MIN,
                                        FLT_MIN,
                                        FLT_MAX,
                                        DBL_TRUE_MIN,
                                        DBL_MIN,
                                        DBL_MAX,
                                        INFINITY,
                                        NAN};
    column result = zeros(type, 2 * COUNT_OF(magnitudes));
    for (size_t row = 0; row < result.count; row++)
        set_value(result, row, from_real(type, copysign(magnitudes[row / 2], row % 2 ? -1 : 1)));
    return result;
}

static column edge_integers(plait_type type) {
    /* 0x1000001000000001 rounds to another f32 if it goes by way of an f64. */
    static const uint64_t magnitudes[] = {0,
                                          1,
                                          2,
                                          3,
                                          7,
                                          8,
                                          16,
                                          31,
                                          32,
                                          33,
                                          63,
                                          64,
                                          65,
                                          127,
                                          128,
                                          255,
                                          256,
                                          32767,
                                          32768,
                                          65535,
                                          0x1000001,
                                          INT32_MAX,
                                          0x80000000,
                                          UINT32_MAX,
                                          0x100000000,
                                          0x100000001,
                                          0x20000000000001,
                                          0x1000001000000001,
                                          INT64_MAX,
                                          0x8000000000000000,
                                          0x8000008000000001};
    column result = zeros(type, 2 * COUNT_OF(magnitudes));
    result.count = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(magnitudes); i++) {
        value edge = from_integer(type, (exact_integer)magnitudes[i / 2] * (i % 2 ? -1 : 1));
        bool is_new = true;
        for (size_t row = 0; row < result.count; row++)
            is_new &= value_at(result, row).bits != edge.bits;
        if (is_new)
            set_value(result, result.count++, edge);
    }
    return result;
}

column edge_values(plait_type type) {
    if (type != PLAIT_BOOL)
        return facts[type].is_float ? edge_floats(type) : edge_integers(type);
    static const unsigned char bytes[] = {0, 1, 2, 0x80, 0xff};
    column result = zeros(type, sizeof bytes);
    memcpy(result.bytes, bytes, sizeof bytes);
    return result;
}

/* Copies bytes, so that a bool keeps its odd values. */
column cycled(column edges, size_t rows, size_t rows_per_value) {
    column result = zeros(edges.type, rows);
    for (size_t row = 0; row < rows; row++)
        memcpy(address_of(result, row), address_of(edges, row / rows_per_value % edges.count),
               facts[edges.type].size);
    return result;
}

bool is_type_tested(plait_type type) {
    return !is_quick() || type == PLAIT_U8 || type == PLAIT_I32 || type == PLAIT_I64 ||
           type == PLAIT_F32;
}
