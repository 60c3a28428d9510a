#include "lang/scope.h"

#include "core/util.h"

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
                            .elementwise_of = PL_NONE,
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

void pl_finish_rows(pl_scope *scope) {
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
    if (rows->first_pending < graph->pending_count)
        pl_commit(graph, rows->first_pending,
                  on_scalars ? pl_constant_slot(graph, 1) : rows->length, on_scalars);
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

static int count_node(pl_scope *scope, int length, int mask) {
    return pl_total(scope->graph, pl_fold_node(PL_COUNT, PL_ADD, PLAIT_I64, PL_NONE, mask), length);
}

int pl_count_rows(pl_scope *scope, int length, int mask) {
    return mask == PL_NONE ? length
                           : pl_node_at(scope->graph, count_node(scope, length, mask))->ref;
}

int pl_symbol_length(pl_scope *scope, const pl_symbol *symbol) {
    int first = scope->graph->pending_count;
    int slot = pl_count_rows(scope, symbol->length, symbol->mask);
    pl_commit(scope->graph, first, symbol->length, false);
    return slot;
}

void pl_store_symbol(pl_scope *scope, pl_symbol *symbol, int buffer) {
    pl_graph *graph = scope->graph;
    int count = symbol->mask == PL_NONE ? PL_NONE : count_node(scope, symbol->length, symbol->mask);
    pl_node store = pl_make_node(PL_STORE, pl_working_type(symbol->value.type),
                                 pl_storable(graph, symbol->value), symbol->mask, count);
    store.ref = symbol->buffer = buffer;
    pl_defer(graph, pl_add_node(graph, store));
    graph->plan->buffers[buffer].length =
        count == PL_NONE ? symbol->length : pl_node_at(graph, count)->ref;
}

int pl_symbol_buffer(pl_scope *scope, pl_symbol *symbol) {
    if (symbol->buffer == PL_NONE) {
        int first = scope->graph->pending_count;
        pl_store_symbol(scope, symbol, pl_new_temporary(scope->graph, symbol->value.type));
        pl_commit(scope->graph, first, symbol->length, false);
    }
    return symbol->buffer;
}

pl_value pl_use_symbol(pl_scope *scope, pl_symbol *symbol, pl_place place) {
    symbol->is_read = true;
    if (symbol->length == PL_NONE)
        return symbol->value;
    if (scope->rows.elementwise_of == PL_NONE)
        scope->rows.elementwise_of = symbol->elementwise_of;
    if (symbol->mask == PL_NONE || !scope->reads_stored) {
        pl_join_rows(scope, symbol->length, symbol->mask, place);
        return symbol->value;
    }
    int buffer = pl_symbol_buffer(scope, symbol);
    pl_join_rows(scope, scope->graph->plan->buffers[buffer].length, PL_NONE, place);
    return pl_read(scope->graph, PL_LOAD, buffer, PL_NONE, symbol->value.type);
}

void pl_check_rows(pl_scope *scope, int condition, int detail, pl_check check) {
    pl_graph *graph = scope->graph;
    int live = pl_both(graph, scope->rows.mask, scope->rows.branch);
    pl_node node =
        pl_make_node(PL_CHECK, PLAIT_I64, detail, pl_both(graph, live, condition), PL_NONE);
    node.ref = pl_add_check(graph, check);
    pl_defer(graph, pl_add_node(graph, node));
}
