/* The names that a program assigns: which are wanted, and their values once it has run. */
#ifndef PLAIT_CLI_RESULTS_H
#define PLAIT_CLI_RESULTS_H

#include "input.h"

typedef struct result {
    bool is_saved;      /* an -o names it */
    plait_array *array; /* after results_compute, if it is wanted */
} result;

typedef struct result_set {
    const char *program;
    const input_set *inputs;
    size_t count;
    plait_result_info *infos;
    result *items;
} result_set;

/* The caller frees `results` whatever the outcome. */
exit_status results_describe(const char *program, const input_set *inputs, result_set *results);
void results_free(result_set *results);

/* Marks the result called `name` as saved. NULL means the one that would be printed. */
exit_status results_save(result_set *results, const char *name, size_t *index);
bool results_is_printed(const result_set *results, size_t index);
bool results_is_wanted(const result_set *results, size_t index);

/* Runs the program, and leaves the wanted results in host memory. */
exit_status results_compute(result_set *results, plait_context *context);

#endif
