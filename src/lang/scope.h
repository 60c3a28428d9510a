/* What names mean, and which rows the pipeline being lowered runs over. */
#ifndef PLAIT_LANG_SCOPE_H
#define PLAIT_LANG_SCOPE_H

#include "lang/parse.h"
#include "lang/tuple.h"

/* An input or an assigned name. An assigned array is a recipe until something needs it stored. */
typedef struct pl_symbol {
    pl_word name;
    pl_value value;
    int length;              /* the slot that counts its rows before `mask`; PL_NONE for a scalar */
    int mask;                /* or PL_NONE */
    pl_value moved;          /* its value in rows that have moved, if a later stage names it */
    uint64_t elementwise_of; /* as in plait_result_info */
    bool is_read;
} pl_symbol;

/* A pipeline from its start, or from the last stage that made new rows or a scalar. */
typedef struct pl_rows {
    int length; /* PL_NONE until an array is named */
    pl_place named_at;
    int inherited_mask; /* of the filtered names that it reads without storing them */
    int mask;           /* with its own filters */
    int branch;         /* the condition under which the expression at hand is evaluated */
    int first_pending;
    uint64_t elementwise_of;
    bool is_elementwise;
    bool numbers_matter; /* the result depends on the rows' numbers */
    bool have_moved;     /* names and `index` mean what was carried along, not these rows' own */
    bool are_slots;      /* made by a scatter or a histogram, so that no input has them */
    bool has_it;
    pl_value it, moved_index;
    int unmoved_length; /* before the first move: what a later `range` must match */
    pl_place unmoved_named_at;
} pl_rows;

enum { PL_MAX_OPERATOR_FAULTS = 16 };

/* The user's operator that is being lowered. A fault in it is recorded in what it combines, as it
 * has no row of its own. */
typedef struct pl_operands {
    pl_value left, right;
    int fault_count;
    struct {
        int condition, detail;
        pl_check check;
    } faults[PL_MAX_OPERATOR_FAULTS];
} pl_operands;

typedef struct pl_scope {
    pl_graph *graph;
    pl_rows rows;
    pl_operands *operands; /* or NULL */
    /* Filtered names are first tried fused. If the statement then needs their new row numbers,
     * `must_retry` is set and the program is lowered again with `reads_stored` set for it. */
    bool reads_stored, must_retry;
    int symbol_count;
    pl_symbol symbols[PLAIT_MAX_BINDINGS + PL_MAX_ASSIGNED];
    pl_tuples tuples;
} pl_scope;

bool pl_is_reserved(pl_word name);
pl_symbol *pl_find_symbol(pl_scope *scope, pl_word name);
void pl_offer_symbols(const pl_scope *scope, pl_hint *hint);

/* Starts rows of their own, keeping `it`. */
void pl_start_rows(pl_scope *scope);
void pl_join_rows(pl_scope *scope, int length, int mask, pl_place place);
/* Commits the roots deferred for these rows, and returns the first stage after them. */
int pl_finish_rows(pl_scope *scope);
/* Whether these rows name no array, and neither the value nor a check needs one through `it`. */
bool pl_is_scalar(const pl_scope *scope, pl_value value);
/* Finishes rows that name no array, and returns the slot that holds the value. */
int pl_finish_scalar(pl_scope *scope, pl_value value);
/* The same for each leaf; returns the value as it is read from those slots. */
pl_value pl_finish_scalars(pl_scope *scope, pl_value value);

/* The symbol's value in the current row. */
pl_value pl_use_symbol(pl_scope *scope, pl_symbol *symbol, pl_place place);
/* What `index` means. */
pl_value pl_use_index(pl_scope *scope, pl_place place);

/* Faults in the live rows where `condition` holds. `detail` is an integer or PL_NONE. */
void pl_check_rows(pl_scope *scope, int condition, int detail, pl_check check);
/* Faults unless the integer is at least 0 and less than the slot `check.ref`. */
void pl_check_position(pl_scope *scope, pl_value position, pl_check check);

#endif
