#include "core/types.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(size_t) == 8,
               "plait needs a 64-bit little-endian machine");

const pl_type_info pl_types[PLAIT_TYPE_COUNT] = {
    [PLAIT_BOOL] = {"bool", 1, false, false}, [PLAIT_I8] = {"i8", 1, true, false},
    [PLAIT_I16] = {"i16", 2, true, false},    [PLAIT_I32] = {"i32", 4, true, false},
    [PLAIT_I64] = {"i64", 8, true, false},    [PLAIT_U8] = {"u8", 1, false, false},
    [PLAIT_U16] = {"u16", 2, false, false},   [PLAIT_U32] = {"u32", 4, false, false},
    [PLAIT_U64] = {"u64", 8, false, false},   [PLAIT_F32] = {"f32", 4, false, true},
    [PLAIT_F64] = {"f64", 8, false, true},
};

const char *plait_type_name(plait_type type) {
    return (unsigned)type < PLAIT_TYPE_COUNT ? pl_types[type].name : NULL;
}

size_t plait_type_size(plait_type type) {
    return (unsigned)type < PLAIT_TYPE_COUNT ? pl_types[type].size : 0;
}

pl_wide pl_highest(plait_type type) {
    if (type == PLAIT_BOOL)
        return 1;
    return ((pl_wide)1 << (8 * pl_types[type].size - pl_types[type].is_signed)) - 1;
}

pl_wide pl_lowest(plait_type type) {
    return pl_types[type].is_signed ? -pl_highest(type) - 1 : 0;
}

uint64_t pl_read_scalar(plait_type type, const void *from) {
    uint64_t bits = 0;
    memcpy(&bits, from, pl_types[type].size);
    if (!pl_types[type].is_signed)
        return bits;
    uint64_t sign = (uint64_t)pl_highest(type) + 1;
    return (bits ^ sign) - sign;
}
