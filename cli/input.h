/* The inputs of a program, from arguments of the form name=value. */
#ifndef PLAIT_CLI_INPUT_H
#define PLAIT_CLI_INPUT_H

#include "buffer.h"
#include "report.h"
#include "shape.h"

typedef struct named_text {
    const char *name;
    const char *text;
} named_text;

typedef struct input {
    plait_data data;
    array_shape shape;
    buffer memory; /* what `data` points into */
} input;

typedef struct input_set {
    size_t count;
    input *items;
    plait_arg *args; /* the same inputs, as the library takes them */
} input_set;

/* Cuts `word` at the '=' after its leading name. Without one, the name is NULL. */
named_text split_name(char *word);

/* The caller frees `inputs` whatever the outcome. */
exit_status inputs_load(const named_text *arguments, size_t count, input_set *inputs);
void inputs_free(input_set *inputs);

#endif
