/* Runs of equal keys. A row starts one if its key differs from that of the live row before. */
#include "lang/stages/operator.h"

enum { UNUSED = -1, WANTED = -2 };

/* Marks what the keys are made from. False unless that can be computed for any row on its own. */
static bool mark_sources(pl_graph *graph, const pl_value *keys, int count) {
    for (int node = 0; node < graph->vertex_count; node++)
        graph->copies[node] = UNUSED;
    for (int i = 0; i < count; i++)
        graph->copies[keys[i].node] = WANTED;
    for (int number = graph->vertex_count; number-- > 0;) {
        const pl_node *node = pl_node_at(graph, number);
        if (graph->copies[number] != WANTED || node->uniform)
            continue;
        if (node->op > PL_SEARCH || node->op == PL_FIRST || node->op == PL_EARLIER)
            return false;
        for (int i = 0; i < PL_OPERANDS; i++) {
            if (node->operands[i] != PL_NONE)
                graph->copies[node->operands[i]] = WANTED;
        }
    }
    return true;
}

static int copy_for_earlier_row(pl_graph *graph, int number) {
    pl_node node = *pl_node_at(graph, number);
    if (node.uniform)
        return number;
    if (node.op == PL_INDEX)
        return pl_binary(graph, PL_SUB, number, pl_constant(graph, PLAIT_I64, 1));
    for (int i = 0; i < PL_OPERANDS; i++) {
        if (node.operands[i] != PL_NONE)
            node.operands[i] = graph->copies[node.operands[i]];
    }
    if (node.op == PL_LOAD) {
        node.op = PL_EARLIER;
        node.operands[0] = number;
    }
    return pl_add_node(graph, node);
}

/* These two find the keys of the row before, and return the condition that there is none. */
static int compute_again(pl_graph *graph, const pl_value *keys, int count, pl_value *earlier) {
    for (int node = 0, end = graph->vertex_count; node < end; node++) {
        if (graph->copies[node] == WANTED)
            graph->copies[node] = copy_for_earlier_row(graph, node);
    }
    for (int i = 0; i < count; i++)
        earlier[i] = pl_typed(graph->copies[keys[i].node], keys[i].type);
    return pl_add_node(graph, pl_make_node(PL_FIRST, PLAIT_BOOL, PL_NONE, PL_NONE, PL_NONE));
}

static int carry_forward(pl_graph *graph, const pl_value *keys, int count, int mask,
                         pl_value *earlier) {
    pl_part parts[PL_MAX_LEAVES + 1];
    for (int i = 0; i < count; i++)
        parts[i] = (pl_part){keys[i].type, pl_storable(graph, keys[i]),
                             pl_operand(graph, PL_LEFT, i, keys[i].type),
                             pl_constant(graph, pl_working_type(keys[i].type), 0)};
    pl_node fold = pl_flagged_fold(graph, parts, count,
                                   mask == PL_NONE ? pl_constant(graph, PLAIT_BOOL, 1) : mask);
    fold.bits |= PL_REGROUPS | PL_FORWARDS;
    int joint = pl_add_node(graph, fold);
    for (int i = 0; i < count; i++)
        earlier[i] =
            pl_from_stored(graph, pl_scan_part(graph, PL_EXSCAN, joint, parts, i), keys[i].type);
    return pl_not(graph, pl_scan_part(graph, PL_EXSCAN, joint, parts, count));
}

static int keys_differ(pl_graph *graph, pl_value a, pl_value b) {
    int differ = pl_binary(graph, a.type == PLAIT_BOOL ? PL_XOR : PL_UNEQUAL, a.node, b.node);
    if (!pl_is_float(a.type))
        return differ;
    int has_number = pl_binary(graph, PL_OR, pl_binary(graph, PL_EQUAL, a.node, a.node),
                               pl_binary(graph, PL_EQUAL, b.node, b.node));
    return pl_both(graph, differ, has_number);
}

int pl_run_starts(pl_scope *scope, pl_value key) {
    pl_graph *graph = scope->graph;
    pl_value keys[PL_MAX_LEAVES], earlier[PL_MAX_LEAVES];
    int count = pl_leaves_of(&scope->tuples, key, keys), mask = scope->rows.mask;
    /* Computing a key twice is much cheaper than a scan. */
    int starts = mask == PL_NONE && mark_sources(graph, keys, count)
                     ? compute_again(graph, keys, count, earlier)
                     : carry_forward(graph, keys, count, mask, earlier);
    for (int i = 0; i < count; i++)
        starts = pl_binary(graph, PL_OR, starts, keys_differ(graph, keys[i], earlier[i]));
    return pl_both(graph, mask, starts);
}

void pl_lower_unique(const pl_stage *stage) {
    pl_value key = pl_lower_key(stage);
    pl_rows *rows = pl_need_rows(stage);
    rows->mask = pl_run_starts(stage->scope, key);
}
