/* A program, planned for one signature: its passes, and what to check between them. */
#ifndef PLAIT_LANG_PLAN_H
#define PLAIT_LANG_PLAN_H

#include "lang/ir.h"

typedef enum pl_shape {
    PL_ARRAY,
    PL_SCALAR,
    /* Numbers. An integer's size decides the types it can take, so it is part of the signature. */
    PL_REAL,
    PL_FITS_I32_AND_U32,
    PL_FITS_I32,
    PL_FITS_U32,
    PL_FITS_I64_AND_U64,
    PL_FITS_I64,
    PL_FITS_U64
} pl_shape;

/* All that a plan may depend on about an argument. */
typedef struct pl_binding {
    const char *name;
    uint8_t role;  /* a plait_role */
    uint8_t type;  /* a plait_type; unused for PLAIT_ROLE_OUT_NEW */
    uint8_t shape; /* a pl_shape */
} pl_binding;

/* A piece of the program's text. */
typedef struct pl_place {
    int at, length;
} pl_place;

typedef struct pl_slot {
    bool is_constant;
    uint64_t constant;
    int ready; /* how many passes run before it is known */
} pl_slot;

typedef struct pl_buffer {
    plait_type type;
    int stored_in;        /* the first pass to write it, or PL_NONE */
    int last_read_in;     /* likewise */
    int last_gathered_in; /* by a row other than its own */
    int length;           /* if stored or an output: the slot with the number of elements */
    int room;             /* if stored: a slot with at least that many, known beforehand */
    int value;            /* if the output is a scalar: its slot; else PL_NONE */
    int last;             /* the slot with a last element that the store leaves out; else PL_NONE */
    bool is_tallied;
} pl_buffer;

typedef enum pl_need { PL_NEED_NOT_NEGATIVE, PL_NEED_EQUAL, PL_NEED_ROOM } pl_need;

/* A condition on slots, tested as soon as they are known. */
typedef struct pl_requirement {
    pl_need need;
    int slots[2];       /* for PL_NEED_ROOM, the length and then the output */
    pl_place places[2]; /* what the message calls them */
    int ready;
} pl_requirement;

typedef enum pl_fault_kind {
    PL_DIVISION_BY_ZERO,
    PL_OUT_OF_RANGE,
    PL_NO_SUCH_SLOT,
    PL_NO_SUCH_BIN,
    PL_DOES_NOT_FIT,
    PL_NEGATIVE_COUNT,
    PL_TOO_MANY_ROWS,
    PL_NO_ROWS
} pl_fault_kind;

typedef struct pl_check {
    pl_fault_kind kind;
    pl_place place;
    bool on_scalars;
    bool detail_is_unsigned;
    int ref; /* does not fit: the output's type; else the slot with the length, if one matters */
} pl_check;

typedef struct pl_plan {
    char *text;
    pl_pass *passes;
    pl_requirement *requirements; /* in the order in which they become ready */
    pl_check *checks;
    plait_result_info *results;
    int pass_count, requirement_count, check_count, result_count;
    int binding_count, buffer_count, slot_count;
    int output_count;
    bool has_temporaries, has_last_elements;
    uint8_t outputs[PLAIT_MAX_BINDINGS];
    pl_buffer buffers[PL_MAX_BUFFERS];
    pl_slot slots[PL_MAX_SLOTS];
} pl_plan;

pl_shape pl_shape_of_integer(pl_wide value);

plait_status pl_plan_build(const char *text, const pl_binding *bindings, int binding_count,
                           pl_plan **plan);
void pl_plan_free(pl_plan *plan);

static inline bool pl_is_met(const pl_requirement *requirement, const pl_job *job) {
    uint64_t a = job->slots[requirement->slots[0]], b = job->slots[requirement->slots[1]];
    return requirement->need == PL_NEED_EQUAL
               ? a == b
               : a <= (requirement->need == PL_NEED_ROOM ? b : INT64_MAX);
}

/* Fails with the reason that the job does not meet the requirement. */
plait_status pl_plan_report_unmet(const pl_plan *plan, const pl_requirement *requirement,
                                  const pl_job *job);
/* Fails with a description of the job's fault. */
plait_status pl_plan_report_fault(const pl_plan *plan, const pl_job *job);

#endif
