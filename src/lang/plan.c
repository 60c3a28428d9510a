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
        .elementwise_of = array == PL_NONE ? 0 : (uint64_t)1 << number};
}

/* The output that an assignment writes: the last one to its name does. */
static int output_of(const planner *p, int assigned) {
    pl_word name = p->program.assigned[assigned].name;
    for (int later = assigned + 1; later < p->program.assigned_count; later++) {
        if (pl_same_word(name, p->program.assigned[later].name))
            return PL_NONE;
    }
    for (int i = 0; i < p->binding_count; i++) {
        if (p->bindings[i].role != PLAIT_ROLE_IN &&
            pl_same_word(name, pl_word_of(p->bindings[i].name)))
            return i;
    }
    return PL_NONE;
}

static bool has_own_type(const planner *p, int output) {
    return output != PL_NONE && p->bindings[output].role == PLAIT_ROLE_OUT;
}

static bool is_pattern(const pl_tree *target) {
    return target && target->syntax == PL_SYNTAX_TUPLE;
}

/* As pl_lower_pipeline takes them. `*assigned` moves past the target's names. */
static pl_value output_types(planner *p, const pl_tree *target, int *assigned) {
    if (!is_pattern(target)) {
        int output = output_of(p, (*assigned)++);
        return pl_typed(0, has_own_type(p, output) ? p->bindings[output].type : PLAIT_TYPE_COUNT);
    }
    pl_value types = pl_new_tuple(&p->scope.tuples, target->child_count);
    const pl_tree *part = target->child;
    for (int i = 0; i < types.part_count; i++, part = part->next)
        p->scope.tuples.parts[types.first_part + i] = output_types(p, part, assigned);
    return types;
}

static pl_value fit_to_output(pl_scope *scope, const pl_assigned *output, pl_value value,
                              plait_type type) {
    pl_graph *graph = scope->graph;
    if (pl_is_float(value.type) && !pl_is_float(type))
        pl_reject(&graph->source, output->place,
                  "the result is %s but the output '%.*s' is %s; cast it with %s(...)",
                  pl_types[value.type].name, PL_TEXT(output->name), pl_types[type].name,
                  pl_types[type].name);
    if (pl_is_float(value.type) || pl_is_float(type) || pl_fits(value, type))
        return pl_convert(graph, value, type);

    /* What does not fit changes when it is converted. */
    pl_value converted = pl_convert(graph, value, type);
    pl_check_rows(scope, pl_compare(graph, PL_UNEQUAL, converted, value), value.node,
                  (pl_check){.kind = PL_DOES_NOT_FIT,
                             .place = output->place,
                             .detail_is_unsigned = value.type == PLAIT_U64,
                             .ref = (int)type});
    return converted;
}

static pl_value output_scalar(pl_scope *scope, pl_value value, int output) {
    pl_buffer *buffer = &scope->graph->plan->buffers[output];
    buffer->value = pl_finish_scalar(scope, value);
    buffer->length = pl_constant_slot(scope->graph, 1);
    return pl_read(scope->graph, PL_SLOT, buffer->value, PL_NONE, value.type);
}

static void assign_name(planner *p, int number, pl_value value) {
    const pl_assigned *assigned = &p->program.assigned[number];
    pl_scope *scope = &p->scope;
    pl_graph *graph = scope->graph;
    graph->place = assigned->place;
    int output = output_of(p, number);
    if (output != PL_NONE && pl_is_tuple(value))
        pl_reject(&graph->source, assigned->place,
                  "the output '%.*s' would be the tuple %s; give each part a name, as in "
                  "(a, b) = ...",
                  PL_TEXT(assigned->name), pl_name_of_type(&scope->tuples, value).text);
    if (has_own_type(p, output))
        value = fit_to_output(scope, assigned, value, p->bindings[output].type);
    else if (output != PL_NONE)
        graph->plan->buffers[output].type = value.type;

    const pl_rows *rows = &scope->rows;
    if (rows->length == PL_NONE)
        value = output == PL_NONE ? pl_finish_scalars(scope, value)
                                  : output_scalar(scope, value, output);
    else if (output != PL_NONE)
        pl_store_output(graph, (pl_column){value, rows->length, rows->mask}, output);
    if (has_own_type(p, output))
        pl_require(graph, (pl_requirement){.need = PL_NEED_ROOM,
                                           .slots = {graph->plan->buffers[output].length, output},
                                           .places = {assigned->place, assigned->place}});
    scope->symbols[scope->symbol_count++] =
        (pl_symbol){.name = assigned->name,
                    .value = value,
                    .length = rows->length,
                    .mask = rows->mask,
                    .elementwise_of = rows->is_elementwise ? rows->elementwise_of : 0};
}

static void assign(planner *p, const pl_tree *target, int *assigned, pl_value value) {
    pl_scope *scope = &p->scope;
    if (!is_pattern(target)) {
        assign_name(p, (*assigned)++, value);
    } else if (value.part_count != target->child_count) {
        pl_reject(&scope->graph->source, target->whole,
                  "this takes a tuple of %d parts, but the value is %s", target->child_count,
                  pl_name_of_type(&scope->tuples, value).text);
    } else {
        int i = 0;
        for (const pl_tree *part = target->child; part; part = part->next)
            assign(p, part, assigned, pl_part_of(&scope->tuples, value, i++));
    }
}

static void lower_statement(planner *p, const pl_statement *statement) {
    int end = statement->first_assigned, next = end;
    pl_value outputs = output_types(p, statement->pattern, &end);
    for (const pl_assigned *each = &p->program.assigned[next]; each < &p->program.assigned[end];
         each++) {
        if (pl_is_reserved(each->name))
            pl_reject(&p->scope.graph->source, each->place,
                      "cannot assign to '%.*s': the name is reserved", PL_TEXT(each->name));
    }
    assign(p, statement->pattern, &next, pl_lower_pipeline(&p->scope, statement->head, outputs));
    pl_finish_rows(&p->scope);
}

static bool has_name_out(const planner *p) {
    return pl_same_word(p->program.assigned[p->program.assigned_count - 1].name, pl_word_of("out"));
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
            for (int j = 0; j < p->program.assigned_count; j++)
                pl_hint_offer(&hint, p->program.assigned[j].name);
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
    plan->results = calloc((size_t)p->program.assigned_count, sizeof *plan->results);
    if (!plan->results)
        return pl_no_memory();
    for (int i = scope->symbol_count - p->program.assigned_count; i < scope->symbol_count; i++) {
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
    for (int i = 0; i < PL_MAX_BUFFERS; i++) {
        graph->homes[i] = i;
        plan->buffers[i] =
            (pl_buffer){.type = i < p->binding_count ? p->bindings[i].type : PLAIT_BOOL,
                        .stored_in = PL_NONE,
                        .last_read_in = PL_NONE,
                        .last_gathered_in = PL_NONE,
                        .length = PL_NONE,
                        .value = PL_NONE,
                        .last = PL_NONE};
    }
    pl_scope *scope = &p->scope;
    scope->graph = scope->tuples.graph = graph;
    scope->symbol_count = scope->tuples.count = 0;
    pl_constant(graph, PLAIT_I32, 0); /* node 0, for pl_no_value */
    for (int i = 0; i < p->binding_count; i++) {
        if (p->bindings[i].role == PLAIT_ROLE_IN)
            declare_input(scope, &p->bindings[i], i);
        else
            plan->outputs[plan->output_count++] = (uint8_t)i;
    }
    for (int i = 0; i < p->program.statement_count; i++) {
        scope->reads_stored = p->reads_stored[i];
        lower_statement(p, &p->program.statements[i]);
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
