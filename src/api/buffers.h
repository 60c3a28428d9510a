/* The state of one call, and what it does with the memory behind its buffers. */
#ifndef PLAIT_API_BUFFERS_H
#define PLAIT_API_BUFFERS_H

#include "api/args.h"
#include "api/context.h"

typedef struct pl_call_buffer {
    const plait_data *data;
    plait_array *made;  /* by the call: a temporary, a copied input or a new output */
    plait_data section; /* what `data` points to, unless that is an argument */
    bool is_held;       /* its view must be let go */
} pl_call_buffer;

typedef struct pl_call_state {
    plait_context *context;
    const pl_plan *plan;
    const plait_arg *args;
    pl_space *space; /* where passes over rows run */
    int requirements_met;
    size_t temporary_bytes;
    bool may_overlap; /* an output's extent meets another */
    bool has_arrays;  /* false while every buffer is a span */
    pl_job job;
    pl_call_buffer buffers[PL_MAX_BUFFERS];
    pl_extent extents[PLAIT_MAX_BINDINGS];
} pl_call_state;

/* Refuses outputs that overlap each other. */
plait_status pl_check_outputs_apart(const pl_call_state *c);
/* Arranges for inputs to read as they were at the call, whatever outputs do to their memory. */
plait_status pl_protect_inputs(pl_call_state *c);

/* Finds the views of a pass's arrays, in `space` as far as it has room. Spans need none. */
plait_status pl_find_views(pl_call_state *c, int number, pl_space *space);
void pl_let_views_go(pl_call_state *c);
/* These two follow pass `number`; the first while it still has its views. */
plait_status pl_write_last_elements(pl_call_state *c, int number);
void pl_free_spent_temporaries(pl_call_state *c, int number);
/* Notes that a buffer's first elements were written, and that later passes need no others. */
plait_status pl_note_written(pl_call_state *c, int buffer, size_t count);
plait_status pl_write_scalar(pl_call_state *c, int output);

#endif
