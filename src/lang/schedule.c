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
    int *phases;    /* by number in the graph, for the pass at hand */
    bool *needed, *taken;
} scheduler;

/* A loop's body sorts as one piece, where the loop closes. */
static int anchor_of(const pl_graph *graph, int node) {
    int loop = graph->vertices[node].loop;
    return loop == PL_NONE ? node : graph->vertices[loop].closer;
}

static int64_t rank_of(const scheduler *s, int node) {
    int anchor = anchor_of(s->graph, node);
    int64_t round = pl_node_at(s->graph, anchor)->uniform ? 0 : 1 + s->phases[anchor];
    return (round * PL_MAX_NODES + anchor) * PL_MAX_NODES + node;
}

static int compare_ranks(const void *a, const void *b, void *s) {
    int64_t left = rank_of(s, *(const int *)a), right = rank_of(s, *(const int *)b);
    return (left > right) - (left < right);
}

/* Rows are numbered just before their first store, so that the numbers need not be kept. */
static void choose_phases(scheduler *s, int count) {
    for (int i = 0; i < count; i++)
        s->phases[s->order[i]] = PL_NONE;
    for (int i = 0; i < count; i++) {
        const pl_node *node = pl_node_at(s->graph, s->order[i]);
        if (s->phases[s->order[i]] == PL_NONE)
            s->phases[s->order[i]] = node->phase;
        if (node->op != PL_STORE || node->operands[PL_FOLD] == PL_NONE)
            continue;
        int *counted_in = &s->phases[node->operands[PL_FOLD]];
        if (*counted_in == PL_NONE || *counted_in >= node->phase)
            *counted_in = node->phase - 1;
    }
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
    choose_phases(s, count);
    qsort_r(s->order, (size_t)count, sizeof *s->order, compare_ranks, s);
    return count;
}

/* Renames a temporary that turned out to be an output. */
static void record_buffer(pl_graph *graph, pl_pass *pass, int *buffer, bool is_written) {
    if (*buffer == PL_NONE)
        return;
    pl_plan *plan = graph->plan;
    int number = (int)(pass - plan->passes);
    *buffer = graph->homes[*buffer];
    pl_buffer *record = &plan->buffers[*buffer];
    (is_written ? pass->writes : pass->reads)[*buffer] = pass->uses_buffers = true;
    plan->has_temporaries |= *buffer >= plan->binding_count;
    plan->has_last_elements |= record->last != PL_NONE;
    if (!is_written)
        record->last_read_in = number;
    else if (record->stored_in == PL_NONE)
        record->stored_in = number;
}

static void record_use(pl_graph *graph, pl_pass *pass, pl_node *node) {
    pl_plan *plan = graph->plan;
    int number = (int)(pass - plan->passes);
    pass->phase_count = PL_MAX_OF(pass->phase_count, node->phase + 1);
    if (pl_uses_buffer(node))
        record_buffer(graph, pass, &node->ref, pl_writes_buffer(node));
    if (pl_looks_up(node) || node->op == PL_EARLIER)
        plan->buffers[node->ref].last_gathered_in = number;
    for (int i = 0; i < pl_total_count(node); i++) {
        if (plan->slots[node->ref + i].ready == 0)
            plan->slots[node->ref + i].ready = number + 1;
    }
}

static bool only_raises(const pl_pass *pass, int check) {
    bool raises = false;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        if (node->op >= PL_REDUCE && (node->op != PL_CHECK || node->ref != check))
            return false;
        raises |= node->op == PL_CHECK;
    }
    return raises;
}

/* A guard may run after its scatter, which must then leave alone what the guard reads. */
static void mark_guard(pl_plan *plan, int scatter) {
    pl_pass *guard = &plan->passes[scatter - 1];
    guard->only_guards = only_raises(guard, plan->passes[scatter].whole.check);
    for (int i = 0; guard->only_guards && i < plan->buffer_count; i++) {
        if (guard->reads[i])
            plan->buffers[i].last_read_in = scatter;
    }
}

static void add_whole_pass(pl_graph *graph, const pl_whole_pass *given) {
    pl_pass *pass = &graph->plan->passes[graph->plan->pass_count++];
    *pass = (pl_pass){.kind = given->kind, .whole = given->whole, .length = given->length};
    if (given->kind == PL_SCATTERS && pass > graph->plan->passes && pass[-1].kind == PL_OVER_ROWS)
        mark_guard(graph->plan, graph->plan->pass_count - 1);
    record_buffer(graph, pass, &pass->whole.keys, false);
    record_buffer(graph, pass, &pass->whole.values, false);
    record_buffer(graph, pass, &pass->whole.keys_out, true);
    record_buffer(graph, pass, &pass->whole.values_out, true);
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
        nodes[i].phase = (uint16_t)s->phases[anchor_of(graph, s->order[i])];
        for (int32_t *operand = nodes[i].operands; operand < nodes[i].operands + PL_OPERANDS;
             operand++) {
            if (*operand != PL_NONE)
                *operand = s->positions[*operand];
        }
        record_use(graph, pass, &nodes[i]);
    }
    return PLAIT_OK;
}

static plait_status add_passes(scheduler *s) {
    pl_graph *graph = s->graph;
    int last_stage = 0;
    for (int i = 0; i < graph->whole_count; i++)
        last_stage = PL_MAX_OF(last_stage, graph->wholes[i].stage);
    for (int i = 0; i < graph->root_count; i++)
        last_stage = PL_MAX_OF(last_stage, graph->roots[i].stage);
    /* Each stage has two turns: its scalars, then all else. */
    for (int turn = 0; turn < 2 * (last_stage + 1); turn++) {
        for (int i = 0; i < graph->root_count; i++) {
            const pl_root *root = &graph->roots[i];
            if (!s->taken[i] && 2 * root->stage + (root->scalar_group == PL_NONE) == turn)
                PL_TRY(add_pass(s, root));
        }
        for (int i = 0; i < graph->whole_count; i++) {
            if (2 * graph->wholes[i].stage + 1 == turn)
                add_whole_pass(graph, &graph->wholes[i]);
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
                   .phases = calloc(vertices, sizeof(int)),
                   .needed = calloc(vertices, sizeof(bool)),
                   .taken = calloc(roots, sizeof(bool))};
    graph->plan->passes = calloc(roots + (size_t)graph->whole_count, sizeof(pl_pass));
    bool allocated =
        s.order && s.positions && s.phases && s.needed && s.taken && graph->plan->passes;
    graph->source.status = allocated ? add_passes(&s) : pl_no_memory();
    order_requirements(graph->plan);
    free(s.order);
    free(s.positions);
    free(s.phases);
    free(s.needed);
    free(s.taken);
}
