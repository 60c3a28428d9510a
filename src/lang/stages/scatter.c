/* The stages that send rows to slots: `scatter`, `histogram`, and through them `expand`.
 *
 * Where the order of arrival cannot show, a row is tallied as a part of its own pass. Otherwise
 * the rows are stored, and scattered by a pass of their own. */
#include "lang/stages/cargo.h"

typedef struct target {
    pl_value at; /* in its working type */
    int slots;   /* the slot that counts them */
    int check;
} target;

static target aim(pl_scope *scope, pl_value at, int slots, pl_fault_kind fault, pl_place place) {
    pl_check_position(scope, at, (pl_check){.kind = fault, .place = place, .ref = slots});
    return (target){pl_convert(scope->graph, at, pl_working_type(at.type)), slots,
                    scope->graph->plan->check_count - 1};
}

/* Defers the tally, and returns its buffer. */
static int tally(pl_graph *graph, target to, pl_op combine, int value, int mask) {
    plait_type type = pl_node_at(graph, value)->type;
    pl_node node = pl_make_node(PL_TALLY, type, value, mask, to.at.node);
    node.combine = (uint8_t)combine;
    node.bits = (uint64_t)to.slots;
    node.ref = pl_new_temporary(graph, type, to.slots, to.slots);
    graph->plan->buffers[node.ref].is_tallied = true;
    pl_defer(graph, pl_add_node(graph, node));
    return node.ref;
}

/* Returns the buffer. No position is out of range from stage `checked` on. */
static int scatter_in_order(pl_scope *scope, target to, int checked, pl_op combine, pl_value value,
                            int identity) {
    pl_graph *graph = scope->graph;
    const pl_rows *rows = &scope->rows;
    const pl_node *start = pl_node_at(graph, identity);
    pl_whole whole = {.keys = pl_buffer_of(graph, (pl_column){to.at, rows->length, rows->mask}),
                      .values = pl_buffer_of(graph, (pl_column){value, rows->length, rows->mask}),
                      .keys_out = PL_NONE,
                      .values_out = pl_new_temporary(graph, value.type, to.slots, to.slots),
                      .identity =
                          start->op == PL_SLOT ? start->ref : pl_constant_slot(graph, start->bits),
                      .check = to.check,
                      .combine = combine};
    int length = rows->mask == PL_NONE ? rows->length : graph->plan->buffers[whole.keys].length;
    pl_add_whole_pass(graph, (pl_whole_pass){PL_SCATTERS, whole, length, checked});
    return whole.values_out;
}

static void enter_slots(const pl_stage *stage, target to) {
    pl_replace_rows(stage, to.slots);
    stage->scope->rows.are_slots = true;
}

/* In each slot, the value of the last row to arrive, or else `hole`. */
static pl_value last_of(pl_scope *scope, target to, int checked, pl_value value, int hole) {
    pl_graph *graph = scope->graph;
    int buffer = scatter_in_order(scope, to, checked, PL_SELECT, pl_movable(graph, value), hole);
    return pl_convert(graph, pl_load(graph, buffer), value.type);
}

static void scatter_last(const pl_stage *stage, target to) {
    pl_scope *scope = stage->scope;
    int checked = pl_finish_rows(scope), zero = pl_constant(scope->graph, PLAIT_I32, 0);
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = pl_leaves_of(&scope->tuples, scope->rows.it, leaves); i-- > 0;)
        leaves[i] = last_of(scope, to, checked, leaves[i], zero);
    enter_slots(stage, to);
    scope->rows.it = pl_with_leaves(&scope->tuples, scope->rows.it, leaves);
}

static bool can_tally(const pl_operator *op, int part) {
    return op->combine != PL_MUL && !pl_is_float(op->parts[part].type);
}

/* Flipping the bits that are set in the identity makes it 0. That turns `and` into `or`, and `min`
 * and `max` into the unsigned `max`. Flipping them again undoes it. */
static int flip(pl_graph *graph, int value, int identity, plait_type type) {
    uint64_t bits = pl_node_at(graph, identity)->bits;
    value = pl_cast(graph, value, type);
    return bits ? pl_binary(graph, PL_XOR, value, pl_constant(graph, type, bits)) : value;
}

static int tally_part(pl_scope *scope, target to, pl_op combine, const pl_part *part) {
    plait_type type = pl_working_type(part->type);
    if (combine == PL_MIN || combine == PL_MAX) {
        combine = PL_MAX;
        type = pl_types[type].size == 4 ? PLAIT_U32 : PLAIT_U64;
    }
    return tally(scope->graph, to, combine == PL_AND ? PL_OR : combine,
                 flip(scope->graph, part->value, part->identity, type), scope->rows.mask);
}

static void scatter_built_in(const pl_stage *stage, target to, pl_operator *op) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    pl_give_values(scope, op);
    int buffers[PL_MAX_LEAVES];
    for (int i = 0; i < op->part_count; i++)
        buffers[i] = can_tally(op, i) ? tally_part(scope, to, op->combine, &op->parts[i]) : PL_NONE;
    int checked = pl_finish_rows(scope);
    pl_value results[PL_MAX_LEAVES];
    for (int i = 0; i < op->part_count; i++) {
        const pl_part *part = &op->parts[i];
        results[i] = pl_typed(part->value, pl_working_type(part->type));
        if (buffers[i] == PL_NONE)
            results[i] = pl_load(graph, scatter_in_order(scope, to, checked, op->combine,
                                                         results[i], part->identity));
        else
            results[i].node =
                flip(graph, pl_load(graph, buffers[i]).node, part->identity, results[i].type);
    }
    enter_slots(stage, to);
    pl_take_results(scope, op, results);
}

static void scatter_own(const pl_stage *stage, target to, pl_operator *op) {
    pl_scope *scope = stage->scope;
    int checked = pl_finish_rows(scope);
    pl_cargo unsorted = {0}, sorted = {0};
    pl_pack(scope, &unsorted, &scope->rows.it);
    pl_pack(scope, &unsorted, &to.at);
    pl_sort_rows(stage, to.at, &unsorted);
    pl_pack(scope, &sorted, &to.at);
    pl_value results[PL_MAX_PARTS];
    pl_reduce_runs(stage, op, to.at, &sorted, results);
    for (int i = 0; i < op->part_count; i++)
        results[i] = last_of(scope, to, checked, results[i], op->parts[i].identity);
    enter_slots(stage, to);
    pl_take_results(scope, op, results);
}

void pl_lower_scatter(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    const pl_tree *position = stage->arguments[0];
    pl_value at = pl_settle(scope->graph, pl_lower(scope, position));
    int slots = pl_lower_count(scope, stage->arguments[1]);
    if (!pl_expect_integer(scope, position, at))
        return;
    pl_need_rows(stage);
    target to = aim(scope, at, slots, PL_NO_SUCH_SLOT, position->whole);
    pl_operator op;
    if (!stage->arguments[2])
        scatter_last(stage, to);
    else if (pl_read_operator(stage, 2, &op))
        (op.is_built_in ? scatter_built_in : scatter_own)(stage, to, &op);
}

void pl_lower_histogram(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    int bins = pl_lower_count(scope, stage->arguments[0]);
    const pl_rows *rows = pl_need_rows(stage);
    pl_value it = pl_expect_plain(scope, stage->call->whole, rows->it);
    if (pl_is_float(it.type)) {
        pl_reject(&graph->source, stage->call->whole,
                  "a histogram counts integers, but the values are %s; first find each one's bin, "
                  "as in map(i32((it - low) / width))",
                  pl_types[it.type].name);
        return;
    }
    target to = aim(scope, it, bins, PL_NO_SUCH_BIN, stage->call->whole);
    int buffer = tally(graph, to, PL_ADD, pl_constant(graph, PLAIT_I64, 1), rows->mask);
    enter_slots(stage, to);
    scope->rows.it = pl_load(graph, buffer);
}

/* Returns the counts as i64. */
static int check_counts(pl_scope *scope, pl_value counts, pl_place place) {
    pl_graph *graph = scope->graph;
    int wide = pl_convert(graph, counts, PLAIT_I64).node, zero = pl_constant(graph, PLAIT_I64, 0);
    if (pl_types[counts.type].is_signed || counts.type == PLAIT_U64)
        pl_check_rows(scope, pl_binary(graph, PL_LESS, wide, zero), wide,
                      (pl_check){.kind = PL_NEGATIVE_COUNT,
                                 .place = place,
                                 .detail_is_unsigned = counts.type == PLAIT_U64});
    if (pl_types[counts.type].size == 8) {
        int so_far = pl_scan(graph, PL_SCAN, PL_ADD, PLAIT_I64, wide, scope->rows.mask);
        pl_check_rows(scope, pl_binary(graph, PL_LESS, so_far, zero), PL_NONE,
                      (pl_check){.kind = PL_TOO_MANY_ROWS, .place = place});
    }
    return wide;
}

/* Each row leaves its number where its copies start, and a running maximum fills in the rest. */
void pl_lower_expand(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    const pl_tree *tree = stage->arguments[0];
    pl_value given = pl_settle(graph, pl_lower(scope, tree));
    if (!pl_expect_integer(scope, tree, given))
        return;
    pl_rows *rows = pl_need_rows(stage);
    pl_cargo cargo = {0};
    pl_pack(scope, &cargo, &rows->it);
    pl_pack_names(stage, &cargo);

    int counts = check_counts(scope, given, tree->whole), length = rows->length;
    /* Not shared with an earlier pass, which would have the rows made before they are checked. */
    pl_node total = pl_fold_node(PL_REDUCE, PL_ADD, PLAIT_I64, counts, rows->mask);
    total.ref = pl_new_slot(graph);
    pl_defer(graph, pl_add_node(graph, total));
    pl_finish_rows(scope);
    target to = {
        pl_typed(pl_scan(graph, PL_EXSCAN, PL_ADD, PLAIT_I64, counts, rows->mask), PLAIT_I64),
        total.ref, PL_NONE};
    int starts = tally(graph, to, PL_OR, pl_row_number(graph).node,
                       pl_both(graph, rows->mask, pl_truth(graph, given)));
    pl_move_rows(stage, to.slots);

    int source = pl_scan(graph, PL_SCAN, PL_MAX, PLAIT_I64, pl_load(graph, starts).node, PL_NONE);
    for (int i = 0; i < cargo.count; i++)
        cargo.columns[i] = pl_fetch(graph, cargo.columns[i], length, source);
    pl_unpack(scope, &cargo);
}
