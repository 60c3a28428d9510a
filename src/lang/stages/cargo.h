/* When a stage moves rows, whatever later stages will ask of them has to move too. */
#ifndef PLAIT_LANG_STAGES_CARGO_H
#define PLAIT_LANG_STAGES_CARGO_H

#include "lang/stages/operator.h"

enum { PL_MAX_COLUMNS = 96 };

/* The leaves of some values. A stage replaces each by its value in the new rows. */
typedef struct pl_cargo {
    int count, holder_count;
    pl_value columns[PL_MAX_COLUMNS];
    pl_value *holders[PL_MAX_COLUMNS]; /* where the values came from, and go back to */
} pl_cargo;

void pl_pack(pl_scope *scope, pl_cargo *cargo, pl_value *holder);
/* Adds the array names and the `index` that later stages use. */
void pl_pack_names(const pl_stage *stage, pl_cargo *cargo);
/* Ends the rows, and starts `length` moved ones. Their columns are made after this. */
void pl_move_rows(const pl_stage *stage, int length);
void pl_unpack(pl_scope *scope, const pl_cargo *cargo);

/* A column that is the same in every row need not move. */
static inline bool pl_stays(const pl_graph *graph, pl_value column) {
    return pl_node_at(graph, column.node)->uniform;
}
/* A column's value in row `position`, an i64, of the `length` rows that it had. */
pl_value pl_fetch(pl_graph *graph, pl_value column, int length, int position);

/* sort.c */
void pl_sort_rows(const pl_stage *stage, pl_value key, pl_cargo *cargo);
/* folds.c. Makes a row of each run, with the cargo of its first, and gives the parts' totals. */
void pl_reduce_runs(const pl_stage *stage, pl_operator *op, pl_value key, pl_cargo *cargo,
                    pl_value *results);

#endif
