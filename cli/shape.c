#include "shape.h"

#include <stdio.h>

size_t shape_count(const array_shape *shape) {
    size_t count = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        count *= shape->extent[axis];
    return count;
}

bool shape_equal(const array_shape *a, const array_shape *b) {
    return a->rank == b->rank &&
           memcmp(a->extent, b->extent, (size_t)a->rank * sizeof *a->extent) == 0;
}

const char *shape_format(const array_shape *shape, char text[SHAPE_TEXT_SIZE]) {
    size_t length = 0;
    text[length++] = '(';
    for (int axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(text + length, SHAPE_TEXT_SIZE - length, "%s%zu",
                                   axis ? ", " : "", shape->extent[axis]);
    snprintf(text + length, SHAPE_TEXT_SIZE - length, "%s)", shape->rank == 1 ? "," : "");
    return text;
}
