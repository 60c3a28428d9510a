#include "input.h"

#include "input_literal.h"
#include "input_random.h"
#include "npy_read.h"

#include <ctype.h>
#include <stdlib.h>

named_text split_name(char *word) {
    char *end = word;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (end == word || isdigit((unsigned char)*word) || *end != '=')
        return (named_text){NULL, word};
    *end = '\0';
    return (named_text){word, end + 1};
}

static exit_status load_file_input(const char *path, input *loaded) {
    array_view array;
    exit_status status = npy_read(path, &array, &loaded->memory);
    if (status)
        return status;
    loaded->shape = array.shape;
    loaded->data = array.shape.rank == 0
                       ? plait_scalar(array.type, array.elements)
                       : plait_span(array.type, array.elements, shape_count(&array.shape));
    return STATUS_OK;
}

static exit_status load_input(named_text argument, input *loaded) {
    if (!*argument.text)
        return FAIL_USAGE("input '%s' has no value after its '='", argument.name);
    if (is_random_input(argument.text))
        return load_random_input(argument, loaded);
    if (is_literal_input(argument.text))
        return load_literal_input(argument, loaded);
    return load_file_input(argument.text, loaded);
}

exit_status inputs_load(const named_text *arguments, size_t count, input_set *inputs) {
    /* One spare, because calloc may answer 0 with NULL. */
    *inputs = (input_set){.items = calloc(count + 1, sizeof *inputs->items),
                          .args = calloc(count + 1, sizeof *inputs->args)};
    if (!inputs->items || !inputs->args)
        return FAIL("out of memory");
    inputs->count = count;
    for (size_t i = 0; i < count; i++) {
        exit_status status = load_input(arguments[i], &inputs->items[i]);
        if (status)
            return status;
        inputs->args[i] = plait_in(arguments[i].name, inputs->items[i].data);
    }
    return STATUS_OK;
}

void inputs_free(input_set *inputs) {
    for (size_t i = 0; i < inputs->count; i++)
        buffer_free(&inputs->items[i].memory);
    free(inputs->items);
    free(inputs->args);
    *inputs = (input_set){0};
}
