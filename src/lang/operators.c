/* C's operators. */
#include "lang/lower.h"

static const pl_op operations[PL_TOKEN_END] = {
    [PL_TOKEN_PLUS] = PL_ADD,
    [PL_TOKEN_MINUS] = PL_SUB,
    [PL_TOKEN_STAR] = PL_MUL,
    [PL_TOKEN_SLASH] = PL_DIV,
    [PL_TOKEN_PERCENT] = PL_REM,
    [PL_TOKEN_AMPERSAND] = PL_AND,
    [PL_TOKEN_BAR] = PL_OR,
    [PL_TOKEN_CARET] = PL_XOR,
    [PL_TOKEN_SHIFT_LEFT] = PL_SHIFT_LEFT,
    [PL_TOKEN_SHIFT_RIGHT] = PL_SHIFT_RIGHT,
    [PL_TOKEN_EQUAL] = PL_EQUAL,
    [PL_TOKEN_UNEQUAL] = PL_UNEQUAL,
    [PL_TOKEN_LESS] = PL_LESS,
    [PL_TOKEN_GREATER] = PL_LESS,
    [PL_TOKEN_AT_MOST] = PL_AT_MOST,
    [PL_TOKEN_AT_LEAST] = PL_AT_MOST,
};

static bool is_bitwise(pl_op op) {
    return op == PL_AND || op == PL_OR || op == PL_XOR;
}

static bool is_shift(pl_op op) {
    return op == PL_SHIFT_LEFT || op == PL_SHIFT_RIGHT;
}

/* Stands for any result beyond 64 bits. */
#define TOO_LARGE ((pl_wide)1 << 100)

static pl_wide exact_result(pl_op op, pl_wide a, pl_wide b) {
    pl_wide product;
    switch (op) {
    case PL_ADD:
        return a + b;
    case PL_SUB:
        return a - b;
    case PL_MUL:
        return __builtin_mul_overflow(a, b, &product) ? TOO_LARGE : product;
    case PL_DIV:
        return a / b;
    case PL_REM:
        return a % b;
    case PL_MIN:
        return a < b ? a : b;
    case PL_MAX:
        return a < b ? b : a;
    case PL_AND:
        return a & b;
    case PL_OR:
        return a | b;
    case PL_XOR:
        return a ^ b;
    case PL_SHIFT_LEFT:
        return b < 0 ? 0 : exact_result(PL_MUL, a, b > 64 ? TOO_LARGE : (pl_wide)1 << (int)b);
    default:
        return a >> (b < 0 || b > 64 ? 64 : (int)b);
    }
}

static pl_value fold_literals(pl_scope *scope, const pl_tree *tree, pl_op op, pl_wide a,
                              pl_wide b) {
    pl_wide result = exact_result(op, a, b);
    if (result >= INT64_MIN && result <= UINT64_MAX)
        return pl_integer_literal(scope->graph, result);
    pl_reject(&scope->graph->source, tree->whole, "this constant is too large for 64 bits");
    return pl_no_value();
}

static plait_type common_type(pl_scope *scope, const pl_tree *tree, pl_value a, pl_value b) {
    plait_type type;
    if (!pl_common_type(a, b, &type))
        pl_reject(&scope->graph->source, tree->token.place,
                  "no type holds both a signed integer and a u64; cast one, with i64(...) or "
                  "u64(...)");
    return type;
}

static pl_value shift(pl_graph *graph, pl_op op, pl_value a, pl_value count) {
    plait_type type = pl_working_type(a.type);
    if (a.is_untyped && !count.is_untyped && !pl_common_type(a, count, &type))
        type = a.type;
    /* Cut to 32 bits, a huge count could look small. */
    if (pl_types[type].size == 4 && !pl_fits(count, PLAIT_I32) && !pl_fits(count, PLAIT_U32)) {
        int wide = pl_convert(graph, count, PLAIT_U64).node;
        count =
            pl_typed(pl_binary(graph, PL_MIN, wide, pl_constant(graph, PLAIT_U64, 64)), PLAIT_U64);
    }
    int value = pl_convert(graph, a, type).node;
    return pl_typed(pl_binary(graph, op, value, pl_convert(graph, count, type).node), type);
}

pl_value pl_arithmetic(pl_scope *scope, const pl_tree *tree, pl_op op, pl_value a, pl_value b) {
    pl_graph *graph = scope->graph;
    bool divides = op == PL_DIV || op == PL_REM;
    bool is_safe_divisor = pl_is_literal(b) && b.low != 0;
    if (pl_is_literal(a) && pl_is_literal(b) && (!divides || is_safe_divisor))
        return fold_literals(scope, tree, op, a.low, b.low);
    if (is_shift(op))
        return shift(graph, op, a, b);
    if (is_bitwise(op) && a.type == PLAIT_BOOL && b.type == PLAIT_BOOL)
        return pl_typed(pl_binary(graph, op, a.node, b.node), PLAIT_BOOL);

    plait_type type = common_type(scope, tree, a, b);
    int left = pl_convert(graph, a, type).node, right = pl_convert(graph, b, type).node;
    if (divides && !pl_is_float(type) && !is_safe_divisor)
        pl_check_rows(scope, pl_binary(graph, PL_EQUAL, right, pl_constant(graph, type, 0)),
                      PL_NONE, (pl_check){.kind = PL_DIVISION_BY_ZERO, .place = tree->token.place});
    pl_value result = pl_typed(pl_binary(graph, op, left, right), type);
    result.is_untyped = a.is_untyped && b.is_untyped && type == PLAIT_F64;
    return is_bitwise(op) || op == PL_MIN || op == PL_MAX ? pl_picked(result, a, b) : result;
}

static pl_value lower_logical(pl_scope *scope, const pl_tree *tree, pl_value a) {
    pl_graph *graph = scope->graph;
    bool is_and = tree->token.kind == PL_TOKEN_AND_THEN;
    int left = pl_truth(graph, a);
    const pl_tree *right = tree->child->next;
    pl_value b = pl_expect_plain(scope, right->whole,
                                 pl_lower_when(scope, is_and ? left : pl_not(graph, left), right));
    return pl_typed(pl_binary(graph, is_and ? PL_AND : PL_OR, left, pl_truth(graph, b)),
                    PLAIT_BOOL);
}

pl_value pl_lower_binary(pl_scope *scope, const pl_tree *tree) {
    pl_token_kind kind = tree->token.kind;
    pl_value a = pl_lower(scope, tree->child);
    if (kind == PL_TOKEN_AND_THEN || kind == PL_TOKEN_OR_ELSE)
        return lower_logical(scope, tree, a);
    pl_value b = pl_lower(scope, tree->child->next);
    pl_op op = operations[kind];
    if (kind == PL_TOKEN_GREATER || kind == PL_TOKEN_AT_LEAST)
        return pl_typed(pl_compare(scope->graph, op, b, a), PLAIT_BOOL);
    if (op >= PL_EQUAL && op <= PL_AT_MOST)
        return pl_typed(pl_compare(scope->graph, op, a, b), PLAIT_BOOL);
    if ((op == PL_REM || is_bitwise(op) || is_shift(op)) &&
        !(pl_expect_integer(scope, tree->child, a) &&
          pl_expect_integer(scope, tree->child->next, b)))
        return pl_no_value();
    return pl_arithmetic(scope, tree, op, a, b);
}

pl_value pl_lower_prefix(pl_scope *scope, const pl_tree *tree) {
    pl_graph *graph = scope->graph;
    pl_token_kind kind = tree->token.kind;
    pl_value a = pl_lower(scope, tree->child);
    if (kind == PL_TOKEN_NOT)
        return pl_typed(pl_not(graph, pl_truth(graph, a)), PLAIT_BOOL);
    if (kind == PL_TOKEN_TILDE && !pl_expect_integer(scope, tree->child, a))
        return pl_no_value();
    if (kind == PL_TOKEN_PLUS && a.is_untyped)
        return a;
    if (pl_is_literal(a))
        return fold_literals(scope, tree, PL_SUB, kind == PL_TOKEN_TILDE ? -1 : 0, a.low);

    pl_value result = pl_convert(graph, a, pl_working_type(a.type));
    if (kind == PL_TOKEN_MINUS)
        result.node = pl_unary(graph, PL_NEGATE, result.node);
    if (kind == PL_TOKEN_TILDE)
        result.node =
            pl_binary(graph, PL_XOR, result.node, pl_constant(graph, result.type, UINT64_MAX));
    result.is_untyped = a.is_untyped && a.type == PLAIT_F64;
    return result;
}

static pl_value choose(pl_scope *scope, const pl_tree *tree, int condition, pl_value a,
                       pl_value b) {
    pl_graph *graph = scope->graph;
    plait_type type = PLAIT_BOOL;
    if (a.type != PLAIT_BOOL || b.type != PLAIT_BOOL)
        type = common_type(scope, tree, a, b);
    /* A choice of small literals has the type that each has alone. */
    if (a.is_untyped && b.is_untyped && type == PLAIT_I64 && pl_fits(a, PLAIT_I32) &&
        pl_fits(b, PLAIT_I32))
        type = PLAIT_I32;
    int if_true = pl_convert(graph, a, type).node;
    int chosen = pl_select(graph, condition, if_true, pl_convert(graph, b, type).node);
    return pl_picked(pl_typed(chosen, type), a, b);
}

/* Not inlined, as its frame would be on the stack at every level of an expression. */
__attribute__((noinline)) static pl_value choose_leaves(pl_scope *scope, const pl_tree *tree,
                                                        int condition, pl_value a, pl_value b) {
    pl_tuples *tuples = &scope->tuples;
    if (!pl_same_shape(tuples, a, b)) {
        pl_reject(&scope->graph->source, tree->whole, "the two sides differ in shape: %s and %s",
                  pl_name_of_type(tuples, a).text, pl_name_of_type(tuples, b).text);
        return pl_no_value();
    }
    pl_value leaves[PL_MAX_LEAVES], others[PL_MAX_LEAVES];
    pl_leaves_of(tuples, b, others);
    for (int i = pl_leaves_of(tuples, a, leaves); i-- > 0;)
        leaves[i] = choose(scope, tree, condition, leaves[i], others[i]);
    return pl_with_leaves(tuples, a, leaves);
}

pl_value pl_lower_choice(pl_scope *scope, const pl_tree *tree) {
    pl_graph *graph = scope->graph;
    int condition = pl_truth(graph, pl_lower(scope, tree->child));
    pl_value a = pl_lower_when(scope, condition, tree->child->next);
    pl_value b = pl_lower_when(scope, pl_not(graph, condition), tree->child->next->next);
    return choose_leaves(scope, tree, condition, a, b);
}
