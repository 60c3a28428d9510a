/* Statements and bindings: from a program's text to its plan. */
#include "core/error.h"
#include "lang/lower.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct planner {
    const pl_binding *bindings;
    int binding_count;
    pl_program program;
    bool reads_stored[PL_MAX_STATEMENTS];
    pl_scope scope;
} planner;

static plait_status check_names(const pl_binding *bindings, int count) {
    for (int i = 0; i < count; i++) {
        const char *name = bindings[i].name;
        int length = pl_name_length(name);
        if (length == 0 || name[length] != '\0' || length > PLAIT_MAX_NAME)
            return pl_fail(PLAIT_ERROR_ARGUMENT,
                           "cannot bind '%.100s': a name is up to %d letters, digits and "
                           "underscores, and does not start with a digit",
                           name, PLAIT_MAX_NAME);
        if (pl_is_reserved(pl_word_of(name)))
            return pl_fail(PLAIT_ERROR_PROGRAM, "cannot bind '%s': the name is reserved", name);
        for (int j = 0; j < i; j++) {
            bool same_side =
                (bindings[i].role == PLAIT_ROLE_IN) == (bindings[j].role == PLAIT_ROLE_IN);
            if (same_side && strcmp(name, bindings[j].name) == 0)
                return pl_fail(PLAIT_ERROR_ARGUMENT, "'%s' is bound twice", name);
        }
    }
    return PLAIT_OK;
}

static void declare_input(pl_scope *scope, const pl_binding *binding, int number) {
    pl_graph *graph = scope->graph;
    int array = binding->shape == PL_ARRAY ? number : PL_NONE;
    graph->plan->buffers[number].length = array;
    scope->symbols[scope->symbol_count++] = (pl_symbol){
        .name = pl_word_of(binding->name),
        .value = binding->shape > PL_SCALAR ? pl_number_in_slot(graph, number, binding->shape)
                                            : pl_read(graph, array == PL_NONE ? PL_SLOT : PL_LOAD,
                                                      number, PL_NONE, binding->type),
        .length = array,
        .mask = PL_NONE,
        .buffer = array,
        .elementwise_of = array};
}

/* The output that a statement writes: the last assignment to its name does. */
static int output_of(const planner *p, int statement) {
    pl_word name = p->program.statements[statement].name;
    for (int later = statement + 1; later < p->program.statement_count; later++) {
        if (pl_same_word(name, p->program.statements[later].name))
            return PL_NONE;
    }
    for (int i = 0; i < p->binding_count; i++) {
        if (p->bindings[i].role != PLAIT_ROLE_IN &&
            pl_same_word(name, pl_word_of(p->bindings[i].name)))
            return i;
    }
    return PL_NONE;
}

static pl_value fit_to_output(pl_scope *scope, const pl_statement *statement, pl_value value,
                              plait_type type) {
    pl_graph *graph = scope->graph;
    if (pl_is_float(value.type) && !pl_is_float(type))
        pl_reject(&graph->source, statement->place,
                  "the result is %s but the output '%.*s' is %s; cast it with %s(...)",
                  pl_types[value.type].name, PL_TEXT(statement->name), pl_types[type].name,
                  pl_types[type].name);
    if (pl_is_float(value.type) || pl_is_float(type) || pl_fits(value, type))
        return pl_convert(graph, value, type);

    /* What does not fit changes when it is converted. */
    pl_value converted = pl_convert(graph, value, type);
    pl_check_rows(scope, pl_compare(graph, PL_UNEQUAL, converted, value),
                  pl_convert(graph, value, PLAIT_I64).node,
                  (pl_check){.kind = PL_DOES_NOT_FIT,
                             .place = statement->place,
                             .detail_is_unsigned = value.type == PLAIT_U64,
                             .ref = (int)type});
    return converted;
}

static void lower_statement(planner *p, int number) {
    const pl_statement *statement = &p->program.statements[number];
    pl_scope *scope = &p->scope;
    pl_graph *graph = scope->graph;
    if (pl_is_reserved(statement->name))
        pl_reject(&graph->source, statement->place, "cannot assign to '%.*s': the name is reserved",
                  PL_TEXT(statement->name));
    int output = output_of(p, number);
    pl_buffer *buffer = output == PL_NONE ? NULL : &graph->plan->buffers[output];
    bool has_type = buffer && p->bindings[output].role == PLAIT_ROLE_OUT;

    pl_value value = pl_lower_pipeline(scope, statement->head, has_type ? &buffer->type : NULL);
    graph->place = statement->place;
    if (has_type)
        value = fit_to_output(scope, statement, value, buffer->type);
    else if (buffer)
        buffer->type = value.type;

    const pl_rows *rows = &scope->rows;
    pl_symbol symbol = {.name = statement->name,
                        .value = value,
                        .length = rows->length,
                        .mask = rows->mask,
                        .buffer = PL_NONE,
                        .elementwise_of = rows->is_elementwise ? rows->elementwise_of : PL_NONE};
    if (rows->length == PL_NONE) {
        int slot = pl_finish_scalar(scope, value);
        symbol.value = pl_read(graph, PL_SLOT, slot, PL_NONE, value.type);
        if (buffer) {
            buffer->value = slot;
            buffer->length = pl_constant_slot(graph, 1);
        }
    } else {
        if (buffer)
            pl_store_symbol(scope, &symbol, output);
        pl_finish_rows(scope);
    }
    if (has_type)
        pl_require(graph, (pl_requirement){.need = PL_NEED_ROOM,
                                           .slots = {buffer->length, output},
                                           .places = {statement->place, statement->place}});
    scope->symbols[scope->symbol_count++] = symbol;
}

static bool has_name_out(const planner *p) {
    return pl_same_word(p->program.statements[p->program.statement_count - 1].name,
                        pl_word_of("out"));
}

static plait_status check_all_used(planner *p) {
    const pl_symbol *input = p->scope.symbols;
    for (int i = 0; i < p->binding_count; i++) {
        const char *name = p->bindings[i].name;
        if (p->bindings[i].role == PLAIT_ROLE_IN) {
            if (!input++->is_read)
                return pl_fail(PLAIT_ERROR_PROGRAM, "the input '%s' is never used", name);
        } else if (p->scope.graph->plan->buffers[i].length == PL_NONE) {
            pl_hint hint = pl_hint_for(pl_word_of(name));
            for (int j = 0; j < p->program.statement_count; j++)
                pl_hint_offer(&hint, p->program.statements[j].name);
            return pl_fail(PLAIT_ERROR_PROGRAM, "the output '%s' is never assigned%s", name,
                           hint.text[0] || !has_name_out(p)
                               ? hint.text
                               : "; a last statement with no name is 'out'");
        }
    }
    return PLAIT_OK;
}

static plait_status list_results(planner *p, pl_plan *plan) {
    pl_scope *scope = &p->scope;
    plan->results = calloc((size_t)p->program.statement_count, sizeof *plan->results);
    if (!plan->results)
        return pl_no_memory();
    for (int i = scope->symbol_count - p->program.statement_count; i < scope->symbol_count; i++) {
        const pl_symbol *symbol = &scope->symbols[i];
        if (pl_find_symbol(scope, symbol->name) != symbol)
            continue;
        plait_result_info *result = &plan->results[plan->result_count++];
        *result = (plait_result_info){.type = symbol->value.type,
                                      .is_scalar = symbol->length == PL_NONE,
                                      .is_read = symbol->is_read,
                                      .elementwise_of = symbol->elementwise_of};
        snprintf(result->name, sizeof result->name, "%.*s", PL_TEXT(symbol->name));
    }
    return PLAIT_OK;
}

/* Stops with `must_retry` set at the first statement that cannot be fused as it was tried. */
static plait_status lower_program(planner *p, pl_graph *graph) {
    pl_plan *plan = graph->plan;
    plan->binding_count = plan->buffer_count = plan->slot_count = p->binding_count;
    for (int i = 0; i < PL_MAX_BUFFERS; i++)
        plan->buffers[i] = (pl_buffer){i < p->binding_count ? p->bindings[i].type : PLAIT_BOOL,
                                       PL_NONE,
                                       PL_NONE,
                                       PL_NONE,
                                       PL_NONE,
                                       PL_NONE};
    pl_scope *scope = &p->scope;
    scope->graph = graph;
    scope->symbol_count = 0;
    pl_constant(graph, PLAIT_I32, 0); /* node 0, for pl_no_value */
    for (int i = 0; i < p->binding_count; i++) {
        if (p->bindings[i].role == PLAIT_ROLE_IN)
            declare_input(scope, &p->bindings[i], i);
        else
            plan->outputs[plan->output_count++] = (uint8_t)i;
    }
    for (int i = 0; i < p->program.statement_count; i++) {
        scope->reads_stored = p->reads_stored[i];
        lower_statement(p, i);
        PL_TRY(graph->source.status);
        if (scope->must_retry) {
            p->reads_stored[i] = true;
            return PLAIT_OK;
        }
    }
    PL_TRY(check_all_used(p));
    PL_TRY(list_results(p, plan));
    pl_schedule(graph);
    return graph->source.status;
}

static plait_status try_plan(planner *p, const char *text, pl_plan **result) {
    pl_graph *graph = calloc(1, sizeof *graph);
    pl_plan *plan = calloc(1, sizeof *plan);
    plait_status status;
    p->scope.must_retry = false;
    if (graph && plan && (plan->text = strdup(text))) {
        graph->source.text = text;
        graph->plan = plan;
        status = lower_program(p, graph);
    } else {
        status = pl_no_memory();
    }
    free(graph);
    if (status == PLAIT_OK && !p->scope.must_retry)
        *result = plan;
    else
        pl_plan_free(plan);
    return status;
}

plait_status pl_plan_build(const char *text, const pl_binding *bindings, int binding_count,
                           pl_plan **plan) {
    PL_TRY(check_names(bindings, binding_count));
    planner *p = calloc(1, sizeof *p);
    if (!p)
        return pl_no_memory();
    p->bindings = bindings;
    p->binding_count = binding_count;
    pl_source source = {.text = text};
    pl_parse(&source, &p->program);
    for (*plan = NULL; source.status == PLAIT_OK && !*plan;)
        source.status = try_plan(p, text, plan);
    free(p->program.trees);
    free(p);
    return source.status;
}

void pl_plan_free(pl_plan *plan) {
    if (!plan)
        return;
    for (int i = 0; i < plan->pass_count; i++)
        free(plan->passes[i].nodes);
    free(plan->passes);
    free(plan->requirements);
    free(plan->checks);
    free(plan->results);
    free(plan->text);
    free(plan);
}
