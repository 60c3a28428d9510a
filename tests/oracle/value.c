#include "oracle/value.h"

#include <math.h>

const type_facts facts[PLAIT_TYPE_COUNT] = {
    [PLAIT_BOOL] = {"bool", 1, false, false}, [PLAIT_I8] = {"i8", 1, true, false},
    [PLAIT_I16] = {"i16", 2, true, false},    [PLAIT_I32] = {"i32", 4, true, false},
    [PLAIT_I64] = {"i64", 8, true, false},    [PLAIT_U8] = {"u8", 1, false, false},
    [PLAIT_U16] = {"u16", 2, false, false},   [PLAIT_U32] = {"u32", 4, false, false},
    [PLAIT_U64] = {"u64", 8, false, false},   [PLAIT_F32] = {"f32", 4, false, true},
    [PLAIT_F64] = {"f64", 8, false, true},
};

exact_integer largest_integer(plait_type type) {
    if (type == PLAIT_BOOL)
        return 1;
    return ((exact_integer)1 << (8 * facts[type].size - facts[type].is_signed)) - 1;
}

exact_integer smallest_integer(plait_type type) {
    return facts[type].is_signed ? -largest_integer(type) - 1 : 0;
}

value from_integer(plait_type type, exact_integer integer) {
    switch (type) {
    case PLAIT_BOOL:
        return (value){type, .bits = integer != 0};
    case PLAIT_F32:
        return (value){type, .real = (float)integer};
    case PLAIT_F64:
        return (value){type, .real = (double)integer};
    default: {
        size_t spare = 64 - 8 * facts[type].size;
        uint64_t top = (uint64_t)integer << spare;
        uint64_t bits = facts[type].is_signed ? (uint64_t)((int64_t)top >> spare) : top >> spare;
        return (value){type, .bits = bits};
    }
    }
}

value from_real(plait_type type, double real) {
    if (facts[type].is_float)
        return (value){type, .real = type == PLAIT_F32 ? (float)real : real};
    if (type == PLAIT_BOOL)
        return from_integer(type, real != 0);
    if (isnan(real))
        return from_integer(type, 0);
    if (real <= (double)smallest_integer(type))
        return from_integer(type, smallest_integer(type));
    if (real >= (double)largest_integer(type))
        return from_integer(type, largest_integer(type));
    return from_integer(type, (exact_integer)real);
}

value cast_value(plait_type type, value v) {
    if (type == v.type)
        return v;
    return facts[v.type].is_float ? from_real(type, v.real) : from_integer(type, exact(v));
}

typedef uint16_t __attribute__((aligned(1), may_alias)) unaligned_u16;
typedef uint32_t __attribute__((aligned(1), may_alias)) unaligned_u32;
typedef uint64_t __attribute__((aligned(1), may_alias)) unaligned_u64;
typedef float __attribute__((aligned(1), may_alias)) unaligned_f32;

value load_value(plait_type type, const void *address) {
    if (type == PLAIT_F32)
        return (value){type, .real = *(const unaligned_f32 *)address};
    switch (facts[type].size) {
    case 1:
        return from_integer(type, *(const uint8_t *)address);
    case 2:
        return from_integer(type, *(const unaligned_u16 *)address);
    case 4:
        return from_integer(type, *(const unaligned_u32 *)address);
    default:
        return (value){type, .bits = *(const unaligned_u64 *)address};
    }
}

void store_value(value v, void *address) {
    if (v.type == PLAIT_F32)
        *(unaligned_f32 *)address = (float)v.real;
    else if (facts[v.type].size == 1)
        *(uint8_t *)address = (uint8_t)v.bits;
    else if (facts[v.type].size == 2)
        *(unaligned_u16 *)address = (uint16_t)v.bits;
    else if (facts[v.type].size == 4)
        *(unaligned_u32 *)address = (uint32_t)v.bits;
    else
        *(unaligned_u64 *)address = v.bits;
}
