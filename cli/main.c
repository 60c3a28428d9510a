#include "commands.h"

#include <signal.h>
#include <stdio.h>

static const struct command {
    const char *name;
    const char *summary;
    exit_status (*run)(int argc, char **argv);
} commands[] = {
    {"run", "Run a program on .npy files, lists, numbers or random data", command_run},
    {"devices", "List the devices that programs can run on", command_devices},
    {"cache", "Show or clear the cache of compiled GPU kernels", command_cache},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_help(FILE *stream) {
    fputs("Usage: plait COMMAND [ARGUMENT...]\n"
          "Data-parallel map, filter, scan, reduce and sort, on the CPU or a GPU.\n"
          "\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-12s%s\n", commands[i].name, commands[i].summary);
    fputs("\n"
          "Options:\n"
          "  -h, --help  Show this help, or after a command, that command's\n"
          "  --version   Show the version\n"
          "\n"
          "Example:\n"
          "  plait run 'x |> filter(it != 0) |> scan(sum)' x=3,2,0,1\n",
          stream);
}

static exit_status dispatch(int argc, char **argv) {
    const char *word = argv[0];
    if (is_help_option(word)) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (strcmp(word, "--version") == 0) {
        printf("plait %s\n", plait_version());
        return STATUS_OK;
    }
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(word, commands[i].name) == 0)
            return commands[i].run(argc, argv);
    return FAIL_USAGE("'%s' is not a command; see 'plait --help'", word);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    /* A write past the file size limit then fails with a message, as on a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    exit_status status = dispatch(argc - 1, argv + 1);
    return (int)(status ? status : flush_stdout());
}
