#include "lang/storage.h"

static int count_node(pl_graph *graph, int length, int mask) {
    return pl_total(graph, pl_fold_node(PL_COUNT, PL_ADD, PLAIT_I64, PL_NONE, mask), length);
}

int pl_count_rows(pl_graph *graph, int length, int mask) {
    return mask == PL_NONE ? length : pl_node_at(graph, count_node(graph, length, mask))->ref;
}

void pl_store(pl_graph *graph, pl_column column, int buffer, int skipped) {
    int count = column.mask == PL_NONE ? PL_NONE : count_node(graph, column.length, column.mask);
    pl_node store = pl_make_node(PL_STORE, pl_working_type(column.value.type),
                                 pl_storable(graph, column.value), column.mask, count);
    store.ref = buffer;
    store.bits = (uint64_t)skipped;
    pl_defer(graph, pl_add_node(graph, store));
    graph->plan->buffers[buffer].room = column.length;
    graph->plan->buffers[buffer].length =
        count == PL_NONE ? column.length : pl_node_at(graph, count)->ref;
}

int pl_loaded_from(const pl_graph *graph, pl_column column) {
    const pl_node *node = pl_node_at(graph, column.value.node);
    /* A bool is loaded as an integer, and compared with 0. */
    if (node->op == PL_UNEQUAL) {
        const pl_node *other = pl_node_at(graph, node->operands[1]);
        if (other->op == PL_CONSTANT && other->bits == 0)
            node = pl_node_at(graph, node->operands[0]);
    }
    bool is_plain =
        column.mask == PL_NONE && node->op == PL_LOAD && node->stored == column.value.type;
    return is_plain ? node->ref : PL_NONE;
}

int pl_copy_of(pl_graph *graph, pl_column column) {
    int first = graph->pending_count;
    int buffer = pl_new_temporary(graph, column.value.type, column.length, column.length);
    pl_store(graph, column, buffer, 0);
    pl_commit(graph, first, column.length, false);
    return buffer;
}

int pl_buffer_of(pl_graph *graph, pl_column column) {
    int buffer = pl_loaded_from(graph, column);
    if (buffer != PL_NONE)
        return buffer;
    int value = pl_storable(graph, column.value);
    for (const pl_root *root = graph->roots; root < graph->roots + graph->root_count; root++) {
        const pl_node *node = pl_node_at(graph, root->node);
        if (node->op == PL_STORE && node->operands[PL_VALUE] == value &&
            node->operands[PL_MASK] == column.mask && node->stored == column.value.type &&
            node->bits == 0 && !graph->is_rewritten[node->ref] &&
            pl_same_rows(graph, root->length, column.length, root->stage))
            return node->ref;
    }
    return pl_copy_of(graph, column);
}

void pl_store_output(pl_graph *graph, pl_column column, int output) {
    int holder = pl_loaded_from(graph, column);
    if (holder >= graph->plan->binding_count && graph->homes[holder] == holder) {
        graph->homes[holder] = output;
        graph->plan->buffers[output] = graph->plan->buffers[holder];
    } else {
        pl_store(graph, column, output, 0);
    }
}
