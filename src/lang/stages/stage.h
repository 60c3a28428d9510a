/* What the stages share. Each replaces `it`, the mask, or the rows themselves. */
#ifndef PLAIT_LANG_STAGES_STAGE_H
#define PLAIT_LANG_STAGES_STAGE_H

#include "lang/lower.h"

enum { PL_MAX_STAGE_ARGUMENTS = 4 };

/* A stage as it is written. */
typedef struct pl_stage {
    pl_scope *scope;
    const pl_tree *call;
    pl_op op;                                         /* tells apart the stages of one function */
    const pl_tree *arguments[PL_MAX_STAGE_ARGUMENTS]; /* NULL past the last */
    const pl_tree *by;                                /* or NULL */
    bool descending;
    pl_value outputs; /* as for pl_lower_pipeline, if it is the last stage */
} pl_stage;

/* pipeline.c */
/* The rows, for a stage that is not elementwise. A scalar counts as one. */
pl_rows *pl_need_rows(const pl_stage *stage);
/* Ends the rows; the pipeline goes on with scalars. */
void pl_end_rows(pl_scope *scope);
/* Ends the rows; the pipeline goes on with `length` new ones. */
void pl_replace_rows(const pl_stage *stage, int length);
/* The stage's key, which is `it` unless given. */
pl_value pl_lower_key(const pl_stage *stage);
/* Visits the expressions that later stages evaluate in these rows, or in rows moved from them.
 * Returns whether one of those stages needs `index` of itself. */
bool pl_visit_later(const pl_stage *stage, void (*visit)(void *state, const pl_tree *),
                    void *state);

/* keys.c. The mask of the live rows that start a run. */
int pl_run_starts(pl_scope *scope, pl_value key);

void pl_lower_repeat(const pl_stage *stage);
void pl_lower_count_stage(const pl_stage *stage);
void pl_lower_fold(const pl_stage *stage);
void pl_lower_position_of(const pl_stage *stage);
void pl_lower_unique(const pl_stage *stage);
void pl_lower_sort(const pl_stage *stage);
void pl_lower_expand(const pl_stage *stage);
void pl_lower_histogram(const pl_stage *stage);
void pl_lower_scatter(const pl_stage *stage);

#endif
