/* A pass, translated into steps that each run one loop over a tile of rows.
 *
 * Rows are handed to threads in chunks of many tiles. A thread runs one phase over its whole
 * chunk, trades totals with the other threads, and goes on to the next phase. */
#ifndef PLAIT_CPU_PROGRAM_H
#define PLAIT_CPU_PROGRAM_H

#include "cpu/cpu.h"

typedef enum pl_step_kind {
    PL_STEP_MAP,
    PL_STEP_FILL,
    PL_STEP_INDEX,
    PL_STEP_FIRST,
    PL_STEP_LOAD,
    PL_STEP_EARLIER,
    PL_STEP_GATHER,
    PL_STEP_SEARCH,
    PL_STEP_LOOP,
    PL_STEP_REPEAT,
    PL_STEP_FOLD,
    PL_STEP_SCAN,
    PL_STEP_GIVE_PART, /* to a joint fold */
    PL_STEP_TAKE_PART, /* of its scan */
    PL_STEP_LOCATE,
    PL_STEP_OPERAND,
    PL_STEP_RESULT, /* of its operator */
    PL_STEP_STORE,
    PL_STEP_TALLY,
    PL_STEP_CHECK
} pl_step_kind;

typedef struct pl_step {
    pl_map_loop *loop;
    pl_sum_loop *sum; /* if set, whole blocks are folded by it, from `merged` */
    int merged[PL_SUM_OPERANDS];
    const pl_node *node;
    int out, in[PL_OPERANDS]; /* registers; 0, a uniform dummy, where there is none */
    int fold;                 /* that it feeds or depends on */
    int other;       /* a loop's other end, as a distance; which store, tally, joint or part */
    int phase;       /* -1 for uniform steps, which run once; past the last for operators */
    uint8_t kind;    /* a pl_step_kind */
    uint8_t varying; /* as for pl_map_loop */
    uint8_t merged_varying;
    bool may_be_direct; /* a store whose value can be computed straight into its buffer */
    bool is_merged;     /* a sum does its work, except in a partial block */
} pl_step;

/* A borrowed register has no memory: its step points it into a joint fold's levels. */
typedef enum pl_lifetime {
    PL_UNIFORM,
    PL_IN_TILE,
    PL_IN_CHUNK,
    PL_BORROWED,
    PL_LIFETIMES
} pl_lifetime;

/* Where a value lives, unless it is read or written directly in `buffer`. */
typedef struct pl_register {
    pl_lifetime lifetime;
    unsigned bits;   /* per row */
    unsigned offset; /* in bits per row, among the registers of its lifetime */
    int buffer;      /* or PL_NONE */
    bool is_output;
    bool is_narrow; /* the buffer's elements are narrower, so they always need converting */
} pl_register;

typedef struct pl_fold {
    const pl_node *node;
    const pl_fold_loops *loops;
    unsigned tree;      /* for a float scan: which of the worker's trees holds its levels */
    bool is_waited_for; /* a later phase needs the total of the chunks before */
} pl_fold;

typedef struct pl_joint_part {
    const pl_node *node;
    const pl_move_loops *moves;
    size_t size, offset; /* the bytes of one of its values, and of one of each part before it */
} pl_joint_part;

typedef struct pl_joint {
    const pl_node *node;
    int first_part;
    int first_step, end_step; /* of its operator */
    bool is_scanned;
} pl_joint;

struct pl_cpu_program {
    const pl_pass *pass;
    const pl_loops *loops;
    pl_step *steps;
    int *phase_starts; /* for each phase, for the operators, and their end */
    pl_register *registers;
    pl_fold *folds;
    pl_joint *joints;
    pl_joint_part *parts;
    const pl_node *tallies[PL_MAX_TEMPORARIES];
    int step_count, register_count, fold_count, store_count, tree_count;
    int joint_count, part_count, tally_count;
    size_t part_bytes; /* of all the parts */
    unsigned row_bits[PL_LIFETIMES];
    unsigned read_bytes, written_bytes; /* per row */
    size_t tile;
    bool uses_floats;
};

/* Lets sums take over the maps whose results only they use. */
plait_status pl_merge_sums(pl_cpu_program *program);
/* Sets each register's lifetime and offset, and `row_bits`. */
plait_status pl_assign_registers(pl_cpu_program *program);

#endif
