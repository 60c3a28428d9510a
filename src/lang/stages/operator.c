#include "lang/stages/operator.h"

#include "core/util.h"

static const struct {
    const char *name;
    pl_op combine;
} built_ins[] = {{"sum", PL_ADD}, {"product", PL_MUL}, {"min", PL_MIN}, {"max", PL_MAX},
                 {"and", PL_AND}, {"or", PL_OR},       {"xor", PL_XOR}};

static bool find_built_in(pl_word name, pl_op *combine) {
    for (size_t i = 0; i < PL_LENGTH(built_ins); i++) {
        *combine = built_ins[i].combine;
        if (pl_same_word(name, pl_word_of(built_ins[i].name)))
            return true;
    }
    return false;
}

void pl_reject_lone_operator(pl_scope *scope, const pl_tree *call) {
    pl_word name = pl_word_of_tree(scope, call);
    if (find_built_in(name, &(pl_op){0}))
        pl_reject(&scope->graph->source, call->token.place,
                  "to combine an array's values, write '|> reduce(%.*s)'", PL_TEXT(name));
}

static int operand_node(pl_graph *graph, int side, int part, plait_type type) {
    pl_node node = pl_make_node(PL_OPERAND, type, PL_NONE, PL_NONE, PL_NONE);
    node.ref = side;
    node.part = (uint8_t)part;
    return pl_add_node(graph, node);
}

int pl_operand(pl_graph *graph, int side, int part, plait_type type) {
    return operand_node(graph, side, part, pl_working_type(type));
}

static bool grows(const pl_operator *op) {
    return op->is_built_in && (op->combine == PL_ADD || op->combine == PL_MUL);
}

/* Adds a part for each leaf of `value`, which goes straight into `outputs`. */
static void add_built_in_parts(const pl_stage *stage, const pl_tree *name, pl_operator *op,
                               pl_value value, pl_value outputs) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    for (int i = 0; i < value.part_count; i++)
        add_built_in_parts(stage, name, op, pl_part_of(&scope->tuples, value, i),
                           i < outputs.part_count ? pl_part_of(&scope->tuples, outputs, i)
                                                  : pl_typed(0, PLAIT_TYPE_COUNT));
    if (pl_is_tuple(value))
        return;
    plait_type type = value.type;
    if (op->combine >= PL_AND && pl_is_float(type))
        pl_reject(&graph->source, name->whole,
                  "'%.*s' needs integers or bools, but the values are %s",
                  PL_TEXT(pl_word_of_tree(scope, name)), pl_types[type].name);
    bool wraps = outputs.type == type && type != PLAIT_BOOL;
    if (grows(op) && !wraps && !pl_is_float(type))
        type = pl_types[type].is_signed || type == PLAIT_BOOL ? PLAIT_I64 : PLAIT_U64;
    scope->rows.numbers_matter |= grows(op) && pl_is_float(type);

    int part = op->part_count++;
    op->parts[part] = (pl_part){
        .type = type,
        .combined = pl_binary(graph, op->combine, pl_operand(graph, PL_LEFT, part, type),
                              pl_operand(graph, PL_RIGHT, part, type)),
        .identity = pl_constant(graph, pl_working_type(type), pl_identity(op->combine, type))};
}

static void read_built_in(const pl_stage *stage, const pl_tree *name, pl_operator *op) {
    pl_hint hint = pl_hint_for(pl_word_of_tree(stage->scope, name));
    if (name->syntax == PL_SYNTAX_NAME && find_built_in(hint.unknown, &op->combine)) {
        add_built_in_parts(stage, name, op, stage->scope->rows.it, stage->outputs);
        op->leaf_count = op->part_count;
        return;
    }
    for (size_t i = 0; i < PL_LENGTH(built_ins) && name->syntax == PL_SYNTAX_NAME; i++)
        pl_hint_offer(&hint, pl_word_of(built_ins[i].name));
    pl_reject(&stage->scope->graph->source, name->whole,
              "expected sum, product, min, max, and, or or xor, or an expression in 'left' and "
              "'right' followed by its identity%s",
              hint.text);
}

static bool takes_type(pl_value value, plait_type type, bool may_widen) {
    if (value.is_untyped && pl_is_float(type))
        return true;
    if (pl_is_float(value.type) || pl_is_float(type))
        return value.type == type;
    if (value.is_untyped || may_widen)
        return pl_fits(value, type);
    return value.type == type ||
           (value.is_picked && pl_types[type].size < 4 && pl_stays_within(value, type));
}

/* Gives the leaves of the operator's result, or of its identity, the types of the values. */
static bool close_types(pl_scope *scope, const pl_operator *op, const pl_tree *tree, pl_value value,
                        bool is_identity, pl_value *leaves) {
    pl_graph *graph = scope->graph;
    bool has_shape = pl_same_shape(&scope->tuples, value, scope->rows.it), closes = has_shape;
    for (int i = closes ? pl_leaves_of(&scope->tuples, value, leaves) : 0; i-- > 0;) {
        plait_type type = op->parts[i].type;
        closes &= takes_type(leaves[i], type, is_identity);
        bool is_promoted =
            leaves[i].type == PLAIT_I32 && pl_types[type].size < 4 && type != PLAIT_BOOL;
        leaves[i] =
            is_promoted ? pl_typed(leaves[i].node, type) : pl_convert(graph, leaves[i], type);
    }
    if (!closes)
        pl_reject(&graph->source, tree->whole,
                  "the operator's types do not close: the values are %s, but %s is %s%s",
                  pl_name_of_type(&scope->tuples, scope->rows.it).text,
                  is_identity ? "the identity" : "its result",
                  pl_name_of_type(&scope->tuples, value).text,
                  has_shape ? "; cast one or the other" : "");
    return closes && graph->source.status == PLAIT_OK;
}

static pl_value operand_value(pl_scope *scope, const pl_operator *op, int side) {
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = 0; i < op->leaf_count; i++) {
        plait_type type = op->parts[i].type;
        leaves[i] = pl_from_stored(scope->graph, pl_operand(scope->graph, side, i, type), type);
    }
    return pl_with_leaves(&scope->tuples, scope->rows.it, leaves);
}

static void read_identity(pl_scope *scope, const pl_tree *tree, pl_operator *op) {
    pl_graph *graph = scope->graph;
    pl_rows outer = scope->rows;
    pl_start_rows(scope);
    pl_value leaves[PL_MAX_LEAVES];
    bool closes = close_types(scope, op, tree, pl_lower_any(scope, tree), true, leaves);
    for (int i = 0; closes && i < op->leaf_count; i++) {
        if (!pl_is_scalar(scope, leaves[i]))
            pl_reject(&graph->source, tree->whole,
                      "an identity must be a scalar, the same for all rows");
        int node = pl_storable(graph, leaves[i]);
        if (pl_node_at(graph, node)->op != PL_CONSTANT)
            node = pl_read(graph, PL_SLOT, pl_finish_scalar(scope, leaves[i]), PL_NONE,
                           pl_working_type(leaves[i].type))
                       .node;
        op->parts[i].identity = node;
    }
    pl_finish_rows(scope);
    scope->rows = outer;
}

/* A fault sticks to every total that is made from the one in which it happened. */
static void add_fault_parts(pl_graph *graph, pl_operator *op) {
    const pl_operands *operands = &op->operands;
    int code = op->part_count;
    for (int part = code; part < code + 2; part++) {
        plait_type type = part == code ? PLAIT_I32 : PLAIT_I64;
        int zero = pl_constant(graph, type, 0), combined = zero;
        for (int i = operands->fault_count; i-- > 0;) {
            int own = part == code ? pl_constant(graph, type, (uint64_t)i + 1)
                                   : operands->faults[i].detail;
            if (own != PL_NONE)
                combined = pl_select(graph, operands->faults[i].condition,
                                     pl_cast(graph, own, type), combined);
        }
        if (combined == zero)
            break;
        for (int side = PL_RIGHT; side >= PL_LEFT; side--) {
            pl_value earlier = pl_typed(pl_operand(graph, side, code, PLAIT_I32), PLAIT_I32);
            combined = pl_select(graph, pl_truth(graph, earlier),
                                 pl_operand(graph, side, part, type), combined);
        }
        op->parts[op->part_count++] = (pl_part){type, zero, combined, zero};
    }
}

static void read_own(pl_scope *scope, const pl_tree *tree, const pl_tree *identity,
                     pl_operator *op) {
    pl_graph *graph = scope->graph;
    if (tree->syntax == PL_SYNTAX_NAME && find_built_in(pl_word_of_tree(scope, tree), &op->combine))
        pl_reject(&graph->source, identity->whole,
                  "a built-in operator has its own identity; a key is written 'by = key'");
    pl_value leaves[PL_MAX_LEAVES];
    op->part_count = op->leaf_count = pl_leaves_of(&scope->tuples, scope->rows.it, leaves);
    for (int i = 0; i < op->leaf_count; i++)
        op->parts[i].type = leaves[i].type;
    op->operands.left = operand_value(scope, op, PL_LEFT);
    op->operands.right = operand_value(scope, op, PL_RIGHT);
    scope->rows.numbers_matter = true;
    scope->operands = &op->operands;
    pl_value result = pl_lower_any(scope, tree);
    scope->operands = NULL;
    if (!close_types(scope, op, tree, result, false, leaves))
        return;
    for (int i = 0; i < op->leaf_count; i++)
        op->parts[i].combined = pl_storable(graph, leaves[i]);
    read_identity(scope, identity, op);
    add_fault_parts(graph, op);
}

bool pl_read_operator(const pl_stage *stage, int first, pl_operator *op) {
    const pl_tree *identity = stage->arguments[first + 1];
    *op = (pl_operator){.is_built_in = !identity};
    if (identity)
        read_own(stage->scope, stage->arguments[first], identity, op);
    else
        read_built_in(stage, stage->arguments[first], op);
    return stage->scope->graph->source.status == PLAIT_OK;
}

void pl_give_values(pl_scope *scope, pl_operator *op) {
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = pl_leaves_of(&scope->tuples, scope->rows.it, leaves); i-- > 0;)
        op->parts[i].value =
            pl_convert(scope->graph, leaves[i], pl_working_type(op->parts[i].type)).node;
}

void pl_take_results(pl_scope *scope, const pl_operator *op, const pl_value *results) {
    pl_graph *graph = scope->graph;
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = 0; i < op->leaf_count; i++) {
        plait_type type = op->parts[i].type;
        /* Only a sum or a product can have left a narrow type's range. */
        leaves[i] = grows(op) || type == PLAIT_BOOL ? pl_convert(graph, results[i], type)
                                                    : pl_typed(results[i].node, type);
    }
    scope->rows.it = pl_with_leaves(&scope->tuples, scope->rows.it, leaves);
    for (int i = 0; i < op->operands.fault_count; i++) {
        const pl_value *fault = &results[op->leaf_count];
        pl_check_rows(scope,
                      pl_compare(graph, PL_EQUAL, fault[0], pl_integer_literal(graph, i + 1)),
                      op->operands.faults[i].detail == PL_NONE ? PL_NONE : fault[1].node,
                      op->operands.faults[i].check);
    }
}

pl_node pl_joint_fold(pl_graph *graph, const pl_part *parts, int count, int mask) {
    int link = PL_NONE;
    for (const pl_part *part = parts + count; part-- > parts;) {
        const pl_node *identity = pl_node_at(graph, part->identity);
        int value =
            mask == PL_NONE ? part->value : pl_select(graph, mask, part->value, part->identity);
        pl_node node = pl_make_node(PL_PART, identity->type, value, part->combined, link);
        node.combine = identity->op;
        node.bits = identity->op == PL_SLOT ? (uint64_t)identity->ref : identity->bits;
        link = pl_add_node(graph, node);
    }
    pl_node joint = pl_make_node(PL_JOINT, PLAIT_I32, link, PL_NONE, PL_NONE);
    joint.part = (uint8_t)count;
    joint.ref = PL_NONE;
    return joint;
}

pl_node pl_flagged_fold(pl_graph *graph, pl_part *parts, int count, int flag) {
    int restarts = operand_node(graph, PL_RIGHT, count, PLAIT_BOOL);
    for (int i = 0; i < count; i++)
        parts[i].combined = pl_select(
            graph, restarts, pl_operand(graph, PL_RIGHT, i, parts[i].type), parts[i].combined);
    parts[count] = (pl_part){
        PLAIT_BOOL, flag,
        pl_binary(graph, PL_OR, operand_node(graph, PL_LEFT, count, PLAIT_BOOL), restarts),
        pl_constant(graph, PLAIT_BOOL, 0)};
    pl_node fold = pl_joint_fold(graph, parts, count + 1, PL_NONE);
    fold.bits = PL_RESTARTS;
    return fold;
}

int pl_scan_part(pl_graph *graph, pl_op op, int joint, const pl_part *parts, int number) {
    pl_node scan =
        pl_make_node(op, pl_node_at(graph, parts[number].identity)->type, PL_NONE, PL_NONE, joint);
    scan.part = (uint8_t)number;
    return pl_add_node(graph, scan);
}
