/* Trials whose outputs the oracle works out from their text, afresh at each length.
 *
 * Every assigned name is an output of its own type, except for tuples and names that start with
 * an underscore. Inputs that the test does not give come from the list in samples.c. */
#ifndef TESTS_SAMPLES_H
#define TESTS_SAMPLES_H

#include "oracle/stages.h"
#include "support/trial.h"

/* Each pass costs a GPU a compilation, and an OpenCL compilation is slow. */
typedef enum gpu_use { ALL_GPU_RUNS, FULL_GPU_RUNS, NO_GPU_RUNS } gpu_use;

typedef struct sample {
    gpu_use gpu_use;
    const char *text;
} sample;

/* Past two of the CPU's longest chunks, except in a quick run; and the same even then. */
size_t sample_rows(void);
size_t chunked_rows(void);

trial *sample_trial(gpu_use use, size_t rows, const char *text);
/* Gives an input, or replaces it. Its length becomes the trial's, unless it is a scalar. */
binding *with_input(trial *t, const char *name, column values);
/* An input that is bound, for the test to change. */
binding *input_named(trial *t, const char *name);
binding *with_output_type(trial *t, const char *name, plait_type type);
/* The output has the input's type and memory. */
void with_output_over(trial *t, const char *output, const char *input);
/* The trial that `t` amounts to for its first `rows` rows. */
trial *worked_out(const trial *t, size_t rows);

/* Checks each at some lengths up to sample_rows(). */
void check_samples(const sample *samples, size_t count);
/* `text` with each `@` replaced. */
const char *with_word(const char *text, const char *word);

#endif
