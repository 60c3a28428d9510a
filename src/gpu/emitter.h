/* Shared by the emitter's files. Node n is called vN: a field of `inputs` if it is uniform, an
 * array in `rows` if it is used outside its phase's evaluate(), and otherwise a local there. */
#ifndef PLAIT_GPU_EMITTER_H
#define PLAIT_GPU_EMITTER_H

#include "gpu/emit.h"

#include <stdio.h>

typedef struct pl_emitter {
    FILE *out;
    const pl_pass *pass;
    const pl_gpu_shape *shape;
    bool has_wide_counts;
    bool *is_kept;     /* by node: it has an array in `rows` */
    bool *in_operator; /* by node, for the joint fold at hand */
    int *words;        /* by fold node: where it is in its phase's fold_t */
} pl_emitter;

/* A piece of source small enough to pass by value. */
typedef struct pl_snippet {
    char text[96];
} pl_snippet;

#define PL_ROW_NUMBER "(i64)(inputs->first_row + part.first + offset_of(i))"

#define pl_put(emitter, ...) fprintf((emitter)->out, __VA_ARGS__)
__attribute__((format(printf, 1, 2))) pl_snippet pl_format(const char *format, ...);

const char *pl_function_of(pl_op op);
const char *pl_type_of(const pl_node *node);
/* Bool buffers are bytes. */
const char *pl_stored_type_of(const pl_node *node);
/* The node's value in row `i`. */
pl_snippet pl_value_of(const pl_emitter *e, int node);
pl_snippet pl_from_bits(plait_type type, pl_snippet bits);
pl_snippet pl_constant_of(const pl_node *node);

/* Writes a function with a block for each phase, in which `write` adds what each node needs. */
typedef void pl_node_writer(const pl_emitter *e, const pl_node *node, int number);
void pl_emit_by_phase(const pl_emitter *e, const char *head, pl_node_writer *write,
                      const char *tail);

/* emit_rows.c */
void pl_emit_rows(const pl_emitter *e);
void pl_write_assignment(const pl_emitter *e, const pl_node *node, int number);

void pl_emit_folds(const pl_emitter *e); /* emit_folds.c */

#endif
