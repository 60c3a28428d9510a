/* Inputs spelled out on the command line: a number, or a list with commas. */
#ifndef PLAIT_CLI_INPUT_LITERAL_H
#define PLAIT_CLI_INPUT_LITERAL_H

#include "input.h"

/* Whether `text` is meant as a number or a list, well formed or not, rather than as a path. */
bool is_literal_input(const char *text);
exit_status load_literal_input(named_text argument, input *loaded);

#endif
