/* Casts and built-in functions. */
#include "core/util.h"
#include "lang/lower.h"

#include <math.h>

/* A function of values, unless it needs its argument's syntax. `op` is from its table entry. */
typedef pl_value lower_function(pl_scope *scope, const pl_tree *call, pl_op op,
                                const pl_value *args);

static bool lower_named_array(pl_scope *scope, const pl_tree *call, pl_column *array) {
    if (call->child->syntax == PL_SYNTAX_NAME)
        return pl_lower_array(scope, call->child, array);
    pl_reject(&scope->graph->source, call->child->whole, "'%.*s' takes the name of an array",
              PL_TEXT(pl_word_of_tree(scope, call)));
    return false;
}

static pl_value lower_len(pl_scope *scope, const pl_tree *call) {
    pl_graph *graph = scope->graph;
    pl_column array;
    if (!lower_named_array(scope, call, &array))
        return pl_no_value();
    int first = graph->pending_count, slot = pl_count_rows(graph, array.length, array.mask);
    pl_commit(graph, first, array.length, false);
    return pl_read(graph, PL_SLOT, slot, PL_NONE, PLAIT_I64);
}

static pl_value lower_range(pl_scope *scope, const pl_tree *call) {
    int count = pl_lower_count(scope, call->child);
    const pl_rows *rows = &scope->rows;
    if (rows->have_moved)
        pl_require(scope->graph, (pl_requirement){.need = PL_NEED_EQUAL,
                                                  .slots = {rows->unmoved_length, count},
                                                  .places = {rows->unmoved_named_at, call->whole}});
    else
        pl_join_rows(scope, count, PL_NONE, call->whole);
    return pl_use_index(scope, call->token.place);
}

static int search_node(pl_graph *graph, int buffer, pl_value wanted, int length,
                       bool passes_equals) {
    pl_node search = pl_make_node(PL_SEARCH, PLAIT_I64, wanted.node, length, PL_NONE);
    search.ref = buffer;
    search.bits = passes_equals;
    return pl_add_node(graph, search);
}

static pl_value search(pl_scope *scope, const pl_tree *call, bool passes_equals) {
    pl_graph *graph = scope->graph;
    pl_column array;
    if (!lower_named_array(scope, call, &array))
        return pl_no_value();
    array.value = pl_movable(graph, pl_expect_plain(scope, call->child->whole, array.value));
    pl_value wanted = pl_lower(scope, call->child->next);
    int buffer = pl_buffer_of(graph, array);
    int length =
        pl_read(graph, PL_SLOT, graph->plan->buffers[buffer].length, PL_NONE, PLAIT_I64).node;
    plait_type type;
    if (pl_common_type(array.value, wanted, &type))
        return pl_typed(
            search_node(graph, buffer, pl_convert(graph, wanted, type), length, passes_equals),
            PLAIT_I64);

    /* One is signed and the other a u64. What the array's type cannot hold is past an end. */
    bool is_unsigned = array.value.type == PLAIT_U64;
    pl_value held = pl_convert(graph, wanted, is_unsigned ? PLAIT_U64 : PLAIT_I64);
    return pl_typed(pl_select(graph, pl_compare(graph, PL_EQUAL, held, wanted),
                              search_node(graph, buffer, held, length, passes_equals),
                              is_unsigned ? pl_constant(graph, PLAIT_I64, 0) : length),
                    PLAIT_I64);
}

static pl_value lower_search(pl_scope *scope, const pl_tree *call) {
    return search(scope, call, false);
}

static pl_value lower_search_right(pl_scope *scope, const pl_tree *call) {
    return search(scope, call, true);
}

static pl_value lower_random(pl_scope *scope, const pl_tree *call, pl_op op, const pl_value *args) {
    pl_graph *graph = scope->graph;
    pl_expect_integer(scope, call->child, args[0]);
    pl_expect_integer(scope, call->child->next, args[1]);
    int seed = pl_unary(graph, PL_SCRAMBLE, pl_convert(graph, args[0], PLAIT_U64).node);
    return pl_typed(pl_binary(graph, op, seed, pl_convert(graph, args[1], PLAIT_U64).node),
                    PLAIT_F64);
}

static pl_value lower_extreme(pl_scope *scope, const pl_tree *call, pl_op op,
                              const pl_value *args) {
    return pl_arithmetic(scope, call, op, args[0], args[1]);
}

static pl_value lower_abs(pl_scope *scope, const pl_tree *call, pl_op op, const pl_value *args) {
    pl_value a = args[0];
    if (pl_is_literal(a))
        return pl_arithmetic(scope, call, a.low < 0 ? PL_SUB : PL_ADD,
                             pl_integer_literal(scope->graph, 0), a);
    pl_value result = pl_convert(scope->graph, a, pl_working_type(a.type));
    if (pl_is_float(a.type) || pl_types[a.type].is_signed)
        result.node = pl_unary(scope->graph, op, result.node);
    result.is_untyped = a.is_untyped && a.type == PLAIT_F64;
    return result;
}

/* In f32 if that is the only type among the arguments, as with <tgmath.h>; else in f64. */
static pl_value lower_real(pl_scope *scope, const pl_tree *call, pl_op op, const pl_value *args) {
    bool has_f32 = false, has_other = false;
    for (int i = 0; i < call->child_count; i++) {
        has_f32 |= args[i].type == PLAIT_F32;
        has_other |= args[i].type != PLAIT_F32 && !args[i].is_untyped;
    }
    plait_type type = has_f32 && !has_other ? PLAIT_F32 : PLAIT_F64;
    pl_node node = pl_make_node(op, type, PL_NONE, PL_NONE, PL_NONE);
    for (int i = 0; i < call->child_count; i++)
        node.operands[i] = pl_convert(scope->graph, args[i], type).node;
    pl_value result = pl_typed(pl_add_node(scope->graph, node), type);
    result.is_untyped = !has_f32 && !has_other;
    return result;
}

static pl_value lower_class(pl_scope *scope, const pl_tree *call, pl_op op, const pl_value *args) {
    pl_graph *graph = scope->graph;
    if (op == PL_UNEQUAL)
        return pl_typed(pl_compare(graph, op, args[0], args[0]), PLAIT_BOOL);
    if (!pl_is_float(args[0].type))
        return pl_typed(pl_constant(graph, PLAIT_BOOL, op == PL_LESS), PLAIT_BOOL);
    pl_value magnitude = lower_abs(scope, call, PL_ABS, args);
    return pl_typed(pl_compare(graph, op, magnitude, pl_real_literal(graph, INFINITY)), PLAIT_BOOL);
}

static const struct function {
    const char *name;
    int argument_count;
    pl_op op;
    lower_function *of_values;
    pl_value (*of_syntax)(pl_scope *scope, const pl_tree *call);
} functions[] = {
    {"len", 1, .of_syntax = lower_len},
    {"range", 1, .of_syntax = lower_range},
    {"search", 2, .of_syntax = lower_search},
    {"search_right", 2, .of_syntax = lower_search_right},
    {"random", 2, PL_RANDOM, .of_values = lower_random},
    {"min", 2, PL_MIN, .of_values = lower_extreme},
    {"max", 2, PL_MAX, .of_values = lower_extreme},
    {"abs", 1, PL_ABS, .of_values = lower_abs},
    {"sqrt", 1, PL_SQRT, .of_values = lower_real},
    {"fma", 3, PL_FMA, .of_values = lower_real},
    {"isnan", 1, PL_UNEQUAL, .of_values = lower_class},
    {"isinf", 1, PL_EQUAL, .of_values = lower_class},
    {"isfinite", 1, PL_LESS, .of_values = lower_class},
};

static pl_value lower_builtin(pl_scope *scope, const pl_tree *call,
                              const struct function *function) {
    if (!pl_expect_arguments(scope, call, function->argument_count))
        return pl_no_value();
    if (function->of_syntax)
        return function->of_syntax(scope, call);
    pl_value args[PL_OPERANDS], *arg = args;
    for (const pl_tree *child = call->child; child; child = child->next)
        *arg++ = pl_lower(scope, child);
    return function->of_values(scope, call, function->op, args);
}

static const struct function *find_function(pl_word name) {
    for (size_t i = 0; i < PL_LENGTH(functions); i++) {
        if (pl_same_word(name, pl_word_of(functions[i].name)))
            return &functions[i];
    }
    return NULL;
}

bool pl_takes_whole_array(pl_word name) {
    const struct function *function = find_function(name);
    return function && function->of_syntax && function->of_syntax != lower_range;
}

pl_value pl_lower_call(pl_scope *scope, const pl_tree *call) {
    pl_word name = pl_word_of_tree(scope, call);
    const struct function *function = find_function(name);
    if (function)
        return lower_builtin(scope, call, function);
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
        if (pl_same_word(name, pl_word_of(pl_types[type].name)) &&
            pl_expect_arguments(scope, call, 1))
            return pl_convert(scope->graph, pl_lower(scope, call->child), type);
    }
    pl_reject_lone_operator(scope, call);
    pl_hint hint = pl_hint_for(name);
    for (size_t i = 0; i < PL_LENGTH(functions); i++)
        pl_hint_offer(&hint, pl_word_of(functions[i].name));
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++)
        pl_hint_offer(&hint, pl_word_of(pl_types[type].name));
    pl_reject(&scope->graph->source, call->token.place, "unknown function '%.*s'%s", PL_TEXT(name),
              pl_is_stage(name) ? "; it is a stage, so write it after '|>'" : hint.text);
    return pl_no_value();
}
