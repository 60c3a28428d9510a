/* The library sees flat arrays; only the command knows their shapes. */
#ifndef PLAIT_CLI_SHAPE_H
#define PLAIT_CLI_SHAPE_H

#include <plait/plait.h>

enum {
    SHAPE_MAX_RANK = 64, /* NumPy's own limit */
    SHAPE_TEXT_SIZE = SHAPE_MAX_RANK * sizeof "18446744073709551615, "
};

/* Rank 0 is a scalar. */
typedef struct array_shape {
    int rank;
    size_t extent[SHAPE_MAX_RANK];
} array_shape;

/* Elements in C order and native byte order, in memory that something else owns. */
typedef struct array_view {
    plait_type type;
    array_shape shape;
    const void *elements;
} array_view;

static inline array_shape shape_flat(size_t count) {
    return (array_shape){.rank = 1, .extent = {count}};
}

size_t shape_count(const array_shape *shape);
bool shape_equal(const array_shape *a, const array_shape *b);
/* Writes a Python tuple, such as "(2, 3)" or "(5,)", and returns `text`. */
const char *shape_format(const array_shape *shape, char text[SHAPE_TEXT_SIZE]);

#endif
