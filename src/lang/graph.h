/* The whole program as one graph in which equal nodes exist once, before it is cut into passes.
 *
 * A node's stage is the number of rounds of passes that must finish before it can run. */
#ifndef PLAIT_LANG_GRAPH_H
#define PLAIT_LANG_GRAPH_H

#include "lang/source.h"

typedef struct pl_vertex {
    pl_node node;
    int stage;
    int loop;   /* the first variable of the open loop that it depends on, or PL_NONE */
    int closer; /* of that variable: the loop's PL_REPEAT */
} pl_vertex;

/* A node that must run: a fold into a slot, a store, a check, or a loop with checks in it. */
typedef struct pl_root {
    int node, length, stage;
    int scalar_group; /* roots that compute one scalar together share a number; else PL_NONE */
} pl_root;

typedef struct pl_whole_pass {
    pl_pass_kind kind;
    pl_whole whole;
    int length, stage;
} pl_whole_pass;

enum { PL_GRAPH_BUCKETS = 32768 };

typedef struct pl_graph {
    pl_source source;
    pl_place place; /* where to point if a limit is reached */
    pl_plan *plan;
    int vertex_count, root_count, pending_count, whole_count;
    int slot_stage[PL_MAX_SLOTS], buffer_stage[PL_MAX_BUFFERS];
    int homes[PL_MAX_BUFFERS]; /* the output that a temporary turned out to be; else itself */
    bool is_rewritten[PL_MAX_BUFFERS];
    pl_whole_pass wholes[PL_MAX_TEMPORARIES]; /* each has a temporary of its own to write */
    uint16_t buckets[PL_GRAPH_BUCKETS];       /* a vertex's number plus one */
    pl_vertex vertices[PL_MAX_NODES];
    pl_root roots[PL_MAX_NODES];
    int pending[PL_MAX_NODES]; /* roots whose rows are not known yet */
    int copies[PL_MAX_NODES];  /* for whoever is copying an expression */
} pl_graph;

static inline const pl_node *pl_node_at(const pl_graph *graph, int node) {
    return &graph->vertices[node].node;
}

/* A node with no other fields set. */
pl_node pl_make_node(pl_op op, plait_type type, int a, int b, int c);
/* The bits of a built-in operator's identity in `type`, which may be narrow. */
uint64_t pl_identity(pl_op combine, plait_type type);
/* A fold with that identity. */
pl_node pl_fold_node(pl_op op, pl_op combine, plait_type type, int value, int mask);
/* After an error this gives node 0, which always exists. */
int pl_add_node(pl_graph *graph, pl_node node);

int pl_constant(pl_graph *graph, plait_type type, uint64_t bits);
int pl_cast(pl_graph *graph, int value, plait_type type);
int pl_unary(pl_graph *graph, pl_op op, int a);
int pl_binary(pl_graph *graph, pl_op op, int a, int b);
int pl_select(pl_graph *graph, int condition, int if_true, int if_false);
int pl_not(pl_graph *graph, int condition);
/* PL_NONE stands for true. */
int pl_both(pl_graph *graph, int a, int b);
/* A PL_SCAN or PL_EXSCAN by a built-in operator, with its prefix. */
int pl_scan(pl_graph *graph, pl_op op, pl_op combine, plait_type type, int value, int mask);

int pl_new_slot(pl_graph *graph);
int pl_constant_slot(pl_graph *graph, uint64_t bits);
/* With `length` and `room` as in pl_buffer. After an error, buffer 0 stands in for it. */
int pl_new_temporary(pl_graph *graph, plait_type type, int length, int room);

void pl_defer(pl_graph *graph, int node);
/* Turns the nodes deferred since `first` into roots that run together over `length` rows.
 * Returns the first stage that comes after them. */
int pl_commit(pl_graph *graph, int first, int length, bool on_scalars);
/* It runs no earlier than its `stage`, nor before what it needs. */
void pl_add_whole_pass(pl_graph *graph, pl_whole_pass pass);
/* A fold with slots for its totals: an equal one over the same rows, or a new, deferred one. */
int pl_total(pl_graph *graph, pl_node fold, int length);

void pl_require(pl_graph *graph, pl_requirement requirement);
int pl_add_check(pl_graph *graph, pl_check check);
/* Whether the requirements tested up to `stage` make two lengths equal. */
bool pl_same_rows(const pl_graph *graph, int length, int other, int stage);

/* Cuts the graph into the plan's passes. */
void pl_schedule(pl_graph *graph);

#endif
