/* From syntax trees to graph nodes. */
#ifndef PLAIT_LANG_LOWER_H
#define PLAIT_LANG_LOWER_H

#include "lang/scope.h"
#include "lang/storage.h"

static inline pl_word pl_word_of_tree(const pl_scope *scope, const pl_tree *tree) {
    return pl_word_at(scope->graph->source.text, tree->token.place);
}

/* Stands in for a value after an error. */
static inline pl_value pl_no_value(void) {
    return pl_typed(0, PLAIT_I32);
}

/* expression.c */
pl_value pl_lower_any(pl_scope *scope, const pl_tree *tree);
/* The same, but it may not be a tuple. */
pl_value pl_lower(pl_scope *scope, const pl_tree *tree);
/* Rejects a tuple. */
pl_value pl_expect_plain(pl_scope *scope, pl_place place, pl_value value);
/* pl_lower_any where faults count only if `condition` holds. */
pl_value pl_lower_when(pl_scope *scope, int condition, const pl_tree *tree);
/* The slot with an integer scalar that must not be negative. */
int pl_lower_count(pl_scope *scope, const pl_tree *tree);
/* The array that a name stands for; false after an error. */
bool pl_lower_array(pl_scope *scope, const pl_tree *name, pl_column *array);
/* These reject what they return false for. */
bool pl_expect_arguments(pl_scope *scope, const pl_tree *call, int count);
bool pl_expect_integer(pl_scope *scope, const pl_tree *tree, pl_value value);

/* operators.c */
pl_value pl_lower_prefix(pl_scope *scope, const pl_tree *tree);
pl_value pl_lower_binary(pl_scope *scope, const pl_tree *tree);
pl_value pl_lower_choice(pl_scope *scope, const pl_tree *tree);
/* An arithmetic operation, after the usual conversions. */
pl_value pl_arithmetic(pl_scope *scope, const pl_tree *tree, pl_op op, pl_value a, pl_value b);

/* functions.c */
pl_value pl_lower_call(pl_scope *scope, const pl_tree *call);
/* Whether a function's first argument is an array as such, rather than its value in a row. */
bool pl_takes_whole_array(pl_word name);

/* stages/pipeline.c */
bool pl_is_stage(pl_word name);
/* Rejects `sum` and its like where they stand as a function or a stage. */
void pl_reject_lone_operator(pl_scope *scope, const pl_tree *call);
/* Leaves the last rows unfinished. `outputs` has the types that the result's parts are stored as;
 * it is PLAIT_TYPE_COUNT where none is given. */
pl_value pl_lower_pipeline(pl_scope *scope, const pl_tree *head, pl_value outputs);

#endif
