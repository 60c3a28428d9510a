#include "result_shape.h"

static void warn_of_conflict(const result_set *results, size_t index, size_t first, size_t second) {
    const input_set *inputs = results->inputs;
    char first_tuple[SHAPE_TEXT_SIZE];
    char second_tuple[SHAPE_TEXT_SIZE];
    report("warning: '%s' has shape %s but '%s' has shape %s, so '%s' is one-dimensional",
           inputs->args[first].name, shape_format(&inputs->items[first].shape, first_tuple),
           inputs->args[second].name, shape_format(&inputs->items[second].shape, second_tuple),
           results->infos[index].name);
}

static array_shape shape_of(const result_set *results, size_t index) {
    const plait_result_info *info = &results->infos[index];
    size_t count = plait_array_count(results->items[index].array);
    if (info->is_scalar)
        return (array_shape){.rank = 0};
    if (info->elementwise_of == 0)
        return shape_flat(count);

    const input *inputs = results->inputs->items;
    size_t model = (size_t)__builtin_ctzll(info->elementwise_of);
    for (size_t i = 0; i < results->inputs->count; i++) {
        const array_shape *shape = &inputs[i].shape;
        if (!(info->elementwise_of >> i & 1) || shape->rank < 2 ||
            shape_equal(shape, &inputs[model].shape))
            continue;
        if (inputs[model].shape.rank > 1) {
            warn_of_conflict(results, index, model, i);
            return shape_flat(count);
        }
        model = i;
    }
    return inputs[model].shape;
}

array_view shaped_result(const result_set *results, size_t index) {
    const plait_array *array = results->items[index].array;
    return (array_view){plait_array_type(array), shape_of(results, index),
                        plait_array_memory(array)};
}
