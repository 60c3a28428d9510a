#include "support/overlaps.h"

/* Where a span lies in a block, in elements of the block. */
typedef struct place {
    ptrdiff_t first, step;
} place;

static plait_data data_at(column block, plait_array *array, place at, size_t count) {
    if (array)
        return plait_part(array, (size_t)at.first, count);
    return plait_strided(block.type, address_of(block, (size_t)at.first), count,
                         at.step * (ptrdiff_t)facts[block.type].size);
}

static void put_at(column block, place at, column values) {
    for (size_t row = 0; row < values.count; row++)
        set_value(block, (size_t)(at.first + (ptrdiff_t)row * at.step), value_at(values, row));
}

static void check_overlap(plait_context *context, const trial *t, place in, place out, bool wraps) {
    column x = t->bindings[0].values, y = t->bindings[1].values;
    column block = zeros(x.type, 2 * x.count + 2000), wanted = zeros(x.type, block.count);
    put_at(block, in, x);
    put_at(wanted, in, x);
    put_at(wanted, out, y);
    plait_array *array = NULL;
    if (wraps)
        assert_ok(plait_array_wrap(span_of(block), &array));
    assert_ok(PLAIT_RUN(context, t->text, plait_in("x", data_at(block, array, in, x.count)),
                        plait_out("y", data_at(block, array, out, x.count), NULL)));
    assert_ok(plait_array_free(array));
    assert_same_bytes(block.bytes, wanted.bytes, size_of(block));
}

void check_every_overlap(plait_context *context, const trial *t) {
    const ptrdiff_t last = (ptrdiff_t)t->rows - 1;
    const place pairs[][2] = {
        {{0, 1}, {1, 1}},    {{1, 1}, {0, 1}},     {{0, 1}, {1500, 1}},
        {{1500, 1}, {0, 1}}, {{0, 1}, {last, 1}},  {{0, 1}, {last, -1}},
        {{0, 1}, {0, 2}},    {{last, -1}, {0, 1}}, {{0, 2}, {1, 2}},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        check_overlap(context, t, pairs[i][0], pairs[i][1], false);
        if (i < 2)
            check_overlap(context, t, pairs[i][0], pairs[i][1], true);
    }
}
