/* The command line of `plait run`. */
#ifndef PLAIT_CLI_RUN_OPTIONS_H
#define PLAIT_CLI_RUN_OPTIONS_H

#include "input.h"

typedef struct run_options {
    bool wants_help;
    const char *program;
    const char *device; /* NULL for the default */
    size_t input_count;
    named_text inputs[PLAIT_MAX_BINDINGS];
    size_t output_count;
    named_text outputs[PLAIT_MAX_BINDINGS]; /* a bare -o FILE has no name */
} run_options;

/* The options point into the words of `argv`, which it may cut. */
exit_status run_options_parse(int argc, char **argv, run_options *options);
void run_options_print_help(void);

#endif
