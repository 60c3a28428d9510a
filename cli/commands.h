/* The subcommands. Each gets the command line from its own name on. */
#ifndef PLAIT_CLI_COMMANDS_H
#define PLAIT_CLI_COMMANDS_H

#include "report.h"

exit_status command_run(int argc, char **argv);
exit_status command_devices(int argc, char **argv);
exit_status command_cache(int argc, char **argv);

static inline bool is_help_option(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

#endif
