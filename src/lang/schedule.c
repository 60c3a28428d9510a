/* Cuts the graph into passes: one for all the roots of a stage that share rows. What several
 * passes need, each computes again, so that it takes no memory. */
#include "core/error.h"
#include "core/util.h"
#include "lang/graph.h"

#include <stdlib.h>

typedef struct scheduler {
    pl_graph *graph;
    int *order;     /* the pass's nodes, by their number in the graph */
    int *positions; /* the reverse */
    bool *needed, *taken;
} scheduler;

/* A loop's body sorts as one piece, where the loop closes. */
static int anchor_of(const pl_graph *graph, int node) {
    int loop = graph->vertices[node].loop;
    return loop == PL_NONE ? node : graph->vertices[loop].closer;
}

static int64_t rank_of(const pl_graph *graph, int node) {
    int anchor = anchor_of(graph, node);
    const pl_node *anchored = pl_node_at(graph, anchor);
    int64_t round = anchored->uniform ? 0 : 1 + anchored->phase;
    return (round * PL_MAX_NODES + anchor) * PL_MAX_NODES + node;
}

static int compare_ranks(const void *a, const void *b, void *graph) {
    int64_t left = rank_of(graph, *(const int *)a), right = rank_of(graph, *(const int *)b);
    return (left > right) - (left < right);
}

static int collect_needed(scheduler *s) {
    int count = 0;
    for (int node = s->graph->vertex_count - 1; node >= 0; node--) {
        if (!s->needed[node])
            continue;
        s->needed[node] = false;
        s->order[count++] = node;
        for (int i = 0; i < PL_OPERANDS; i++) {
            int operand = pl_node_at(s->graph, node)->operands[i];
            if (operand != PL_NONE)
                s->needed[operand] = true;
        }
    }
    qsort_r(s->order, (size_t)count, sizeof *s->order, compare_ranks, s->graph);
    return count;
}

static void record_use(pl_plan *plan, pl_pass *pass, const pl_node *node) {
    int number = (int)(pass - plan->passes);
    pass->phase_count = PL_MAX_OF(pass->phase_count, node->phase + 1);
    pass->uses_buffers |= pl_uses_buffer(node);
    if (node->op == PL_STORE)
        plan->buffers[node->ref].stored_in = number;
    if (node->op == PL_LOAD || node->op == PL_GATHER) {
        pass->reads[node->ref] = true;
        plan->buffers[node->ref].last_read_in = number;
    }
    if (node->op == PL_GATHER)
        plan->buffers[node->ref].last_gathered_in = number;
    if (pl_has_total(node) && plan->slots[node->ref].ready == 0)
        plan->slots[node->ref].ready = number + 1;
}

static bool runs_with(const pl_graph *graph, const pl_root *first, const pl_root *root) {
    return root->stage == first->stage && root->scalar_group == first->scalar_group &&
           pl_same_rows(graph, first->length, root->length, first->stage);
}

static plait_status add_pass(scheduler *s, const pl_root *first) {
    pl_graph *graph = s->graph;
    for (int i = 0; i < graph->root_count; i++) {
        if (!s->taken[i] && runs_with(graph, first, &graph->roots[i]))
            s->taken[i] = s->needed[graph->roots[i].node] = true;
    }
    int count = collect_needed(s);
    pl_node *nodes = reallocarray(NULL, (size_t)count, sizeof *nodes);
    if (!nodes)
        return pl_no_memory();
    pl_pass *pass = &graph->plan->passes[graph->plan->pass_count++];
    *pass = (pl_pass){.nodes = nodes,
                      .node_count = count,
                      .length = first->length,
                      .on_scalars = first->scalar_group != PL_NONE};
    for (int i = 0; i < count; i++) {
        s->positions[s->order[i]] = i;
        nodes[i] = *pl_node_at(graph, s->order[i]);
        nodes[i].phase = pl_node_at(graph, anchor_of(graph, s->order[i]))->phase;
        for (int32_t *operand = nodes[i].operands; operand < nodes[i].operands + PL_OPERANDS;
             operand++) {
            if (*operand != PL_NONE)
                *operand = s->positions[*operand];
        }
        record_use(graph->plan, pass, &nodes[i]);
    }
    return PLAIT_OK;
}

static plait_status add_passes(scheduler *s) {
    const pl_graph *graph = s->graph;
    int last_stage = 0;
    for (int i = 0; i < graph->root_count; i++)
        last_stage = PL_MAX_OF(last_stage, graph->roots[i].stage);
    /* Each stage has two turns: its scalars, then its rows. */
    for (int turn = 0; turn < 2 * (last_stage + 1); turn++) {
        for (int i = 0; i < graph->root_count; i++) {
            const pl_root *root = &graph->roots[i];
            if (!s->taken[i] && 2 * root->stage + (root->scalar_group == PL_NONE) == turn)
                PL_TRY(add_pass(s, root));
        }
    }
    return PLAIT_OK;
}

/* A wrong length is the cause of a short output, so it is reported first. */
static int compare_requirements(const void *a, const void *b) {
    const pl_requirement *left = a, *right = b;
    if (left->ready != right->ready)
        return left->ready - right->ready;
    if (left->need != right->need)
        return (int)left->need - (int)right->need;
    return left->places[1].at - right->places[1].at;
}

static void order_requirements(pl_plan *plan) {
    for (int i = 0; i < plan->requirement_count; i++) {
        pl_requirement *requirement = &plan->requirements[i];
        requirement->ready = PL_MAX_OF(plan->slots[requirement->slots[0]].ready,
                                       plan->slots[requirement->slots[1]].ready);
    }
    if (plan->requirement_count > 0)
        qsort(plan->requirements, (size_t)plan->requirement_count, sizeof *plan->requirements,
              compare_requirements);
}

void pl_schedule(pl_graph *graph) {
    size_t vertices = (size_t)graph->vertex_count, roots = (size_t)graph->root_count + 1;
    scheduler s = {.graph = graph,
                   .order = calloc(vertices, sizeof(int)),
                   .positions = calloc(vertices, sizeof(int)),
                   .needed = calloc(vertices, sizeof(bool)),
                   .taken = calloc(roots, sizeof(bool))};
    graph->plan->passes = calloc(roots, sizeof(pl_pass));
    bool allocated = s.order && s.positions && s.needed && s.taken && graph->plan->passes;
    graph->source.status = allocated ? add_passes(&s) : pl_no_memory();
    order_requirements(graph->plan);
    free(s.order);
    free(s.positions);
    free(s.needed);
    free(s.taken);
}
