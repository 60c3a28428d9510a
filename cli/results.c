#include "results.h"

#include <stdio.h>
#include <stdlib.h>

exit_status results_describe(const char *program, const input_set *inputs, result_set *results) {
    *results = (result_set){.program = program, .inputs = inputs};
    size_t count = 0;
    exit_status status =
        check_call(plait_describe(program, inputs->args, inputs->count, NULL, 0, &count));
    if (status)
        return status;
    results->infos = calloc(count, sizeof *results->infos);
    results->items = calloc(count, sizeof *results->items);
    if (!results->infos || !results->items)
        return FAIL("out of memory");
    return check_call(plait_describe(program, inputs->args, inputs->count, results->infos, count,
                                     &results->count));
}

void results_free(result_set *results) {
    for (size_t i = 0; i < results->count; i++)
        plait_array_free(results->items[i].array);
    free(results->infos);
    free(results->items);
    *results = (result_set){0};
}

bool results_is_printed(const result_set *results, size_t index) {
    return !results->infos[index].is_read && !results->items[index].is_saved;
}

bool results_is_wanted(const result_set *results, size_t index) {
    return results->items[index].is_saved || results_is_printed(results, index);
}

static exit_status no_single_match(const result_set *results, const char *name) {
    char names[512] = "";
    size_t length = 0;
    for (size_t i = 0; i < results->count && length < sizeof names; i++)
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                                   results->infos[i].name);
    const char *more = length < sizeof names ? "" : "...";
    if (name)
        return FAIL_USAGE("-o names '%s', but the program assigns only %s%s", name, names, more);
    return FAIL_USAGE("-o must say which result it takes, as in -o name=FILE.npy; the program "
                      "assigns %s%s",
                      names, more);
}

exit_status results_save(result_set *results, const char *name, size_t *index) {
    size_t matches = 0;
    for (size_t i = 0; i < results->count; i++) {
        if (name ? strcmp(name, results->infos[i].name) == 0 : results_is_printed(results, i)) {
            *index = i;
            matches++;
        }
    }
    if (matches != 1)
        return no_single_match(results, name);
    results->items[*index].is_saved = true;
    return STATUS_OK;
}

exit_status results_compute(result_set *results, plait_context *context) {
    size_t arg_count = results->inputs->count;
    plait_arg *args = calloc(arg_count + results->count, sizeof *args);
    if (!args)
        return FAIL("out of memory");
    memcpy(args, results->inputs->args, arg_count * sizeof *args);
    for (size_t i = 0; i < results->count; i++)
        if (results_is_wanted(results, i))
            args[arg_count++] = plait_out_new(results->infos[i].name, &results->items[i].array);
    exit_status status = check_call(plait_run(context, results->program, args, arg_count));
    free(args);

    for (size_t i = 0; !status && i < results->count; i++)
        if (results->items[i].array)
            status = check_call(plait_sync(plait_whole(results->items[i].array)));
    return status;
}
