/* Pipelines and their stages. Each stage replaces `it`, the mask, or both. */
#include "core/util.h"
#include "lang/lower.h"

typedef struct stage_use {
    pl_scope *scope;
    const pl_tree *call;
    pl_op op;                 /* from the stage's table entry */
    const plait_type *output; /* where the result goes directly, or NULL */
} stage_use;

/* A scalar counts as one row. */
static pl_rows *need_rows(const stage_use *use) {
    pl_scope *scope = use->scope;
    if (scope->rows.length == PL_NONE)
        pl_join_rows(scope, pl_constant_slot(scope->graph, 1), PL_NONE, use->call->whole);
    scope->rows.is_elementwise = false;
    return &scope->rows;
}

/* Ends the rows; the pipeline goes on with the scalar in `slot`. */
static void continue_with_scalar(pl_scope *scope, int slot, plait_type type) {
    pl_finish_rows(scope);
    pl_start_rows(scope);
    scope->rows.it = pl_read(scope->graph, PL_SLOT, slot, PL_NONE, type);
}

static void lower_map(const stage_use *use) {
    use->scope->rows.it = pl_settle(use->scope->graph, pl_lower(use->scope, use->call->child));
}

static void lower_filter(const stage_use *use) {
    pl_graph *graph = use->scope->graph;
    int keeps = pl_truth(graph, pl_lower(use->scope, use->call->child));
    pl_rows *rows = need_rows(use);
    rows->mask = pl_both(graph, rows->mask, keeps);
}

static void lower_count(const stage_use *use) {
    pl_rows *rows = need_rows(use);
    continue_with_scalar(use->scope, pl_count_rows(use->scope, rows->length, rows->mask),
                         PLAIT_I64);
}

static const struct {
    const char *name;
    pl_op combine;
} operators[] = {{"sum", PL_ADD}, {"product", PL_MUL}, {"min", PL_MIN}, {"max", PL_MAX},
                 {"and", PL_AND}, {"or", PL_OR},       {"xor", PL_XOR}};

static bool is_operator(pl_word name) {
    for (size_t i = 0; i < PL_LENGTH(operators); i++) {
        if (pl_same_word(name, pl_word_of(operators[i].name)))
            return true;
    }
    return false;
}

static bool find_operator(const stage_use *use, pl_op *combine) {
    pl_source *source = &use->scope->graph->source;
    const pl_tree *tree = use->call->child;
    pl_hint hint = pl_hint_for(pl_word_of_tree(use->scope, tree));
    for (size_t i = 0; i < PL_LENGTH(operators) && tree->syntax == PL_SYNTAX_NAME; i++) {
        if (pl_same_word(hint.unknown, pl_word_of(operators[i].name))) {
            *combine = operators[i].combine;
            plait_type type = use->scope->rows.it.type;
            if (*combine >= PL_AND && pl_is_float(type))
                pl_reject(source, tree->whole,
                          "'%s' needs integers or bools, but the values are %s", operators[i].name,
                          pl_types[type].name);
            return true;
        }
        pl_hint_offer(&hint, pl_word_of(operators[i].name));
    }
    pl_reject(source, tree->whole, "expected sum, product, min, max, and, or or xor%s", hint.text);
    return false;
}

static void lower_fold(const stage_use *use) {
    pl_scope *scope = use->scope;
    pl_graph *graph = scope->graph;
    pl_op combine;
    if (!find_operator(use, &combine))
        return;
    pl_rows *rows = need_rows(use);
    plait_type type = rows->it.type;
    if (type == PLAIT_BOOL && combine == PL_ADD && use->op == PL_REDUCE) {
        rows->mask = pl_both(graph, rows->mask, rows->it.node);
        lower_count(use);
        return;
    }
    bool grows = combine == PL_ADD || combine == PL_MUL;
    bool wraps = use->output && *use->output == type && type != PLAIT_BOOL;
    if (grows && !wraps && !pl_is_float(type))
        type = pl_types[type].is_signed || type == PLAIT_BOOL ? PLAIT_I64 : PLAIT_U64;
    rows->numbers_matter |= grows && pl_is_float(type);

    plait_type working = pl_working_type(type);
    int value = pl_convert(graph, rows->it, working).node;
    pl_node fold = pl_fold_node(use->op, combine, type, value, rows->mask);
    if (use->op == PL_REDUCE) {
        int total = pl_total(graph, fold, rows->length);
        continue_with_scalar(scope, pl_node_at(graph, total)->ref, working);
    } else {
        pl_node prefix = pl_fold_node(PL_PREFIX, combine, type, value, rows->mask);
        fold.operands[PL_FOLD] = pl_add_node(graph, prefix);
        rows->it = pl_typed(pl_add_node(graph, fold), working);
    }
    /* Only a sum or a product can have left a narrow type's range. */
    if (grows || type == PLAIT_BOOL)
        rows->it = pl_convert(graph, rows->it, type);
    rows->it.type = type;
}

static int runs_more_than(pl_graph *graph, int count, int times) {
    pl_value steps = pl_read(graph, PL_SLOT, count, PL_NONE, PLAIT_I64);
    return pl_compare(graph, PL_LESS, pl_integer_literal(graph, times), steps);
}

/* One application of a loop's body to `it`, which runs if `count` is not 0. */
static pl_value lower_step(pl_scope *scope, const pl_tree *body, int count, pl_value it) {
    scope->rows.it = it;
    pl_value next = pl_lower_when(scope, runs_more_than(scope->graph, count, 0), body);
    plait_type type;
    bool takes_type = next.is_untyped && pl_common_type(it, next, &type) && type == it.type;
    return takes_type ? pl_convert(scope->graph, next, type) : pl_settle(scope->graph, next);
}

static pl_value lower_loop(pl_scope *scope, const pl_tree *body, int count, pl_value first) {
    pl_graph *graph = scope->graph;
    plait_type type = pl_node_at(graph, first.node)->type;
    pl_node loop = pl_make_node(PL_LOOP, type, first.node, PL_NONE, PL_NONE);
    loop.ref = count;
    loop.bits = (uint64_t)graph->vertex_count; /* no two loops are the same node */
    pl_value it = pl_typed(pl_add_node(graph, loop), first.type);

    int pending = graph->pending_count;
    pl_value next = lower_step(scope, body, count, it);
    if (next.type != first.type)
        pl_reject(&graph->source, body->whole,
                  "a later step turns %s into %s; cast the result to one type",
                  pl_types[first.type].name, pl_types[next.type].name);
    /* Checks in the body may read what its result does not, and need the loop even if it is unused.
     */
    int latest_check = PL_NONE;
    for (int i = pending; i < graph->pending_count; i++) {
        if (latest_check == PL_NONE ||
            pl_node_at(graph, graph->pending[i])->phase > pl_node_at(graph, latest_check)->phase)
            latest_check = graph->pending[i];
    }
    pl_node repeat = pl_make_node(PL_REPEAT, type, it.node, next.node, latest_check);
    repeat.ref = count;
    int last = pl_add_node(graph, repeat);
    if (latest_check != PL_NONE)
        pl_defer(graph, last);
    return pl_typed(last, first.type);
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

static void lower_repeat(const stage_use *use) {
    pl_scope *scope = use->scope;
    pl_graph *graph = scope->graph;
    const pl_tree *body = use->call->child->next;
    int count = pl_lower_count(scope, use->call->child);
    pl_value first = scope->rows.it;

    /* The first step is tried outside the loop, and stays there if it changes the type. */
    int pending = graph->pending_count;
    pl_value second = lower_step(scope, body, count, first), last;
    if (second.type == first.type) {
        graph->pending_count = pending;
        last = lower_loop(scope, body, count, first);
    } else {
        last = lower_loop(scope, body, one_step_fewer(scope, count), second);
        int untouched = pl_convert(graph, first, last.type).node;
        last.node = pl_select(graph, runs_more_than(graph, count, 0), last.node, untouched);
    }
    scope->rows.it = last;
    if (scope->rows.length == PL_NONE && !scope->rows.numbers_matter)
        continue_with_scalar(scope, pl_finish_scalar(scope, last), last.type);
}

static const struct stage {
    const char *name;
    int argument_count;
    pl_op op;
    void (*lower)(const stage_use *use);
} stages[] = {
    {"map", 1, .lower = lower_map},       {"repeat", 2, .lower = lower_repeat},
    {"filter", 1, .lower = lower_filter}, {"scan", 1, PL_SCAN, lower_fold},
    {"exscan", 1, PL_EXSCAN, lower_fold}, {"reduce", 1, PL_REDUCE, lower_fold},
    {"count", 0, .lower = lower_count},
};

static const struct stage *find_stage(pl_word name) {
    for (size_t i = 0; i < PL_LENGTH(stages); i++) {
        if (pl_same_word(name, pl_word_of(stages[i].name)))
            return &stages[i];
    }
    return NULL;
}

bool pl_is_stage(pl_word name) {
    return find_stage(name) != NULL;
}

void pl_reject_lone_operator(pl_scope *scope, const pl_tree *call) {
    pl_word name = pl_word_of_tree(scope, call);
    if (is_operator(name))
        pl_reject(&scope->graph->source, call->token.place,
                  "to combine an array's values, write '|> reduce(%.*s)'", PL_TEXT(name));
}

static void reject_stage(pl_scope *scope, const pl_tree *call) {
    pl_reject_lone_operator(scope, call);
    pl_hint hint = pl_hint_for(pl_word_of_tree(scope, call));
    for (size_t i = 0; i < PL_LENGTH(stages); i++)
        pl_hint_offer(&hint, pl_word_of(stages[i].name));
    pl_reject(&scope->graph->source, call->token.place, "unknown stage '%.*s'%s",
              PL_TEXT(hint.unknown),
              hint.text[0] ? hint.text : "; a stage is written like map(it + 1) or reduce(sum)");
}

pl_value pl_lower_pipeline(pl_scope *scope, const pl_tree *head, const plait_type *output) {
    scope->rows.has_it = false;
    scope->rows.it = pl_no_value();
    pl_start_rows(scope);
    scope->rows.it = pl_settle(scope->graph, pl_lower(scope, head));
    scope->rows.has_it = true;
    for (const pl_tree *call = head->next; call; call = call->next) {
        const struct stage *stage = find_stage(pl_word_of_tree(scope, call));
        scope->graph->place = call->token.place;
        if (!stage)
            reject_stage(scope, call);
        else if (pl_expect_arguments(scope, call, stage->argument_count))
            stage->lower(&(stage_use){scope, call, stage->op, call->next ? NULL : output});
    }
    return scope->rows.it;
}
