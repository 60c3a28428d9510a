#include "run_options.h"

#include <getopt.h>
#include <stdio.h>

void run_options_print_help(void) {
    fputs("Usage: plait run PROGRAM [INPUT...] [OPTION...]\n"
          "Run PROGRAM, and print each result that no later statement reads.\n"
          "\n"
          "Inputs:\n"
          "  name=FILE.npy           An array, read in C order\n"
          "  name=3,2,0,1            A list of i64, u64, f64 or bool; '3,' has one item\n"
          "  name=2.5                A number, which takes its type as a literal does\n"
          "  name=random:TYPE:COUNT  Repeatable random values, such as random:f32:1e6:\n"
          "                          floats in [0, 1), signed integers from -100 to 100,\n"
          "                          unsigned ones from 0 to 200\n"
          "\n"
          "Options:\n"
          "  -o, --output FILE.npy       Write the result to a file, not as text\n"
          "  -o, --output name=FILE.npy  Write any name that PROGRAM assigns; repeatable\n"
          "      --device DEVICE         auto, or a name from 'plait devices'\n"
          "                              (default: $PLAIT_DEVICE, else auto)\n"
          "  -h, --help                  Show this help\n"
          "\n"
          "Examples:\n"
          "  plait run 'x |> filter(it != 0)' x=3,2,0,1\n"
          "  plait run 'x |> filter(it > limit) |> reduce(sum)' x=x.npy limit=5\n"
          "  plait run '(k, v) = (key, value) |> sort(by = key)' key=3,1,2 value=7,8,9\n"
          "  plait run 'top = x |> reduce(max); y = x / top' x=x.npy -o y.npy\n",
          stdout);
}

enum { OPERAND = 1, DEVICE_OPTION = 256 };

static const struct option long_options[] = {{"output", required_argument, NULL, 'o'},
                                             {"device", required_argument, NULL, DEVICE_OPTION},
                                             {"help", no_argument, NULL, 'h'},
                                             {0}};

/* Tells a program such as "-x" or "-offset" from an option. */
static bool is_negated_program(const char *word) {
    return word[0] == '-' && word[1] != '-' && strcmp(word, "-o") != 0 && strcmp(word, "-h") != 0;
}

static exit_status add_operand(run_options *options, char *word) {
    if (!options->program) {
        options->program = word;
        return STATUS_OK;
    }
    named_text argument = split_name(word);
    if (!argument.name)
        return FAIL_USAGE("'%s' follows the program '%s', but is not an input of the form "
                          "name=value",
                          word, options->program);
    if (options->input_count == PLAIT_MAX_BINDINGS)
        return FAIL_USAGE("more than %d inputs", PLAIT_MAX_BINDINGS);
    options->inputs[options->input_count++] = argument;
    return STATUS_OK;
}

static exit_status add_output(run_options *options, char *word) {
    named_text argument = split_name(word);
    if (!*argument.text)
        return FAIL_USAGE("-o needs a file name");
    if (options->output_count == PLAIT_MAX_BINDINGS)
        return FAIL_USAGE("more than %d outputs", PLAIT_MAX_BINDINGS);
    options->outputs[options->output_count++] = argument;
    return STATUS_OK;
}

static exit_status apply_option(run_options *options, int option, const char *word) {
    switch (option) {
    case OPERAND:
        return add_operand(options, optarg);
    case 'o':
        return add_output(options, optarg);
    case DEVICE_OPTION:
        options->device = optarg;
        return STATUS_OK;
    case 'h':
        options->wants_help = true;
        return STATUS_OK;
    case ':':
        return FAIL_USAGE("option '%s' needs a value", word);
    default:
        return FAIL_USAGE("unknown option '%s'; see 'plait run --help'", word);
    }
}

exit_status run_options_parse(int argc, char **argv, run_options *options) {
    *options = (run_options){0};
    exit_status status = STATUS_OK;
    while (!status && optind < argc) {
        const char *word = argv[optind];
        if (!options->program && is_negated_program(word)) {
            options->program = argv[optind++];
            continue;
        }
        /* The '-' keeps the words in order, and the ':' leaves the messages to us. */
        int option = getopt_long(argc, argv, "-:ho:", long_options, NULL);
        if (option == -1)
            break;
        status = apply_option(options, option, word);
    }
    while (!status && optind < argc) /* the words after "--" */
        status = add_operand(options, argv[optind++]);
    if (!status && !options->program && !options->wants_help)
        return FAIL_USAGE("no program to run; see 'plait run --help'");
    return status;
}
