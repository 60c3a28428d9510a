#include "result_shape.h"

#include <stdlib.h>

/* Leaves `info` alone if the program refuses these inputs. */
static bool describe_result(const result_set *results, size_t index, const plait_arg *args,
                            plait_result_info *info) {
    plait_result_info *infos = calloc(results->count, sizeof *infos);
    size_t count;
    bool is_described = infos && plait_describe(results->program, args, results->inputs->count,
                                                infos, results->count, &count) == PLAIT_OK;
    if (is_described)
        *info = infos[index];
    free(infos);
    return is_described;
}

/* plait_describe names only one of the inputs whose rows a result has. To ask about another, turn
 * the rest of its length into scalars. Where one that must stay an array hides the answer, assume
 * that it does. */
static bool shares_rows(const result_set *results, size_t index, size_t candidate) {
    const input_set *inputs = results->inputs;
    plait_arg args[PLAIT_MAX_BINDINGS];
    static const unsigned char zero[sizeof args->data.at.value] = {0};
    memcpy(args, inputs->args, inputs->count * sizeof *args);
    plait_result_info info = results->infos[index];
    for (size_t i = 0; i < inputs->count; i++) {
        if (i == candidate || inputs->items[i].shape.rank == 0 ||
            args[i].data.count != args[candidate].data.count)
            continue;
        args[i].data = plait_scalar(args[i].data.type, zero);
        if (!describe_result(results, index, args, &info))
            args[i] = inputs->args[i];
    }
    return info.elementwise_of >= 0;
}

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
    if (info->elementwise_of < 0)
        return shape_flat(count);

    const input *inputs = results->inputs->items;
    size_t model = (size_t)info->elementwise_of;
    for (size_t i = 0; i < results->inputs->count; i++) {
        const array_shape *shape = &inputs[i].shape;
        if (shape->rank < 2 || shape_count(shape) != count ||
            shape_equal(shape, &inputs[model].shape) || !shares_rows(results, index, i))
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
