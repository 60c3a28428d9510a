/* What names mean, and which rows the pipeline being lowered runs over. */
#ifndef PLAIT_LANG_SCOPE_H
#define PLAIT_LANG_SCOPE_H

#include "lang/parse.h"
#include "lang/value.h"

/* An input or an assigned name. An assigned array is a recipe until something needs it stored. */
typedef struct pl_symbol {
    pl_word name;
    pl_value value;
    int length;         /* the slot that counts its rows before `mask`; PL_NONE for a scalar */
    int mask;           /* or PL_NONE */
    int buffer;         /* where it is stored, or PL_NONE */
    int elementwise_of; /* as in plait_result_info */
    bool is_read;
} pl_symbol;

/* A pipeline from its start, or from its last reduction. */
typedef struct pl_rows {
    int length; /* PL_NONE until an array is named */
    pl_place named_at;
    int inherited_mask; /* of the filtered names that it reads without storing them */
    int mask;           /* with its own filters */
    int branch;         /* the condition under which the expression at hand is evaluated */
    int first_pending;
    int elementwise_of;
    bool is_elementwise;
    bool numbers_matter; /* the result depends on the rows' numbers */
    bool has_it;
    pl_value it;
} pl_rows;

typedef struct pl_scope {
    pl_graph *graph;
    pl_rows rows;
    /* Filtered names are first tried fused. If the statement then needs their new row numbers,
     * `must_retry` is set and the program is lowered again with `reads_stored` set for it. */
    bool reads_stored, must_retry;
    int symbol_count;
    pl_symbol symbols[PLAIT_MAX_BINDINGS + PL_MAX_STATEMENTS];
} pl_scope;

bool pl_is_reserved(pl_word name);
pl_symbol *pl_find_symbol(pl_scope *scope, pl_word name);
void pl_offer_symbols(const pl_scope *scope, pl_hint *hint);

/* Starts rows of their own, keeping `it`. */
void pl_start_rows(pl_scope *scope);
void pl_join_rows(pl_scope *scope, int length, int mask, pl_place place);
/* Commits the roots deferred for these rows. */
void pl_finish_rows(pl_scope *scope);
/* Finishes rows that name no array, and returns the slot that holds the value. */
int pl_finish_scalar(pl_scope *scope, pl_value value);

/* The symbol's value in the current row. */
pl_value pl_use_symbol(pl_scope *scope, pl_symbol *symbol, pl_place place);
/* Defers the store of an array symbol, and sets the buffer's length. */
void pl_store_symbol(pl_scope *scope, pl_symbol *symbol, int buffer);
int pl_symbol_buffer(pl_scope *scope, pl_symbol *symbol);
/* The slot that counts the rows in `mask`; what computes it is deferred. */
int pl_count_rows(pl_scope *scope, int length, int mask);
int pl_symbol_length(pl_scope *scope, const pl_symbol *symbol);

/* Faults in the live rows where `condition` holds. `detail` is an i64 or PL_NONE. */
void pl_check_rows(pl_scope *scope, int condition, int detail, pl_check check);

#endif
