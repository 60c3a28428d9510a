/* One typed value, and the casts between types. The oracle follows docs/language.md and calls
 * nothing in the library. */
#ifndef TESTS_VALUE_H
#define TESTS_VALUE_H

#include <plait/plait.h>

#define NO_TYPE PLAIT_TYPE_COUNT

/* Holds every value of every integer type, so integers can be compared and added exactly. */
typedef __int128 exact_integer;

typedef struct value {
    plait_type type;
    union {
        uint64_t bits; /* an integer, extended to 64 bits */
        double real;   /* a float; an f32 is exact here too */
    };
} value;

typedef struct type_facts {
    const char *name;
    size_t size;
    bool is_signed; /* of integers */
    bool is_float;
} type_facts;

extern const type_facts facts[PLAIT_TYPE_COUNT];

static inline exact_integer exact(value integer) {
    return facts[integer.type].is_signed ? (exact_integer)(int64_t)integer.bits : integer.bits;
}

static inline bool is_true(value v) {
    return facts[v.type].is_float ? v.real != 0 : v.bits != 0;
}

exact_integer smallest_integer(plait_type type);
exact_integer largest_integer(plait_type type);

/* These convert as a cast does. */
value from_integer(plait_type type, exact_integer integer);
value from_real(plait_type type, double real);
value cast_value(plait_type type, value v);

/* Neither needs an aligned address. */
value load_value(plait_type type, const void *address);
void store_value(value v, void *address);

#endif
