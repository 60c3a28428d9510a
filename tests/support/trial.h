/* A trial is a program, its inputs and what the oracle expects of it. A check runs it on every
 * device in watched buffers.
 *
 * Most programs give, for the first n rows, a part of what they give for all the rows. So the
 * oracle works once, and the checks that try many lengths cut its answer short. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "oracle/combine.h"
#include "oracle/operators.h"
#include "support/buffer.h"
#include "support/data.h"
#include "support/harness.h"

typedef enum binding_kind {
    INPUT_ROWS,
    INPUT_TABLE, /* keeps its length when the rows are cut short */
    INPUT_VALUE,
    OUTPUT_ROWS,
    OUTPUT_TOTAL,
    OUTPUT_WHOLE
} binding_kind;

typedef struct binding {
    const char *name;
    binding_kind kind;
    column values;
    column kept;                  /* OUTPUT_ROWS: which input rows `values` came from */
    plait_data value;             /* INPUT_VALUE */
    const struct binding *reuses; /* the input whose memory an output overwrites */
} binding;

static inline bool is_output(const binding *b) {
    return b->kind >= OUTPUT_ROWS;
}

typedef enum output_room {
    ROOM_FOR_EVERY_ROW,
    ROOM_TO_SPARE,
    ROOM_FOR_RESULTS_ONLY,
    ROOM_FOR_ALL_BUT_ONE,
    ROOM_FOR_HALF,
    ROOM_MADE_BY_PLAIT /* plait_out_new */
} output_room;

#define NO_ROW SIZE_MAX

typedef struct trial {
    const char *text;
    binding bindings[PLAIT_MAX_BINDINGS];
    size_t binding_count;
    size_t rows;
    /* If set, gives the trial to run at each length, in place of cutting this one short. */
    struct trial *(*work_out)(const struct trial *t, size_t rows);

    layout input_layout, output_layout;
    output_room room;
    bool spares_gpu;      /* not worth a compilation of its own */
    bool spares_streamed; /* needs arrays whole that a small cap has no room for */
    int passes;           /* checked unless 0 */
    bool faults;
    size_t fault_row; /* or NO_ROW */
} trial;

/* Lives in test memory. */
trial *trial_of(const char *text);
/* Appends `rN = pipeline`, and returns the name. */
const char *add_statement(trial *t, const char *pipeline);

/* An array that gives the rows, or a scalar. */
binding *given(trial *t, const char *name, column values);
binding *given_table(trial *t, const char *name, column values);
binding *given_value(trial *t, const char *name, plait_data scalar_or_number);

/* `values` has an entry for each input row, of which the output holds those that are `kept`. */
binding *expect_kept(trial *t, const char *name, column values, column kept);
binding *expect_rows(trial *t, const char *name, column values);
/* A reduction, from the oracle's totals. */
binding *expect_total(trial *t, const char *name, column all_totals);
/* Exactly these values, however many rows there are. */
binding *expect_whole(trial *t, const char *name, column values);
/* The call fails with PLAIT_ERROR_FAULT, and the outputs' expected values are ignored. */
void expect_fault(trial *t, size_t row);

void check(const trial *t);
void check_on(const trial *t, const test_device *device);
void check_length(const trial *t, size_t rows);
/* A few awkward lengths, and the whole. */
void check_some_lengths(const trial *t);
/* Every length up to 130, those around each 2^k and 3 * 2^k, and the whole. */
void check_every_length(const trial *t);
/* Plants `poison` in ever lower rows of the input, so that the lowest is never the only one.
 * Then mends the input, to show that no fault lingers in the context. */
void check_lowest_row(trial *t, column input, exact_integer poison);
/* Requires each result to have its output's type before it is stored. */
void check_types(const trial *t);

typedef struct check_tally {
    size_t run, spared; /* a spared check was for none of the devices under test */
} check_tally;

/* Since the last call. */
check_tally take_check_tally(void);

#endif
