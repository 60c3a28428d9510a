/* What the language hands to a back end: passes, each a list of typed nodes over numbered rows.
 *
 * Node types are bool, i32, u32, i64, u64, f32 and f64; narrower ones exist only in buffers.
 * A filter moves nothing: it is a bool mask that folds and stores take as an operand. */
#ifndef PLAIT_LANG_IR_H
#define PLAIT_LANG_IR_H

#include "core/types.h"
#include "core/view.h"

/* Operations with a function of that name in src/ops. The operands have one type. */
#define PL_SCALAR_OPS(X)        \
    X(ADD, add)                 \
    X(SUB, sub)                 \
    X(MUL, mul)                 \
    X(DIV, div)                 \
    X(REM, rem)                 \
    X(MIN, min)                 \
    X(MAX, max)                 \
    X(AND, bit_and)             \
    X(OR, bit_or)               \
    X(XOR, bit_xor)             \
    X(SHIFT_LEFT, shift_left)   \
    X(SHIFT_RIGHT, shift_right) \
    X(EQUAL, equal)             \
    X(UNEQUAL, unequal)         \
    X(LESS, less)               \
    X(AT_MOST, at_most)         \
    X(NEGATE, negate)           \
    X(ABS, abs)                 \
    X(SQRT, sqrt)               \
    X(FMA, fma)                 \
    X(SCRAMBLE, scramble)       \
    X(RANDOM, random)

#define PL_OP_CONSTANT(constant, name) PL_##constant,

/* Operands are in brackets; `mask?` may be PL_NONE. */
typedef enum pl_op {
    PL_SCALAR_OPS(PL_OP_CONSTANT) /* first, so that they can index tables */
    PL_SELECT,                    /* (condition, if true, if false) */
    PL_CAST,                      /* (value), neither from nor to bool */

    PL_CONSTANT, /* `bits` */
    PL_SLOT,     /* the scalar in slot `ref` */
    PL_INDEX,    /* the row's number */
    PL_LOAD,     /* the row's element of buffer `ref` */
    PL_GATHER,   /* (i64 position): that element of buffer `ref`, or 0 if outside it */

    PL_LOOP,   /* (first value): opens a loop that runs slot `ref` times */
    PL_REPEAT, /* (loop, next value, any node to come after): closes it; the last value */

    /* Folds combine rows by `combine`, with the identity `bits`, in the fixed order. */
    PL_REDUCE, /* (value, mask?): the total goes to slot `ref` */
    PL_COUNT,  /* (PL_NONE, mask): the same for the rows in the mask, which it also numbers */
    PL_PREFIX, /* (value, mask?): what scans need to know of the rows before them */
    PL_SCAN,   /* (value, mask?, prefix) */
    PL_EXSCAN, /* (value, mask?, prefix) */

    PL_STORE, /* (value, mask?, count of that mask?): to buffer `ref`, as far as it has room */
    PL_CHECK  /* (i64 detail?, condition): raises fault `ref` where the condition holds */
} pl_op;

enum { PL_NONE = -1, PL_OPERANDS = 3 };
enum { PL_VALUE, PL_MASK, PL_FOLD }; /* the operands of folds, scans, stores and checks */

enum {
    PL_MAX_NODES = 20000,
    PL_MAX_TEMPORARIES = 32,
    PL_MAX_COMPUTED = 128,
    /* Binding i has buffer i and slot i, which holds a scalar's value or an array's length. */
    PL_MAX_BUFFERS = PLAIT_MAX_BINDINGS + PL_MAX_TEMPORARIES,
    PL_MAX_SLOTS = PLAIT_MAX_BINDINGS + PL_MAX_COMPUTED
};

typedef struct pl_node {
    uint64_t bits;
    int32_t operands[PL_OPERANDS]; /* earlier nodes */
    int32_t ref;
    uint16_t phase;  /* how many folds must finish, one after another, before it can run */
    uint8_t op;      /* a pl_op */
    uint8_t type;    /* a plait_type */
    uint8_t combine; /* a fold's pl_op */
    uint8_t stored;  /* the element type of buffer `ref` */
    bool uniform;    /* the same in every row */
} pl_node;

/* Uniform nodes come first, then the rest by phase. Loads are in phase 0. */
typedef struct pl_pass {
    pl_node *nodes;
    int node_count;
    int phase_count;
    int length;        /* the slot with the number of rows */
    bool on_scalars;   /* one row, to compute a scalar */
    bool uses_buffers; /* false if slots are all it needs */
    bool reads[PL_MAX_BUFFERS];
} pl_pass;

typedef struct pl_fault {
    uint64_t row; /* UINT64_MAX if there was none */
    uint64_t detail;
    int check;
} pl_fault;

/* One call's data. A back end reads and writes it as the pass says. */
typedef struct pl_job {
    pl_view buffers[PL_MAX_BUFFERS];
    uint64_t slots[PL_MAX_SLOTS];
    pl_fault fault;          /* in the lowest row, and there the first to happen */
    bool has_managed_memory; /* the host may touch it only once the driver says a launch is over */
    size_t scratch;          /* bytes of working memory that the last pass used */
} pl_job;

static inline bool pl_is_fold(const pl_node *node) {
    return node->op >= PL_REDUCE && node->op <= PL_PREFIX;
}

/* Whether it is a fold whose total goes to slot `ref`. */
static inline bool pl_has_total(const pl_node *node) {
    return node->op == PL_REDUCE || node->op == PL_COUNT;
}

static inline bool pl_uses_buffer(const pl_node *node) {
    return node->op == PL_LOAD || node->op == PL_GATHER || node->op == PL_STORE;
}

static inline void pl_keep_first_fault(pl_fault *kept, pl_fault other) {
    if (other.row < kept->row)
        *kept = other;
}

#endif
