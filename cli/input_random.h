/* Inputs of the form random:TYPE:COUNT. */
#ifndef PLAIT_CLI_INPUT_RANDOM_H
#define PLAIT_CLI_INPUT_RANDOM_H

#include "input.h"

bool is_random_input(const char *text);
exit_status load_random_input(named_text argument, input *loaded);

#endif
