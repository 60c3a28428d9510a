#include "commands.h"
#include "npy_header.h"
#include "output_file.h"
#include "print.h"
#include "result_shape.h"
#include "run_options.h"
#include "temporary.h"

#include <stdlib.h>

typedef struct output {
    output_file file;
    size_t result_index;
} output;

typedef struct job {
    run_options options;
    plait_context *context;
    input_set inputs;
    result_set results;
    output outputs[PLAIT_MAX_BINDINGS]; /* one for each -o */
} job;

static exit_status locate_outputs(job *run) {
    for (size_t i = 0; i < run->options.output_count; i++) {
        output_file *file = &run->outputs[i].file;
        exit_status status = output_file_locate(run->options.outputs[i].text, file);
        if (status)
            return status;
        for (size_t earlier = 0; earlier < i && !output_file_is_stream(file); earlier++)
            if (strcmp(file->resolved, run->outputs[earlier].file.resolved) == 0)
                return FAIL_USAGE("two outputs go to the same file, %s", file->path);
    }
    return STATUS_OK;
}

static exit_status match_outputs(job *run, bool named) {
    exit_status status = STATUS_OK;
    for (size_t i = 0; !status && i < run->options.output_count; i++) {
        const char *name = run->options.outputs[i].name;
        if ((name != NULL) == named)
            status = results_save(&run->results, name, &run->outputs[i].result_index);
    }
    return status;
}

/* Text after a .npy file's data would go unseen. */
static exit_status refuse_mixed_stdout(const job *run) {
    for (size_t i = 0; i < run->options.output_count; i++) {
        const output_file *file = &run->outputs[i].file;
        for (size_t index = 0; output_file_is_stdout(file) && index < run->results.count; index++)
            if (results_is_printed(&run->results, index))
                return FAIL_USAGE("'%s' would be printed into the .npy data on %s; give it an -o",
                                  run->results.infos[index].name, file->path);
    }
    return STATUS_OK;
}

/* Everything that can be refused before the program runs, the quickest first. */
static exit_status prepare(job *run) {
    exit_status status = locate_outputs(run);
    if (!status)
        status = check_call(plait_open(run->options.device, &run->context));
    if (!status)
        status = inputs_load(run->options.inputs, run->options.input_count, &run->inputs);
    if (!status)
        status = results_describe(run->options.program, &run->inputs, &run->results);
    if (!status)
        status = match_outputs(run, true);
    if (!status) /* A bare -o takes what the named ones leave. */
        status = match_outputs(run, false);
    return status ? status : refuse_mixed_stdout(run);
}

static exit_status write_npy(const output_file *file, array_view array) {
    char header[NPY_MAX_HEADER_SIZE];
    byte_range parts[] = {
        {header, npy_header_format(array.type, &array.shape, header)},
        {array.elements, shape_count(&array.shape) * plait_type_size(array.type)},
    };
    return output_file_write(file, parts, sizeof parts / sizeof *parts);
}

static exit_status write_outputs(const job *run, bool streams) {
    exit_status status = STATUS_OK;
    for (size_t i = 0; !status && i < run->options.output_count; i++) {
        const output *to = &run->outputs[i];
        if (output_file_is_stream(&to->file) == streams)
            status = write_npy(&to->file, shaped_result(&run->results, to->result_index));
    }
    return status;
}

static exit_status print_results(const result_set *results) {
    size_t wanted = 0;
    for (size_t i = 0; i < results->count; i++)
        wanted += results_is_wanted(results, i);
    exit_status status = STATUS_OK;
    for (size_t i = 0; !status && i < results->count; i++) {
        if (!results_is_printed(results, i))
            continue;
        array_view array = shaped_result(results, i);
        print_array(wanted > 1 ? results->infos[i].name : NULL, &array);
        status = flush_stdout();
    }
    return status;
}

/* Files are put in place last, so that a command that fails has changed none, and can be run again
 * even if it overwrites its input. */
static exit_status deliver(const job *run) {
    exit_status status = write_outputs(run, false);
    if (!status)
        status = write_outputs(run, true);
    if (!status)
        status = print_results(&run->results);
    if (!status)
        status = temporaries_commit();
    temporaries_discard();
    return status;
}

static exit_status execute(job *run) {
    exit_status status = prepare(run);
    if (!status)
        status = results_compute(&run->results, run->context);
    if (!status)
        status = deliver(run);
    results_free(&run->results);
    inputs_free(&run->inputs);
    plait_close(run->context);
    return status;
}

exit_status command_run(int argc, char **argv) {
    job *run = calloc(1, sizeof *run);
    if (!run)
        return FAIL("out of memory");
    exit_status status = run_options_parse(argc, argv, &run->options);
    if (!status && run->options.wants_help)
        run_options_print_help();
    else if (!status)
        status = execute(run);
    free(run);
    return status;
}
