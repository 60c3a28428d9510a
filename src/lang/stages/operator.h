/* What scans, reductions and scatters combine with: a built-in operator, or the user's. */
#ifndef PLAIT_LANG_STAGES_OPERATOR_H
#define PLAIT_LANG_STAGES_OPERATOR_H

#include "lang/stages/stage.h"

/* One of the values that are combined together. Its nodes have its working type. */
typedef struct pl_part {
    plait_type type;
    int value, combined;
    int identity; /* a constant or a slot */
} pl_part;

/* Its parts are the leaves of `it`. If it can fault, two more say which fault, and its detail. */
typedef struct pl_operator {
    bool is_built_in;
    pl_op combine; /* if it is */
    int leaf_count, part_count;
    pl_part parts[PL_MAX_PARTS];
    pl_operands operands;
} pl_operator;

/* From the stage's arguments from `first` on, for the type of `it`. False after an error. */
bool pl_read_operator(const pl_stage *stage, int first, pl_operator *op);
/* Sets the parts' values to `it`. */
void pl_give_values(pl_scope *scope, pl_operator *op);
/* Sets `it` to what the parts came to, and raises their faults. */
void pl_take_results(pl_scope *scope, const pl_operator *op, const pl_value *results);

/* Leaves the fold's node to be added. The rows outside `mask` hold the identities. */
pl_node pl_joint_fold(pl_graph *graph, const pl_part *parts, int count, int mask);
/* `op` is PL_SCAN or PL_EXSCAN. */
int pl_scan_part(pl_graph *graph, pl_op op, int joint, const pl_part *parts, int number);

enum { PL_LEFT, PL_RIGHT };
int pl_operand(pl_graph *graph, int side, int part, plait_type type);
/* Makes the joint fold of parts that restart at a flag, which it adds as a last one. `parts` has
 * room for it, and says what happens where the right value has no flag. */
pl_node pl_flagged_fold(pl_graph *graph, pl_part *parts, int count, int flag);

#endif
