/* Names, literals, gathers and tuples, and the way into every other kind of expression. */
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

typedef enum builtin {
    IT,
    INDEX,
    LEFT,
    RIGHT,
    IS_FALSE,
    IS_TRUE,
    NOT_A_NUMBER,
    INFINITE,
    BUILTINS
} builtin;
static const char *const builtin_names[] = {"it",    "index", "left", "right",
                                            "false", "true",  "NAN",  "INFINITY"};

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
        if (scope->operands)
            pl_reject(&graph->source, tree->whole,
                      "an operator has no 'it'; it combines 'left' and 'right'");
        return scope->rows.it;
    case INDEX:
        return pl_use_index(scope, tree->token.place);
    case LEFT:
    case RIGHT:
        if (scope->operands)
            return which == LEFT ? scope->operands->left : scope->operands->right;
        pl_reject(&graph->source, tree->whole,
                  "'%.*s' has a value only in an operator, as in scan(left + right, 0)",
                  PL_TEXT(name));
        return pl_no_value();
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

bool pl_lower_array(pl_scope *scope, const pl_tree *name, pl_column *array) {
    pl_word word = pl_word_of_tree(scope, name);
    pl_symbol *symbol = pl_find_symbol(scope, word);
    if (symbol && symbol->length != PL_NONE) {
        symbol->is_read = true;
        *array = (pl_column){symbol->value, symbol->length, symbol->mask};
        return true;
    }
    if (symbol || pl_is_reserved(word))
        pl_reject(&scope->graph->source, name->token.place, "'%.*s' is one value, not an array",
                  PL_TEXT(word));
    else
        reject_unknown(scope, name);
    return false;
}

/* Not inlined, as its frame would be on the stack at every level of an expression. */
__attribute__((noinline)) static pl_value gather(pl_scope *scope, const pl_tree *tree,
                                                 pl_column array, pl_value position) {
    pl_graph *graph = scope->graph;
    int at = pl_convert(graph, position, PLAIT_I64).node, length = 0;
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = pl_leaves_of(&scope->tuples, array.value, leaves); i-- > 0;) {
        int buffer = pl_buffer_of(graph, (pl_column){leaves[i], array.length, array.mask});
        length = graph->plan->buffers[buffer].length;
        leaves[i] = pl_gather(graph, buffer, at);
    }
    pl_check_position(
        scope, position,
        (pl_check){.kind = PL_OUT_OF_RANGE, .place = tree->token.place, .ref = length});
    return pl_with_leaves(&scope->tuples, array.value, leaves);
}

static pl_value lower_gather(pl_scope *scope, const pl_tree *tree) {
    pl_column array;
    bool is_array = pl_lower_array(scope, tree, &array);
    pl_value position = pl_lower(scope, tree->child);
    return is_array && pl_expect_integer(scope, tree->child, position)
               ? gather(scope, tree, array, position)
               : pl_no_value();
}

static pl_value lower_tuple(pl_scope *scope, const pl_tree *tree) {
    pl_tuples *tuples = &scope->tuples;
    pl_value tuple = pl_new_tuple(tuples, tree->child_count);
    const pl_tree *child = tree->child;
    for (int i = 0; i < tuple.part_count; i++, child = child->next)
        tuples->parts[tuple.first_part + i] = pl_lower_any(scope, child);
    if (pl_leaves_of(tuples, tuple, NULL) <= PL_MAX_LEAVES)
        return tuple;
    pl_reject(&scope->graph->source, tree->whole, "a tuple may hold at most %d values",
              PL_MAX_LEAVES);
    return pl_no_value();
}

static pl_value lower_part(pl_scope *scope, const pl_tree *tree) {
    pl_value tuple = pl_lower_any(scope, tree->child);
    if (tree->token.bits < tuple.part_count)
        return pl_part_of(&scope->tuples, tuple, (int)tree->token.bits);
    pl_reject(&scope->graph->source, tree->whole, "there is no such part: the value is %s%s",
              pl_name_of_type(&scope->tuples, tuple).text,
              pl_is_tuple(tuple) ? ", and parts are numbered from 0" : ", not a tuple");
    return pl_no_value();
}

pl_value pl_lower_any(pl_scope *scope, const pl_tree *tree) {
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
    case PL_SYNTAX_CHOICE:
        return pl_lower_choice(scope, tree);
    case PL_SYNTAX_TUPLE:
        return lower_tuple(scope, tree);
    case PL_SYNTAX_PART:
        return lower_part(scope, tree);
    default:
        pl_reject(&scope->graph->source, tree->whole,
                  "only scan, exscan, reduce, sort and unique take 'by ='");
        return pl_no_value();
    }
}

pl_value pl_expect_plain(pl_scope *scope, pl_place place, pl_value value) {
    if (!pl_is_tuple(value))
        return value;
    pl_reject(&scope->graph->source, place,
              "one value is needed here, not the tuple %s; take a part, as in it.0",
              pl_name_of_type(&scope->tuples, value).text);
    return pl_no_value();
}

pl_value pl_lower(pl_scope *scope, const pl_tree *tree) {
    return pl_expect_plain(scope, tree->whole, pl_lower_any(scope, tree));
}

pl_value pl_lower_when(pl_scope *scope, int condition, const pl_tree *tree) {
    int outer = scope->rows.branch;
    scope->rows.branch = pl_both(scope->graph, outer, condition);
    pl_value value = pl_lower_any(scope, tree);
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
    if (!pl_is_scalar(scope, count))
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
