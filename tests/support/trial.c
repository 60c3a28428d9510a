/* Builds trials. check.c runs them. */
#include "support/trial.h"

trial *trial_of(const char *text) {
    trial *t = test_memory(sizeof *t);
    t->text = text;
    return t;
}

const char *add_statement(trial *t, const char *pipeline) {
    const char *name = text_of("r%zu", t->binding_count);
    t->text = text_of("%s%s%s = %s", t->text, *t->text ? ";\n" : "", name, pipeline);
    return name;
}

static binding *add_binding(trial *t, binding added) {
    if (t->binding_count == COUNT_OF(t->bindings))
        fail_test("too many bindings for\n%s", t->text);
    t->bindings[t->binding_count] = added;
    return &t->bindings[t->binding_count++];
}

binding *given(trial *t, const char *name, column values) {
    if (values.is_scalar)
        return given_value(t, name, plait_scalar(values.type, values.bytes));
    t->rows = values.count;
    return add_binding(t, (binding){.name = name, .kind = INPUT_ROWS, .values = values});
}

binding *given_table(trial *t, const char *name, column values) {
    return add_binding(t, (binding){.name = name, .kind = INPUT_TABLE, .values = values});
}

binding *given_value(trial *t, const char *name, plait_data scalar_or_number) {
    return add_binding(t, (binding){.name = name, .kind = INPUT_VALUE, .value = scalar_or_number});
}

binding *expect_kept(trial *t, const char *name, column values, column kept) {
    return add_binding(
        t, (binding){
               .name = name, .kind = OUTPUT_ROWS, .values = kept_rows(values, kept), .kept = kept});
}

binding *expect_rows(trial *t, const char *name, column values) {
    return values.is_scalar ? expect_whole(t, name, values)
                            : expect_kept(t, name, values, all_rows);
}

binding *expect_total(trial *t, const char *name, column all_totals) {
    return add_binding(t, (binding){.name = name, .kind = OUTPUT_TOTAL, .values = all_totals});
}

binding *expect_whole(trial *t, const char *name, column values) {
    return add_binding(t, (binding){.name = name, .kind = OUTPUT_WHOLE, .values = values});
}

void expect_fault(trial *t, size_t row) {
    t->faults = true;
    t->fault_row = row;
}
