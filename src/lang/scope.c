#include "lang/scope.h"

#include "core/util.h"
#include "lang/storage.h"

bool pl_is_reserved(pl_word name) {
    static const char *const reserved[] = {"it", "index", "left", "right"};
    for (size_t i = 0; i < PL_LENGTH(reserved); i++) {
        if (pl_same_word(name, pl_word_of(reserved[i])))
            return true;
    }
    return false;
}

pl_symbol *pl_find_symbol(pl_scope *scope, pl_word name) {
    for (int i = scope->symbol_count - 1; i >= 0; i--) {
        if (pl_same_word(scope->symbols[i].name, name))
            return &scope->symbols[i];
    }
    return NULL;
}

void pl_offer_symbols(const pl_scope *scope, pl_hint *hint) {
    for (int i = 0; i < scope->symbol_count; i++)
        pl_hint_offer(hint, scope->symbols[i].name);
}

void pl_start_rows(pl_scope *scope) {
    scope->rows = (pl_rows){.length = PL_NONE,
                            .inherited_mask = PL_NONE,
                            .mask = PL_NONE,
                            .branch = PL_NONE,
                            .first_pending = scope->graph->pending_count,
                            .is_elementwise = true,
                            .has_it = scope->rows.has_it,
                            .it = scope->rows.it};
}

void pl_join_rows(pl_scope *scope, int length, int mask, pl_place place) {
    pl_rows *rows = &scope->rows;
    if (rows->length == PL_NONE) {
        rows->length = length;
        rows->named_at = place;
        rows->inherited_mask = rows->mask = mask;
    } else if (mask != rows->inherited_mask ||
               (mask != PL_NONE && !pl_same_rows(scope->graph, rows->length, length, 0))) {
        scope->must_retry = true;
    } else if (length != rows->length) {
        pl_require(scope->graph, (pl_requirement){.need = PL_NEED_EQUAL,
                                                  .slots = {rows->length, length},
                                                  .places = {rows->named_at, place}});
        /* The rows must wait for the length that is known last, or they would run unchecked. */
        if (scope->graph->slot_stage[length] > scope->graph->slot_stage[rows->length]) {
            rows->length = length;
            rows->named_at = place;
        }
    }
}

int pl_finish_rows(pl_scope *scope) {
    pl_graph *graph = scope->graph;
    const pl_rows *rows = &scope->rows;
    bool on_scalars = rows->length == PL_NONE;
    for (int i = rows->first_pending; i < graph->pending_count; i++) {
        const pl_node *root = pl_node_at(graph, graph->pending[i]);
        if (root->op == PL_CHECK)
            graph->plan->checks[root->ref].on_scalars = on_scalars;
        scope->must_retry |= root->op == PL_CHECK && rows->inherited_mask != PL_NONE;
    }
    scope->must_retry |= rows->numbers_matter && rows->inherited_mask != PL_NONE;
    if (rows->first_pending == graph->pending_count)
        return 0;
    return pl_commit(graph, rows->first_pending,
                     on_scalars ? pl_constant_slot(graph, 1) : rows->length, on_scalars);
}

bool pl_is_scalar(const pl_scope *scope, pl_value value) {
    const pl_graph *graph = scope->graph;
    bool is_scalar = scope->rows.length == PL_NONE && pl_node_at(graph, value.node)->uniform;
    for (int i = scope->rows.first_pending; is_scalar && i < graph->pending_count; i++) {
        const pl_node *root = pl_node_at(graph, graph->pending[i]);
        is_scalar = root->op != PL_CHECK || pl_node_at(graph, root->operands[PL_MASK])->uniform;
    }
    return is_scalar;
}

int pl_finish_scalar(pl_scope *scope, pl_value value) {
    pl_graph *graph = scope->graph;
    if (scope->rows.numbers_matter)
        pl_reject(&graph->source, graph->place,
                  "'index' needs rows, but no array is named here; use range(n)");
    int stored = pl_storable(graph, value);
    const pl_node *node = pl_node_at(graph, stored);
    int slot = node->ref;
    if (node->op == PL_CONSTANT) {
        slot = pl_constant_slot(graph, node->bits);
    } else if (node->op != PL_SLOT) {
        /* The largest value of one row is that row's, bit for bit. */
        pl_node fold = pl_fold_node(PL_REDUCE, PL_MAX, node->type, stored, PL_NONE);
        slot = pl_node_at(graph, pl_total(graph, fold, pl_constant_slot(graph, 1)))->ref;
    }
    pl_finish_rows(scope);
    return slot;
}

pl_value pl_finish_scalars(pl_scope *scope, pl_value value) {
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = pl_leaves_of(&scope->tuples, value, leaves); i-- > 0;)
        leaves[i] = pl_read(scope->graph, PL_SLOT, pl_finish_scalar(scope, leaves[i]), PL_NONE,
                            leaves[i].type);
    return pl_with_leaves(&scope->tuples, value, leaves);
}

static void reject_in_operator(pl_scope *scope, pl_place place) {
    if (scope->operands)
        pl_reject(&scope->graph->source, place,
                  "an operator combines many rows, so it cannot use '%.*s'; make that a part of a "
                  "tuple, and use it through 'left' and 'right'",
                  PL_TEXT(pl_word_at(scope->graph->source.text, place)));
}

static pl_value read_stored(pl_scope *scope, const pl_symbol *symbol, pl_place place) {
    pl_graph *graph = scope->graph;
    pl_value leaves[PL_MAX_LEAVES];
    for (int i = pl_leaves_of(&scope->tuples, symbol->value, leaves); i-- > 0;) {
        int buffer = pl_buffer_of(graph, (pl_column){leaves[i], symbol->length, symbol->mask});
        pl_join_rows(scope, graph->plan->buffers[buffer].length, PL_NONE, place);
        leaves[i] = pl_load(graph, buffer);
    }
    return pl_with_leaves(&scope->tuples, symbol->value, leaves);
}

pl_value pl_use_symbol(pl_scope *scope, pl_symbol *symbol, pl_place place) {
    symbol->is_read = true;
    if (symbol->length == PL_NONE)
        return symbol->value;
    reject_in_operator(scope, place);
    if (scope->rows.are_slots)
        pl_reject(&scope->graph->source, place,
                  "after scatter or histogram the rows are slots, in which '%.*s' has no value; if "
                  "it has an element for each slot, write %.*s[index]",
                  PL_TEXT(symbol->name), PL_TEXT(symbol->name));
    if (scope->rows.have_moved)
        return symbol->moved;
    scope->rows.elementwise_of |= symbol->elementwise_of;
    if (symbol->mask != PL_NONE && scope->reads_stored)
        return read_stored(scope, symbol, place);
    pl_join_rows(scope, symbol->length, symbol->mask, place);
    return symbol->value;
}

pl_value pl_use_index(pl_scope *scope, pl_place place) {
    reject_in_operator(scope, place);
    scope->rows.numbers_matter = true;
    return scope->rows.have_moved ? scope->rows.moved_index : pl_row_number(scope->graph);
}

static void check_in_operator(pl_scope *scope, int condition, int detail, pl_check check) {
    pl_operands *operands = scope->operands;
    if (operands->fault_count == PL_MAX_OPERATOR_FAULTS) {
        pl_reject(&scope->graph->source, check.place,
                  "an operator may have at most %d integer divisions and uses of []",
                  PL_MAX_OPERATOR_FAULTS);
        return;
    }
    operands->faults[operands->fault_count].condition = condition;
    operands->faults[operands->fault_count].detail = detail;
    operands->faults[operands->fault_count++].check = check;
}

void pl_check_rows(pl_scope *scope, int condition, int detail, pl_check check) {
    pl_graph *graph = scope->graph;
    condition = pl_both(graph, scope->rows.branch, condition);
    if (scope->operands && pl_node_at(graph, condition)->in_operator) {
        check_in_operator(scope, condition, detail, check);
        return;
    }
    pl_node node = pl_make_node(PL_CHECK, PLAIT_I64, detail,
                                pl_both(graph, scope->rows.mask, condition), PL_NONE);
    node.ref = pl_add_check(graph, check);
    pl_defer(graph, pl_add_node(graph, node));
}

/* As an unsigned integer a negative position is past every end, and 32 bits compare faster. */
void pl_check_position(pl_scope *scope, pl_value position, pl_check check) {
    pl_graph *graph = scope->graph;
    pl_value at = pl_convert(graph, position, pl_working_type(position.type));
    int end = pl_read(graph, PL_SLOT, check.ref, PL_NONE, PLAIT_U64).node;
    if (at.type == PLAIT_I32) {
        int most = pl_constant(graph, PLAIT_U64, (uint64_t)INT32_MAX + 1);
        end = pl_cast(graph, pl_binary(graph, PL_MIN, end, most), PLAIT_U32);
    }
    int bits = pl_cast(graph, at.node, pl_node_at(graph, end)->type);
    check.detail_is_unsigned = at.type == PLAIT_U64;
    pl_check_rows(scope, pl_binary(graph, PL_AT_MOST, end, bits), at.node, check);
}
