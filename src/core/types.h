#ifndef PLAIT_CORE_TYPES_H
#define PLAIT_CORE_TYPES_H

#include <plait/plait.h>

/* Holds every i64 and every u64. */
typedef __int128 pl_wide;

typedef struct pl_type_info {
    const char *name;
    uint8_t size;
    bool is_signed;
    bool is_float;
} pl_type_info;

extern const pl_type_info pl_types[PLAIT_TYPE_COUNT];

static inline bool pl_is_float(plait_type type) {
    return pl_types[type].is_float;
}

/* The type that values are computed in: narrow types exist only in memory. */
static inline plait_type pl_working_type(plait_type type) {
    return pl_types[type].size < 4 ? PLAIT_I32 : type;
}

/* The range of an integer type or bool. */
pl_wide pl_lowest(plait_type type);
pl_wide pl_highest(plait_type type);

/* Scalars travel as 64 bits: integers extended by their sign, an f32 in the low half. */
uint64_t pl_read_scalar(plait_type type, const void *from);

#endif
