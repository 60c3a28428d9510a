/* Names, literals and gathers, and the way into every other kind of expression. */
#include "core/util.h"
#include "lang/lower.h"

#include <math.h>

bool pl_expect_arguments(pl_scope *scope, const pl_tree *call, int count) {
    bool fits = call->child_count == count && call->syntax != PL_SYNTAX_GATHER;
    if (!fits)
        pl_reject(&scope->graph->source, call->whole, "'%.*s' takes %d argument%s in parentheses",
                  PL_TEXT(pl_word_of_tree(scope, call)), count, count == 1 ? "" : "s");
    return fits;
}

bool pl_expect_integer(pl_scope *scope, const pl_tree *tree, pl_value value) {
    if (pl_is_float(value.type))
        pl_reject(&scope->graph->source, tree->whole,
                  "this must be an integer, but it is %s; cast it, as in i64(...)",
                  pl_types[value.type].name);
    return !pl_is_float(value.type);
}

static pl_value lower_literal(pl_graph *graph, const pl_token *token) {
    if (token->type == PLAIT_U64 && !token->has_suffix)
        return pl_integer_literal(graph, token->bits);
    pl_value value = pl_typed(pl_constant(graph, token->type, token->bits), token->type);
    value.is_untyped = !token->has_suffix;
    return value;
}

typedef enum builtin { IT, INDEX, IS_FALSE, IS_TRUE, NOT_A_NUMBER, INFINITE, BUILTINS } builtin;
static const char *const builtin_names[] = {"it", "index", "false", "true", "NAN", "INFINITY"};

static void reject_unknown(pl_scope *scope, const pl_tree *tree) {
    pl_hint hint = pl_hint_for(pl_word_of_tree(scope, tree));
    pl_offer_symbols(scope, &hint);
    for (size_t i = 0; i < BUILTINS; i++)
        pl_hint_offer(&hint, pl_word_of(builtin_names[i]));
    pl_reject(&scope->graph->source, tree->token.place, "unknown name '%.*s'%s",
              PL_TEXT(hint.unknown), hint.text);
}

static pl_value lower_name(pl_scope *scope, const pl_tree *tree) {
    pl_graph *graph = scope->graph;
    pl_word name = pl_word_of_tree(scope, tree);
    pl_symbol *symbol = pl_find_symbol(scope, name);
    if (symbol)
        return pl_use_symbol(scope, symbol, tree->token.place);
    builtin which = 0;
    while (which < BUILTINS && !pl_same_word(name, pl_word_of(builtin_names[which])))
        which++;
    switch (which) {
    case IT:
        if (!scope->rows.has_it)
            pl_reject(&graph->source, tree->whole, "'it' has no value before the first '|>'");
        return scope->rows.it;
    case INDEX:
        scope->rows.numbers_matter = true;
        return pl_read(graph, PL_INDEX, 0, PL_NONE, PLAIT_I64);
    case IS_FALSE:
    case IS_TRUE:
        return pl_typed(pl_constant(graph, PLAIT_BOOL, which == IS_TRUE), PLAIT_BOOL);
    case NOT_A_NUMBER:
        return pl_real_literal(graph, NAN);
    case INFINITE:
        return pl_real_literal(graph, INFINITY);
    default:
        reject_unknown(scope, tree);
        return pl_no_value();
    }
}

pl_symbol *pl_lower_array(pl_scope *scope, const pl_tree *name) {
    pl_word word = pl_word_of_tree(scope, name);
    pl_symbol *symbol = pl_find_symbol(scope, word);
    if (symbol && symbol->length != PL_NONE) {
        symbol->is_read = true;
        return symbol;
    }
    if (symbol || pl_is_reserved(word))
        pl_reject(&scope->graph->source, name->token.place, "'%.*s' is one value, not an array",
                  PL_TEXT(word));
    else
        reject_unknown(scope, name);
    return NULL;
}

static pl_value lower_gather(pl_scope *scope, const pl_tree *tree) {
    pl_graph *graph = scope->graph;
    pl_symbol *array = pl_lower_array(scope, tree);
    pl_value position = pl_lower(scope, tree->child);
    if (!array || !pl_expect_integer(scope, tree->child, position))
        return pl_no_value();
    int buffer = pl_symbol_buffer(scope, array);
    int length = graph->plan->buffers[buffer].length;
    int at = pl_convert(graph, position, PLAIT_I64).node;
    /* As a u64, a negative position is past every end. */
    int end = pl_read(graph, PL_SLOT, length, PL_NONE, PLAIT_U64).node;
    pl_check_rows(scope, pl_binary(graph, PL_AT_MOST, end, pl_cast(graph, at, PLAIT_U64)), at,
                  (pl_check){.kind = PL_OUT_OF_RANGE,
                             .place = tree->token.place,
                             .detail_is_unsigned = position.type == PLAIT_U64,
                             .ref = length});
    return pl_read(graph, PL_GATHER, buffer, at, array->value.type);
}

pl_value pl_lower(pl_scope *scope, const pl_tree *tree) {
    scope->graph->place = tree->token.place;
    switch (tree->syntax) {
    case PL_SYNTAX_LITERAL:
        return lower_literal(scope->graph, &tree->token);
    case PL_SYNTAX_NAME:
        return lower_name(scope, tree);
    case PL_SYNTAX_CALL:
        return pl_lower_call(scope, tree);
    case PL_SYNTAX_GATHER:
        return lower_gather(scope, tree);
    case PL_SYNTAX_PREFIX:
        return pl_lower_prefix(scope, tree);
    case PL_SYNTAX_BINARY:
        return pl_lower_binary(scope, tree);
    default:
        return pl_lower_choice(scope, tree);
    }
}

pl_value pl_lower_when(pl_scope *scope, int condition, const pl_tree *tree) {
    int outer = scope->rows.branch;
    scope->rows.branch = pl_both(scope->graph, outer, condition);
    pl_value value = pl_lower(scope, tree);
    scope->rows.branch = outer;
    return value;
}

int pl_lower_count(pl_scope *scope, const pl_tree *tree) {
    pl_graph *graph = scope->graph;
    pl_rows outer = scope->rows;
    pl_start_rows(scope);
    pl_value count = pl_lower(scope, tree);
    pl_expect_integer(scope, tree, count);
    const pl_node *node = pl_node_at(graph, count.node);
    if (scope->rows.length != PL_NONE || !node->uniform)
        pl_reject(&graph->source, tree->whole,
                  "this count must be a scalar, the same for all rows");
    /* A bound integer's slot already holds it as an i64. */
    bool is_bound = node->op == PL_SLOT && node->ref < graph->plan->binding_count;
    int slot = pl_finish_scalar(scope, is_bound ? count : pl_convert(graph, count, PLAIT_I64));
    scope->rows = outer;
    pl_require(graph, (pl_requirement){.need = PL_NEED_NOT_NEGATIVE,
                                       .slots = {slot, slot},
                                       .places = {tree->whole, tree->whole}});
    return slot;
}
