#include "lang/graph.h"

#include "core/error.h"
#include "core/util.h"

#include <math.h>
#include <stdlib.h>

_Static_assert(PL_MAX_NODES < (int)PL_GRAPH_BUCKETS, "the table needs an empty bucket");

pl_node pl_make_node(pl_op op, plait_type type, int a, int b, int c) {
    return (pl_node){.op = (uint8_t)op, .type = (uint8_t)type, .operands = {a, b, c}};
}

uint64_t pl_identity(pl_op combine, plait_type type) {
    if (pl_is_float(type)) {
        float real = combine == PL_MIN   ? INFINITY
                     : combine == PL_MAX ? -INFINITY
                                         : (float)(combine == PL_MUL);
        return type == PLAIT_F32 ? pl_read_scalar(type, &real)
                                 : pl_read_scalar(type, &(double){real});
    }
    switch (combine) {
    case PL_MIN:
        return (uint64_t)pl_highest(type);
    case PL_MAX:
        return (uint64_t)pl_lowest(type);
    case PL_AND:
        return (uint64_t)(pl_lowest(type) | pl_highest(type));
    default:
        return combine == PL_MUL;
    }
}

pl_node pl_fold_node(pl_op op, pl_op combine, plait_type type, int value, int mask) {
    pl_node node = pl_make_node(op, pl_working_type(type), value, mask, PL_NONE);
    node.combine = (uint8_t)combine;
    node.bits = pl_identity(combine, type);
    return node;
}

static bool same_but_for_ref(const pl_node *a, const pl_node *b) {
    return a->op == b->op && a->type == b->type && a->combine == b->combine && a->bits == b->bits &&
           a->part == b->part && memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static size_t first_bucket(const pl_node *node) {
    const uint64_t multiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = (node->bits ^ (node->bits >> 32)) * multiplier + node->op;
    for (int i = 0; i < PL_OPERANDS; i++)
        hash = (hash + (uint64_t)node->operands[i]) * multiplier;
    return (((hash + (uint64_t)node->ref) * multiplier) >> 32) % PL_GRAPH_BUCKETS;
}

static pl_vertex derive_vertex(const pl_graph *graph, pl_node node) {
    pl_vertex vertex = {.loop = node.op == PL_VARIABLE ? (int)node.bits : PL_NONE};
    if (node.op == PL_SLOT || node.op == PL_LOOP)
        vertex.stage = graph->slot_stage[node.ref];
    if (node.combine == PL_SLOT || node.op == PL_TALLY)
        vertex.stage = graph->slot_stage[node.bits];
    if (pl_uses_buffer(&node)) {
        vertex.stage = PL_MAX_OF(vertex.stage, graph->buffer_stage[node.ref]);
        node.stored = (uint8_t)graph->plan->buffers[node.ref].type;
    }
    node.uniform = node.op <= PL_SLOT || pl_looks_up(&node);
    node.in_operator = node.op == PL_OPERAND;
    node.phase = 0;
    for (int i = 0; i < PL_OPERANDS; i++) {
        if (node.operands[i] == PL_NONE)
            continue;
        const pl_vertex *operand = &graph->vertices[node.operands[i]];
        int phase = operand->node.phase + pl_is_fold(&operand->node);
        node.phase = (uint16_t)PL_MAX_OF(node.phase, phase);
        node.uniform &= operand->node.uniform;
        node.in_operator |= operand->node.in_operator && node.op != PL_PART;
        vertex.stage = PL_MAX_OF(vertex.stage, operand->stage);
        if (node.op != PL_REPEAT && node.op != PL_FINAL)
            vertex.loop = PL_MAX_OF(vertex.loop, operand->loop);
    }
    vertex.node = node;
    return vertex;
}

static bool has_room(pl_graph *graph, int count, int limit, const char *what) {
    if (count >= limit)
        pl_reject(&graph->source, graph->place, "a program may have at most %d %s", limit, what);
    return graph->source.status == PLAIT_OK;
}

int pl_add_node(pl_graph *graph, pl_node node) {
    size_t bucket = first_bucket(&node);
    for (; graph->buckets[bucket]; bucket = (bucket + 1) % PL_GRAPH_BUCKETS) {
        const pl_node *old = pl_node_at(graph, graph->buckets[bucket] - 1);
        if (same_but_for_ref(old, &node) && old->ref == node.ref)
            return graph->buckets[bucket] - 1;
    }
    if (!has_room(graph, graph->vertex_count, PL_MAX_NODES, "operations"))
        return 0;
    graph->vertices[graph->vertex_count] = derive_vertex(graph, node);
    if (node.op == PL_REPEAT)
        graph->vertices[graph->vertices[node.operands[0]].loop].closer = graph->vertex_count;
    graph->buckets[bucket] = (uint16_t)++graph->vertex_count;
    return graph->vertex_count - 1;
}

int pl_constant(pl_graph *graph, plait_type type, uint64_t bits) {
    pl_node node = pl_make_node(PL_CONSTANT, type, PL_NONE, PL_NONE, PL_NONE);
    node.bits = pl_read_scalar(type, &bits);
    return pl_add_node(graph, node);
}

int pl_cast(pl_graph *graph, int value, plait_type type) {
    const pl_node *from = pl_node_at(graph, value);
    if (from->type == type)
        return value;
    if (from->op == PL_CONSTANT && !pl_is_float(from->type) && !pl_is_float(type))
        return pl_constant(graph, type, from->bits);
    return pl_add_node(graph, pl_make_node(PL_CAST, type, value, PL_NONE, PL_NONE));
}

int pl_unary(pl_graph *graph, pl_op op, int a) {
    return pl_add_node(graph, pl_make_node(op, pl_node_at(graph, a)->type, a, PL_NONE, PL_NONE));
}

/* Whether `x % 2^k` is zero shows in the low bits of x, whatever its sign. */
static int simplify_for_zero_test(pl_graph *graph, int value) {
    const pl_node *node = pl_node_at(graph, value);
    if (node->op != PL_REM)
        return value;
    const pl_node *divisor = pl_node_at(graph, node->operands[1]);
    if (divisor->op != PL_CONSTANT || __builtin_popcountll(divisor->bits) != 1)
        return value;
    int low_bits = pl_constant(graph, node->type, divisor->bits - 1);
    return pl_binary(graph, PL_AND, node->operands[0], low_bits);
}

int pl_binary(pl_graph *graph, pl_op op, int a, int b) {
    const pl_node *right = pl_node_at(graph, b);
    if ((op == PL_EQUAL || op == PL_UNEQUAL) && right->op == PL_CONSTANT && right->bits == 0)
        a = simplify_for_zero_test(graph, a);
    plait_type type = op >= PL_EQUAL && op <= PL_AT_MOST ? PLAIT_BOOL
                      : op == PL_RANDOM                  ? PLAIT_F64
                                                         : right->type;
    return pl_add_node(graph, pl_make_node(op, type, a, b, PL_NONE));
}

int pl_not(pl_graph *graph, int condition) {
    return pl_binary(graph, PL_XOR, condition, pl_constant(graph, PLAIT_BOOL, 1));
}

int pl_both(pl_graph *graph, int a, int b) {
    return a == PL_NONE ? b : b == PL_NONE ? a : pl_binary(graph, PL_AND, a, b);
}

int pl_select(pl_graph *graph, int condition, int if_true, int if_false) {
    plait_type type = pl_node_at(graph, if_true)->type;
    if (type != PLAIT_BOOL)
        return pl_add_node(graph, pl_make_node(PL_SELECT, type, condition, if_true, if_false));
    int change = pl_both(graph, condition, pl_binary(graph, PL_XOR, if_true, if_false));
    return pl_binary(graph, PL_XOR, if_false, change);
}

int pl_scan(pl_graph *graph, pl_op op, pl_op combine, plait_type type, int value, int mask) {
    pl_node scan = pl_fold_node(op, combine, type, value, mask);
    scan.operands[PL_FOLD] =
        pl_add_node(graph, pl_fold_node(PL_PREFIX, combine, type, value, mask));
    return pl_add_node(graph, scan);
}

int pl_new_slot(pl_graph *graph) {
    pl_plan *plan = graph->plan;
    int computed = plan->slot_count - plan->binding_count;
    if (!has_room(graph, computed, PL_MAX_COMPUTED, "reductions and other computed scalars"))
        return 0;
    return plan->slot_count++;
}

int pl_constant_slot(pl_graph *graph, uint64_t bits) {
    pl_plan *plan = graph->plan;
    for (int slot = plan->binding_count; slot < plan->slot_count; slot++) {
        if (plan->slots[slot].is_constant && plan->slots[slot].constant == bits)
            return slot;
    }
    int slot = pl_new_slot(graph);
    plan->slots[slot] = (pl_slot){.is_constant = true, .constant = bits};
    return slot;
}

int pl_new_temporary(pl_graph *graph, plait_type type, int length, int room) {
    pl_plan *plan = graph->plan;
    int temporaries = plan->buffer_count - plan->binding_count;
    bool fits = has_room(graph, temporaries, PL_MAX_TEMPORARIES, "temporaries that take memory");
    int number = fits ? plan->buffer_count++ : 0;
    plan->buffers[number].type = type;
    plan->buffers[number].length = length;
    plan->buffers[number].room = room;
    return number;
}

void pl_defer(pl_graph *graph, int node) {
    if (has_room(graph, graph->root_count + graph->pending_count, PL_MAX_NODES, "operations"))
        graph->pending[graph->pending_count++] = node;
}

int pl_commit(pl_graph *graph, int first, int length, bool on_scalars) {
    pl_root root = {.length = length,
                    .stage = graph->slot_stage[length],
                    .scalar_group = on_scalars ? graph->root_count : PL_NONE};
    for (int i = first; i < graph->pending_count; i++)
        root.stage = PL_MAX_OF(root.stage, graph->vertices[graph->pending[i]].stage);
    for (int i = first; i < graph->pending_count; i++) {
        root.node = graph->pending[i];
        graph->roots[graph->root_count++] = root;
        /* Scalars are computed ahead of their stage's passes, so they delay nothing. */
        const pl_node *node = pl_node_at(graph, root.node);
        for (int total = 0; total < pl_total_count(node); total++)
            graph->slot_stage[node->ref + total] = root.stage + !on_scalars;
        if (pl_writes_buffer(node))
            graph->buffer_stage[node->ref] = root.stage + 1;
    }
    graph->pending_count = first;
    return root.stage + 1;
}

void pl_add_whole_pass(pl_graph *graph, pl_whole_pass pass) {
    if (graph->source.status != PLAIT_OK)
        return;
    const pl_whole *whole = &pass.whole;
    const int buffers[] = {whole->keys, whole->values, whole->keys_out, whole->values_out};
    for (size_t i = 0; i < PL_LENGTH(buffers); i++) {
        if (buffers[i] == PL_NONE)
            continue;
        int length = graph->plan->buffers[buffers[i]].length;
        pass.stage = PL_MAX_OF(pass.stage, graph->buffer_stage[buffers[i]]);
        pass.stage = PL_MAX_OF(pass.stage, graph->slot_stage[length]);
    }
    pass.stage = PL_MAX_OF(pass.stage, graph->slot_stage[pass.length]);
    if (pass.kind == PL_SCATTERS)
        pass.stage = PL_MAX_OF(pass.stage, graph->slot_stage[whole->identity]);
    if (whole->keys_out != PL_NONE)
        graph->buffer_stage[whole->keys_out] = pass.stage + 1;
    if (whole->values_out != PL_NONE)
        graph->buffer_stage[whole->values_out] = pass.stage + 1;
    graph->wholes[graph->whole_count++] = pass;
}

int pl_total(pl_graph *graph, pl_node fold, int length) {
    for (const pl_root *root = graph->roots; root < graph->roots + graph->root_count; root++) {
        if (same_but_for_ref(pl_node_at(graph, root->node), &fold) &&
            pl_same_rows(graph, root->length, length, root->stage))
            return root->node;
    }
    /* No expression is lowered while a fold is deferred, so such a one is over these rows. */
    for (int i = 0; i < graph->pending_count; i++) {
        if (same_but_for_ref(pl_node_at(graph, graph->pending[i]), &fold))
            return graph->pending[i];
    }
    fold.ref = pl_new_slot(graph);
    for (int more = 1; more < fold.part; more++)
        pl_new_slot(graph);
    int node = pl_add_node(graph, fold);
    pl_defer(graph, node);
    return node;
}

/* Returns an array with room for one more; it doubles each time its count is a power of two. */
static void *grow(pl_graph *graph, void *items, int count, size_t size) {
    if (graph->source.status != PLAIT_OK || (count & (count - 1)) != 0)
        return items;
    void *larger = reallocarray(items, PL_MAX_OF(2 * (size_t)count, 1), size);
    if (!larger)
        graph->source.status = pl_no_memory();
    return larger ? larger : items;
}

void pl_require(pl_graph *graph, pl_requirement requirement) {
    pl_plan *plan = graph->plan;
    for (int i = 0; i < plan->requirement_count; i++) {
        const pl_requirement *old = &plan->requirements[i];
        if (old->need == requirement.need && old->slots[0] == requirement.slots[0] &&
            old->slots[1] == requirement.slots[1])
            return;
    }
    plan->requirements =
        grow(graph, plan->requirements, plan->requirement_count, sizeof requirement);
    if (graph->source.status == PLAIT_OK)
        plan->requirements[plan->requirement_count++] = requirement;
}

int pl_add_check(pl_graph *graph, pl_check check) {
    pl_plan *plan = graph->plan;
    plan->checks = grow(graph, plan->checks, plan->check_count, sizeof check);
    if (graph->source.status != PLAIT_OK)
        return 0;
    plan->checks[plan->check_count] = check;
    return plan->check_count++;
}

static int leader_of(const int *leaders, int slot) {
    while (leaders[slot] != slot)
        slot = leaders[slot];
    return slot;
}

bool pl_same_rows(const pl_graph *graph, int length, int other, int stage) {
    if (length == other)
        return true;
    int leaders[PL_MAX_SLOTS];
    for (int slot = 0; slot < PL_MAX_SLOTS; slot++)
        leaders[slot] = slot;
    for (int i = 0; i < graph->plan->requirement_count; i++) {
        const pl_requirement *requirement = &graph->plan->requirements[i];
        int a = requirement->slots[0], b = requirement->slots[1];
        if (requirement->need == PL_NEED_EQUAL && graph->slot_stage[a] <= stage &&
            graph->slot_stage[b] <= stage)
            leaders[leader_of(leaders, a)] = leader_of(leaders, b);
    }
    return leader_of(leaders, length) == leader_of(leaders, other);
}
