/* Scans and reductions, with keys and without. */
#include "lang/stages/cargo.h"

void pl_lower_count_stage(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    const pl_rows *rows = pl_need_rows(stage);
    int slot = pl_count_rows(scope->graph, rows->length, rows->mask);
    pl_end_rows(scope);
    scope->rows.it = pl_read(scope->graph, PL_SLOT, slot, PL_NONE, PLAIT_I64);
}

/* Defers the fold, and returns the slot of its first total. */
static int total_slot(pl_scope *scope, pl_node fold) {
    return pl_node_at(scope->graph, pl_total(scope->graph, fold, scope->rows.length))->ref;
}

static void reduce_all(pl_scope *scope, const pl_operator *op) {
    pl_graph *graph = scope->graph;
    int slots[PL_MAX_PARTS];
    for (int i = 0; i < op->part_count; i++) {
        if (op->is_built_in)
            slots[i] = total_slot(scope, pl_fold_node(PL_REDUCE, op->combine, op->parts[i].type,
                                                      op->parts[i].value, scope->rows.mask));
        else if (i == 0)
            slots[i] = total_slot(
                scope, pl_joint_fold(graph, op->parts, op->part_count, scope->rows.mask));
        else
            slots[i] = slots[0] + i;
    }
    pl_end_rows(scope);
    if (graph->source.status != PLAIT_OK)
        return;
    pl_value results[PL_MAX_PARTS];
    for (int i = 0; i < op->part_count; i++)
        results[i] = pl_read(graph, PL_SLOT, slots[i], PL_NONE, pl_working_type(op->parts[i].type));
    pl_take_results(scope, op, results);
    pl_end_rows(scope);
}

static pl_node keyed_fold(pl_scope *scope, const pl_operator *op, int starts) {
    pl_part parts[PL_MAX_PARTS];
    bool regroups = op->is_built_in;
    for (int i = 0; i < op->part_count; i++) {
        parts[i] = op->parts[i];
        regroups &= !pl_is_float(parts[i].type) || op->combine >= PL_MIN;
        if (scope->rows.mask != PL_NONE)
            parts[i].value =
                pl_select(scope->graph, scope->rows.mask, parts[i].value, parts[i].identity);
    }
    pl_node fold = pl_flagged_fold(scope->graph, parts, op->part_count, starts);
    fold.bits |= regroups ? PL_REGROUPS : 0;
    return fold;
}

/* `starts` is PL_NONE if there is no key. */
static void scan(pl_scope *scope, pl_op kind, const pl_operator *op, int starts) {
    pl_graph *graph = scope->graph;
    int joint = PL_NONE;
    if (starts != PL_NONE)
        joint = pl_add_node(graph, keyed_fold(scope, op, starts));
    else if (!op->is_built_in)
        joint =
            pl_add_node(graph, pl_joint_fold(graph, op->parts, op->part_count, scope->rows.mask));
    pl_value results[PL_MAX_PARTS];
    for (int i = 0; i < op->part_count; i++) {
        int node = joint == PL_NONE ? pl_scan(graph, kind, op->combine, op->parts[i].type,
                                              op->parts[i].value, scope->rows.mask)
                                    : pl_scan_part(graph, kind, joint, op->parts, i);
        if (kind == PL_EXSCAN && starts != PL_NONE)
            node = pl_select(graph, starts, op->parts[i].identity, node);
        results[i] = pl_typed(node, pl_working_type(op->parts[i].type));
    }
    pl_take_results(scope, op, results);
}

static int store_at_starts(pl_scope *scope, pl_value value, plait_type type, int starts,
                           int skipped) {
    int length = scope->rows.length, buffer = pl_new_temporary(scope->graph, type, length, length);
    pl_store(scope->graph, (pl_column){value, length, starts}, buffer, skipped);
    return buffer;
}

/* A run is known to be over only where the next one starts, so that row stores its total. The
 * first start has none to store, and the last run's is the total of the whole fold. */
void pl_reduce_runs(const pl_stage *stage, pl_operator *op, pl_value key, pl_cargo *cargo,
                    pl_value *results) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    pl_give_values(scope, op);
    int starts = pl_run_starts(scope, key), totals[PL_MAX_PARTS], firsts[PL_MAX_COLUMNS];
    int joint = pl_total(graph, keyed_fold(scope, op, starts), scope->rows.length);
    for (int i = 0; i < op->part_count; i++) {
        plait_type type = op->parts[i].type;
        int total = pl_scan_part(graph, PL_EXSCAN, joint, op->parts, i);
        totals[i] = store_at_starts(scope, pl_typed(total, pl_working_type(type)), type, starts, 1);
        graph->plan->buffers[totals[i]].last = pl_node_at(graph, joint)->ref + i;
    }
    for (int i = 0; i < cargo->count; i++) {
        pl_value column = cargo->columns[i];
        firsts[i] = pl_stays(graph, column)
                        ? PL_NONE
                        : store_at_starts(scope, column, column.type, starts, 0);
    }
    pl_move_rows(stage, pl_count_rows(graph, scope->rows.length, starts));

    for (int i = 0; i < cargo->count; i++) {
        if (firsts[i] != PL_NONE)
            cargo->columns[i] = pl_load(graph, firsts[i]);
    }
    pl_unpack(scope, cargo);
    for (int i = 0; i < op->part_count; i++)
        results[i] = pl_load(graph, totals[i]);
}

void pl_lower_fold(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    pl_value key = pl_lower_key(stage);
    pl_rows *rows = pl_need_rows(stage);
    pl_operator op;
    if (!pl_read_operator(stage, 0, &op))
        return;
    if (stage->op == PL_REDUCE && stage->by) {
        pl_cargo cargo = {0};
        pl_pack_names(stage, &cargo);
        pl_value results[PL_MAX_PARTS];
        pl_reduce_runs(stage, &op, key, &cargo, results);
        pl_take_results(scope, &op, results);
        return;
    }
    pl_give_values(scope, &op);
    if (stage->op != PL_REDUCE) {
        scan(scope, stage->op, &op, stage->by ? pl_run_starts(scope, key) : PL_NONE);
    } else if (op.is_built_in && op.combine == PL_ADD && rows->it.type == PLAIT_BOOL) {
        rows->mask = pl_both(scope->graph, rows->mask, rows->it.node);
        pl_lower_count_stage(stage);
    } else {
        reduce_all(scope, &op);
    }
}

/* Whether one side's value is more extreme than the other's. */
static int wins(pl_graph *graph, int side, pl_op extreme, plait_type type) {
    int other = pl_operand(graph, !side, 0, type), own = pl_operand(graph, side, 0, type);
    int low = extreme == PL_MIN ? own : other, high = extreme == PL_MIN ? other : own;
    if (!pl_is_float(type))
        return pl_binary(graph, PL_LESS, low, high);
    return pl_both(graph, pl_binary(graph, PL_EQUAL, other, other),
                   pl_not(graph, pl_binary(graph, PL_AT_MOST, high, low)));
}

void pl_lower_position_of(const pl_stage *stage) {
    pl_scope *scope = stage->scope;
    pl_graph *graph = scope->graph;
    const pl_rows *rows = pl_need_rows(stage);
    pl_value it = pl_expect_plain(scope, stage->call->whole, rows->it);
    int nowhere = pl_constant(graph, PLAIT_U64, UINT64_MAX);
    pl_part parts[] = {
        {it.type, pl_storable(graph, it),
         .identity = pl_constant(graph, pl_working_type(it.type), pl_identity(stage->op, it.type))},
        {PLAIT_U64, PL_NONE, .identity = nowhere}};
    pl_value index = pl_use_index(scope, stage->call->whole);
    int length = rows->length;
    /* Unsigned, nowhere comes after every row. */
    int is_earlier = pl_binary(graph, PL_LESS, pl_operand(graph, PL_RIGHT, 1, PLAIT_U64),
                               pl_operand(graph, PL_LEFT, 1, PLAIT_U64));
    int takes_right =
        pl_select(graph, is_earlier, pl_not(graph, wins(graph, PL_LEFT, stage->op, it.type)),
                  wins(graph, PL_RIGHT, stage->op, it.type));
    for (int i = 0; i < 2; i++)
        parts[i].combined =
            pl_select(graph, takes_right, pl_operand(graph, PL_RIGHT, i, parts[i].type),
                      pl_operand(graph, PL_LEFT, i, parts[i].type));
    pl_node fold = pl_joint_fold(graph, parts, 2, PL_NONE);
    fold.operands[PL_MASK] = rows->mask;
    fold.combine = (uint8_t)stage->op;
    fold.bits = PL_REGROUPS | PL_COMMUTES;
    int slot = total_slot(scope, fold);
    pl_end_rows(scope);
    if (graph->source.status != PLAIT_OK)
        return;
    int row = pl_read(graph, PL_SLOT, slot + 1, PL_NONE, PLAIT_I64).node;
    pl_check_rows(scope, pl_binary(graph, PL_EQUAL, row, pl_cast(graph, nowhere, PLAIT_I64)),
                  PL_NONE, (pl_check){.kind = PL_NO_ROWS, .place = stage->call->token.place});
    /* Computed along with the check, so that nothing can take `nowhere` for a count first. */
    row = pl_binary(graph, PL_MAX, row, pl_constant(graph, PLAIT_I64, 0));
    scope->rows.it = pl_finish_scalars(scope, pl_fetch(graph, index, length, row));
}
