/* From syntax trees to graph nodes. */
#ifndef PLAIT_LANG_LOWER_H
#define PLAIT_LANG_LOWER_H

#include "lang/scope.h"

static inline pl_word pl_word_of_tree(const pl_scope *scope, const pl_tree *tree) {
    return pl_word_at(scope->graph->source.text, tree->token.place);
}

/* Stands in for a value after an error. */
static inline pl_value pl_no_value(void) {
    return pl_typed(0, PLAIT_I32);
}

/* expression.c */
pl_value pl_lower(pl_scope *scope, const pl_tree *tree);
/* The same where faults count only if `condition` holds. */
pl_value pl_lower_when(pl_scope *scope, int condition, const pl_tree *tree);
/* The slot with an integer scalar that must not be negative. */
int pl_lower_count(pl_scope *scope, const pl_tree *tree);
/* The array that a name stands for; NULL after an error. */
pl_symbol *pl_lower_array(pl_scope *scope, const pl_tree *name);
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

/* stages.c */
bool pl_is_stage(pl_word name);
/* Rejects `sum` and its like where they stand as a function or a stage. */
void pl_reject_lone_operator(pl_scope *scope, const pl_tree *call);
/* Leaves the last rows unfinished. `output` is the type it is stored as, or NULL. */
pl_value pl_lower_pipeline(pl_scope *scope, const pl_tree *head, const plait_type *output);

#endif
