#include "support/samples.h"

#include <math.h>

#include "oracle/program.h"

enum { SLOT_COUNT = 100, LONGEST_UNDER_A_CAP = 5000 };

size_t sample_rows(void) {
    return is_quick() ? 2051 : chunked_rows();
}

size_t chunked_rows(void) {
    return 35003;
}

/* ---- Inputs ---- */

static column with_gaps(column values, uint64_t seed) {
    column is_missing = random_runs(random_flags(100, 50, seed), values.count, 256, seed);
    return choice(is_missing, real_scalar(values.type, NAN), values);
}

static column ascending_table(uint64_t seed) {
    column steps = random_between(PLAIT_I32, SLOT_COUNT, 0, 2, seed);
    return binary(SUBTRACT, scan_from(totals_in(PLAIT_I32, PLAIT_SUM, steps, all_rows)), i32(45));
}

typedef enum contents { ANY, BETWEEN, NEAR_ONE, GAPPY, EDGES, RUNS, TABLE, FIXED } contents;

static const struct standard_input {
    const char *name;
    plait_type type;
    contents contents;
    int low, high;
} standard_inputs[] = {
    {"flags", PLAIT_BOOL, .contents = ANY},
    {"kept", PLAIT_BOOL, .contents = ANY},
    {"bytes", PLAIT_U8, .contents = ANY},
    {"shorts", PLAIT_I16, .contents = ANY},
    {"ints", PLAIT_I32, .contents = ANY},
    {"words", PLAIT_U32, .contents = ANY},
    {"longs", PLAIT_I64, .contents = ANY},
    {"floats", PLAIT_F32, .contents = ANY},
    {"doubles", PLAIT_F64, .contents = ANY},
    {"gains", PLAIT_F32, .contents = NEAR_ONE}, /* a long product stays finite */
    {"gappy", PLAIT_F64, .contents = GAPPY},    /* with stretches of NaN */
    {"edges", PLAIT_F32, .contents = EDGES},
    {"small", PLAIT_I32, BETWEEN, -50, 50},
    {"digit", PLAIT_I32, BETWEEN, 0, 9},
    {"times", PLAIT_U8, BETWEEN, 0, 3},
    {"slot", PLAIT_I32, BETWEEN, 0, SLOT_COUNT - 1},
    {"slots", PLAIT_I32, FIXED, .low = SLOT_COUNT + 3},
    {"key", PLAIT_I32, RUNS, -2, 2},
    {"table", PLAIT_I32, .contents = TABLE}, /* an element for each `slot`, some of them equal */
};

static column values_of(const struct standard_input *input, size_t rows) {
    const uint64_t seed = 1000 + (uint64_t)(input - standard_inputs);
    switch (input->contents) {
    case BETWEEN:
        return random_between(input->type, rows, input->low, input->high, seed);
    case NEAR_ONE:
        return values_to_combine(PLAIT_PRODUCT, input->type, rows, seed);
    case GAPPY:
        return with_gaps(random_values(input->type, rows, seed), seed);
    case EDGES:
        return random_runs(edge_values(input->type), rows, 1, seed);
    case RUNS:
        return random_runs(random_between(input->type, 100, input->low, input->high, seed), rows,
                           64, seed);
    case TABLE:
        return ascending_table(seed);
    case FIXED:
        return integer_scalar(input->type, input->low);
    default:
        return random_values(input->type, rows, seed);
    }
}

static bool has_word(const char *text, const char *word) {
    for (size_t length; *text; text += length ? length : 1) {
        length = word_length(text);
        if (length == strlen(word) && strncmp(text, word, length) == 0)
            return true;
    }
    return false;
}

trial *sample_trial(gpu_use use, size_t rows, const char *text) {
    trial *t = trial_of(text);
    t->work_out = worked_out;
    t->spares_gpu = use == NO_GPU_RUNS || (use == FULL_GPU_RUNS && is_quick());
    t->rows = rows;
    for (size_t i = 0; i < COUNT_OF(standard_inputs); i++) {
        const struct standard_input *input = &standard_inputs[i];
        if (has_word(text, input->name))
            (input->contents == TABLE ? given_table : given)(t, input->name,
                                                             values_of(input, rows));
    }
    return t;
}

static binding *find_input(trial *t, const char *name) {
    for (binding *b = t->bindings; b < t->bindings + t->binding_count; b++)
        if (!is_output(b) && strcmp(b->name, name) == 0)
            return b;
    return NULL;
}

binding *input_named(trial *t, const char *name) {
    binding *input = find_input(t, name);
    if (!input)
        fail_test("%s is not an input of\n%s", name, t->text);
    return input;
}

binding *with_input(trial *t, const char *name, column values) {
    binding *earlier = find_input(t, name), *added = given(t, name, values);
    if (!earlier)
        return added;
    *earlier = *added;
    t->binding_count--;
    return earlier;
}

/* ---- Outputs ---- */

binding *with_output_type(trial *t, const char *name, plait_type type) {
    return expect_whole(t, name, zeros(type, 0));
}

void with_output_over(trial *t, const char *output, const char *input) {
    const binding *reused = input_named(t, input);
    with_output_type(t, output, reused->values.type)->reuses = reused;
}

static term *term_for(const binding *b) {
    if (b->kind != INPUT_VALUE)
        return column_term(b->values);
    const value v = load_value(b->value.type, b->value.at.value);
    if (b->value.form == PLAIT_FORM_SCALAR)
        return column_term(scalar(v));
    return facts[v.type].is_float ? real_literal(v.real) : integer_literal(exact(v));
}

trial *worked_out(const trial *t, size_t rows) {
    trial *result = trial_of(t->text);
    scope *s = test_memory(sizeof *s);
    *result = *t;
    result->work_out = NULL;
    result->rows = rows;
    binding *const first = result->bindings, *const end = first + t->binding_count;
    for (binding *b = first; b < end; b++) {
        if (b->kind == INPUT_ROWS)
            b->values = slice(b->values, 0, rows);
        if (b->reuses)
            b->reuses = first + (b->reuses - t->bindings);
        define(is_output(b) ? &s->outputs : &s->inputs, b->name, term_for(b));
    }
    interpret(t->text, s);

    for (binding *b = first; b < end; b++)
        if (is_output(b))
            b->values = value_of(s, b->name)->values;
    for (const definition *d = s->assigned.at; d < s->assigned.at + s->assigned.count; d++)
        if (d->name[0] != '_' && d->meaning->kind != TUPLE && !meaning_in(&s->outputs, d->name))
            expect_whole(result, d->name, d->meaning->values);
    if (s->has_no_extreme)
        expect_fault(result, NO_ROW);
    result->spares_streamed |= s->longest_whole > LONGEST_UNDER_A_CAP;
    if (s->outputs.count == 0 && rows == t->rows)
        check_types(result);
    return result;
}

void check_samples(const sample *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        check_some_lengths(sample_trial(samples[i].gpu_use, sample_rows(), samples[i].text));
}

const char *with_word(const char *text, const char *word) {
    for (const char *mark; (mark = strchr(text, '@'));)
        text = text_of("%.*s%s%s", (int)(mark - text), text, word, mark + 1);
    return text;
}
