#include "print.h"

#include "element_text.h"

#include <stdio.h>
#include <unistd.h>

enum { LINE_WIDTH = 80, MOST_SHOWN_WHOLE = 1000, EDGE_ITEMS = 3 };

typedef struct printer {
    const array_view *array;
    bool abridges;
    int cell_width; /* elements are right-aligned in it */
    int margin;     /* the column of the outermost bracket */
    int column;
} printer;

/* The position that is shown after `i` along an axis. */
static size_t next_shown(const printer *out, size_t i, size_t extent) {
    bool skips = out->abridges && i + 1 == EDGE_ITEMS && extent - EDGE_ITEMS > EDGE_ITEMS;
    return skips ? extent - EDGE_ITEMS : i + 1;
}

static int format_at(const array_view *array, size_t index, char text[ELEMENT_TEXT_SIZE]) {
    const char *element = (const char *)array->elements + index * plait_type_size(array->type);
    return format_element(array->type, element, text);
}

/* Here and below, `index` numbers the sub-arrays at depth `axis` in C order. */
static int widest_shown(const printer *out, int axis, size_t index) {
    char text[ELEMENT_TEXT_SIZE];
    if (axis == out->array->shape.rank)
        return format_at(out->array, index, text);
    size_t extent = out->array->shape.extent[axis];
    int widest = 0;
    for (size_t i = 0; i < extent; i = next_shown(out, i, extent)) {
        int width = widest_shown(out, axis + 1, index * extent + i);
        widest = width > widest ? width : widest;
    }
    return widest;
}

static void put(printer *out, const char *text) {
    fputs_unlocked(text, stdout);
    out->column += (int)strlen(text);
}

static void put_spaces(printer *out, int count) {
    for (int i = 0; i < count; i++)
        put(out, " ");
}

/* Goes between two items along an axis. Rows get lines of their own, and planes a blank line. */
static void put_separator(printer *out, int axis, int next_width) {
    int rank = out->array->shape.rank;
    int inner_axes = rank - 1 - axis;
    int closing_width = rank + 1;
    if (inner_axes == 0 && out->column + 2 + next_width + closing_width <= LINE_WIDTH) {
        put(out, ", ");
        return;
    }
    put(out, inner_axes > 1 ? ",\n\n" : ",\n");
    out->column = 0;
    put_spaces(out, out->margin + axis + 1);
}

static void put_list(printer *out, int axis, size_t index) {
    size_t extent = out->array->shape.extent[axis];
    bool holds_elements = axis + 1 == out->array->shape.rank;
    put(out, "[");
    for (size_t i = 0; i < extent && !ferror_unlocked(stdout); i = next_shown(out, i, extent)) {
        char text[ELEMENT_TEXT_SIZE];
        int length = holds_elements ? format_at(out->array, index * extent + i, text) : 0;
        if (i > 0)
            put_separator(out, axis, length > out->cell_width ? length : out->cell_width);
        if (holds_elements) {
            put_spaces(out, out->cell_width - length);
            put(out, text);
        } else {
            put_list(out, axis + 1, index * extent + i);
        }
        if (next_shown(out, i, extent) > i + 1) {
            put_separator(out, axis, 3);
            put(out, "...");
        }
    }
    put(out, "]");
}

static void put_type_and_size(const array_view *array) {
    char tuple[SHAPE_TEXT_SIZE];
    printf("  (%s, %zu values", plait_type_name(array->type), shape_count(&array->shape));
    if (array->shape.rank > 1)
        printf(", shape %s", shape_format(&array->shape, tuple));
    putchar(')');
}

void print_array(const char *name, const array_view *array) {
    bool is_terminal = isatty(STDOUT_FILENO);
    size_t count = shape_count(&array->shape);
    printer out = {.array = array, .abridges = is_terminal && count > MOST_SHOWN_WHOLE};
    if (name) {
        put(&out, name);
        put(&out, " = ");
        out.margin = out.column;
    }
    if (count == 0) {
        put(&out, "[]");
    } else if (array->shape.rank == 0) {
        char text[ELEMENT_TEXT_SIZE];
        format_at(array, 0, text);
        put(&out, text);
    } else {
        if (is_terminal && array->shape.rank > 1)
            out.cell_width = widest_shown(&out, 0, 0);
        put_list(&out, 0, 0);
    }
    if (out.abridges)
        put_type_and_size(array);
    putchar('\n');
}
