/* `repeat`: a loop with a variable for each leaf of `it`. */
#include "lang/stages/stage.h"

static int runs_more_than(pl_graph *graph, int count, int times) {
    pl_value steps = pl_read(graph, PL_SLOT, count, PL_NONE, PLAIT_I64);
    return pl_compare(graph, PL_LESS, pl_integer_literal(graph, times), steps);
}

static void reject_change(pl_scope *scope, const pl_tree *body, const char *step, pl_value from,
                          pl_value to) {
    pl_reject(&scope->graph->source, body->whole,
              "%s step turns %s into %s; cast the result to one type", step,
              pl_name_of_type(&scope->tuples, from).text, pl_name_of_type(&scope->tuples, to).text);
}

/* One application of a loop's body to `it`, which runs if `count` is not 0. */
static pl_value lower_step(pl_scope *scope, const pl_tree *body, int count, pl_value it) {
    scope->rows.it = it;
    pl_value next = pl_lower_when(scope, runs_more_than(scope->graph, count, 0), body);
    if (!pl_same_shape(&scope->tuples, it, next)) {
        reject_change(scope, body, "a", it, next);
        return it;
    }
    pl_value before[PL_MAX_LEAVES], after[PL_MAX_LEAVES];
    pl_leaves_of(&scope->tuples, it, before);
    for (int i = pl_leaves_of(&scope->tuples, next, after); i-- > 0;) {
        plait_type type;
        bool takes_type = after[i].is_untyped && pl_common_type(before[i], after[i], &type) &&
                          type == before[i].type;
        after[i] = takes_type ? pl_convert(scope->graph, after[i], type)
                              : pl_settle(scope->graph, after[i]);
    }
    return pl_with_leaves(&scope->tuples, next, after);
}

static int add_link(pl_graph *graph, pl_op op, int a, int b, int c) {
    return pl_add_node(graph, pl_make_node(op, pl_node_at(graph, a)->type, a, b, c));
}

/* Turns the first values into variables. */
static int open_loop(pl_graph *graph, int count, pl_value *leaves, int leaf_count) {
    int first_variable = graph->vertex_count, last = PL_NONE;
    for (int i = 0; i < leaf_count; i++) {
        pl_node variable = pl_make_node(PL_VARIABLE, pl_node_at(graph, leaves[i].node)->type,
                                        leaves[i].node, last, PL_NONE);
        variable.bits = (uint64_t)first_variable;
        last = leaves[i].node = pl_add_node(graph, variable);
    }
    pl_node loop = pl_make_node(PL_LOOP, PLAIT_I32, last, PL_NONE, PL_NONE);
    loop.ref = count;
    return pl_add_node(graph, loop);
}

/* Checks in the body may read what its result does not, and need the loop even if it is unused. */
static int latest_check(const pl_graph *graph, int first_pending) {
    int latest = PL_NONE;
    for (int i = first_pending; i < graph->pending_count; i++) {
        if (latest == PL_NONE ||
            pl_node_at(graph, graph->pending[i])->phase > pl_node_at(graph, latest)->phase)
            latest = graph->pending[i];
    }
    return latest;
}

static pl_value lower_loop(pl_scope *scope, const pl_tree *body, int count, pl_value first) {
    pl_graph *graph = scope->graph;
    pl_tuples *tuples = &scope->tuples;
    pl_value variables[PL_MAX_LEAVES], values[PL_MAX_LEAVES];
    int leaf_count = pl_leaves_of(tuples, first, variables), pending = graph->pending_count;
    int loop = open_loop(graph, count, variables, leaf_count), last = PL_NONE;
    pl_value next = lower_step(scope, body, count, pl_with_leaves(tuples, first, variables));
    if (!pl_same_type(tuples, first, next))
        reject_change(scope, body, "a later", first, next);
    if (graph->source.status != PLAIT_OK)
        return first;

    pl_leaves_of(tuples, next, values);
    for (int i = 0; i < leaf_count; i++)
        last = add_link(graph, PL_NEXT, variables[i].node, values[i].node, last);
    int check = latest_check(graph, pending),
        repeat = add_link(graph, PL_REPEAT, loop, last, check);
    if (check != PL_NONE)
        pl_defer(graph, repeat);
    for (int i = 0; i < leaf_count; i++)
        variables[i].node = add_link(graph, PL_FINAL, variables[i].node, repeat, PL_NONE);
    return pl_with_leaves(tuples, first, variables);
}

static int one_step_fewer(pl_scope *scope, int count) {
    pl_graph *graph = scope->graph;
    pl_rows outer = scope->rows;
    pl_start_rows(scope);
    int one = pl_constant(graph, PLAIT_I64, 1);
    int steps = pl_read(graph, PL_SLOT, count, PL_NONE, PLAIT_I64).node;
    int fewer = pl_binary(graph, PL_SUB, pl_binary(graph, PL_MAX, steps, one), one);
    int slot = pl_finish_scalar(scope, pl_typed(fewer, PLAIT_I64));
    scope->rows = outer;
    return slot;
}

static pl_value first_unless_run(pl_scope *scope, int count, pl_value first, pl_value last) {
    pl_graph *graph = scope->graph;
    pl_value untouched[PL_MAX_LEAVES], leaves[PL_MAX_LEAVES];
    pl_leaves_of(&scope->tuples, last, leaves);
    for (int i = pl_leaves_of(&scope->tuples, first, untouched); i-- > 0;)
        leaves[i].node = pl_select(graph, runs_more_than(graph, count, 0), leaves[i].node,
                                   pl_convert(graph, untouched[i], leaves[i].type).node);
    return pl_with_leaves(&scope->tuples, first, leaves);
}

void pl_lower_repeat(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    const pl_tree *body = stage->arguments[1];
    int count = pl_lower_count(scope, stage->arguments[0]);
    pl_value first = scope->rows.it;

    /* The first step is tried outside the loop, and stays there if it changes a type. */
    int pending = graph->pending_count;
    pl_value second = lower_step(scope, body, count, first), last;
    if (pl_same_type(&scope->tuples, first, second)) {
        graph->pending_count = pending;
        last = lower_loop(scope, body, count, first);
    } else {
        last = lower_loop(scope, body, one_step_fewer(scope, count), second);
        if (graph->source.status == PLAIT_OK)
            last = first_unless_run(scope, count, first, last);
    }
    bool is_scalar = scope->rows.length == PL_NONE && !scope->rows.numbers_matter;
    scope->rows.it = is_scalar ? pl_finish_scalars(scope, last) : last;
}
