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
    PL_FIRST,    /* whether that is 0 */
    PL_LOAD,     /* the row's element of buffer `ref` */
    PL_EARLIER,  /* (load of buffer `ref`): the element before that; in row 0, anything */
    PL_GATHER,   /* (i64 position): that element of buffer `ref`, or 0 if outside it */
    PL_SEARCH,   /* (value, uniform i64 length): how many elements of buffer `ref`, converted to its
                  * type, sort before it or, if `bits` is 1, equal it */

    /* A loop's nodes stand together, in this order, with its body after PL_LOOP. */
    PL_VARIABLE, /* (first value, the variable before?) */
    PL_LOOP,     /* (last variable): opens a loop that runs slot `ref` times */
    PL_NEXT,     /* (variable, its next value, the PL_NEXT before?) */
    PL_REPEAT,   /* (loop, last PL_NEXT, any node to come after): closes it */
    PL_FINAL,    /* (variable, repeat): the value that the loop left */

    /* A joint fold has an operator of its own, made of the nodes that depend on a PL_OPERAND. */
    PL_OPERAND, /* `part` of the left value if `ref` is 0, else of the right */
    PL_PART,    /* (value, the operator's result, next part?); see pl_identity_of */

    /* Folds combine rows by `combine`, with the identity `bits`, in the fixed order. */
    PL_REDUCE, /* (value, mask?): the total goes to slot `ref` */
    PL_COUNT,  /* (PL_NONE, mask): the same for the rows in the mask, which it also numbers */
    PL_PREFIX, /* (value, mask?): what scans need to know of the rows before them */
    PL_JOINT, /* (first of `part` parts): a prefix, with totals from slot `ref` on unless PL_NONE */
    PL_SCAN,  /* (value, mask?, prefix), or (PL_NONE, PL_NONE, joint) for its `part` */
    PL_EXSCAN, /* likewise */

    PL_STORE, /* (value, mask?, count of that mask?): to buffer `ref`, as far as it has room. The
               * first `bits` rows in the mask, 0 or 1, are left out. */
    PL_TALLY, /* (integer, mask?, position): combined into that element of buffer `ref`, by PL_ADD,
               * PL_OR, PL_XOR or an unsigned PL_MAX. The pass first zeroes as many elements as slot
               * `bits` says, and leaves out the positions beyond them. */
    PL_CHECK  /* (integer detail?, condition): raises fault `ref` where the condition holds */
} pl_op;

/* What a joint fold's `bits` may say of its operator. */
enum {
    PL_REGROUPS = 1, /* any grouping of the rows gives the same bits */
    PL_RESTARTS =
        2, /* the last part, the only bool, has no PL_SCAN; if set on the right, right wins whole */
    PL_FORWARDS = 4, /* and otherwise left does */
    PL_COMMUTES = 8
};

enum { PL_NONE = -1, PL_OPERANDS = 3 };
enum { PL_VALUE, PL_MASK, PL_FOLD }; /* the operands of folds, scans, stores and checks */
enum { PL_COMBINED = 1, PL_LINK = 2, PL_POSITION = 2 }; /* and of parts and tallies */

enum {
    PL_MAX_NODES = 20000,
    PL_MAX_TEMPORARIES = 96,
    PL_MAX_COMPUTED = 128,
    PL_MAX_PARTS = 19, /* a tuple's values, a fault and its detail, and a run's start */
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
    uint8_t part;
    bool uniform; /* the same in every row */
    bool in_operator;
} pl_node;

typedef enum pl_pass_kind { PL_OVER_ROWS, PL_SORTS, PL_SCATTERS } pl_pass_kind;

/* The buffers and slots of a job in lang/whole.h. */
typedef struct pl_whole {
    int keys, values;         /* or a scatter's positions and values; a sort may have no values */
    int keys_out, values_out; /* or PL_NONE; a sort with no `values` for it numbers the rows */
    int identity;             /* a slot */
    int check;                /* the fault for a position out of range */
    pl_op combine;
    bool descending;
} pl_whole;

/* Uniform nodes come first, then the rest by phase. Loads are in phase 0. */
typedef struct pl_pass {
    pl_pass_kind kind;
    pl_whole whole; /* in place of nodes, unless it is over rows */
    pl_node *nodes;
    int node_count;
    int phase_count;
    int length;        /* the slot with the number of rows */
    bool on_scalars;   /* one row, to compute a scalar */
    bool only_guards;  /* all it does is to check the positions of the scatter that comes next */
    bool uses_buffers; /* false if slots are all it needs */
    bool reads[PL_MAX_BUFFERS], writes[PL_MAX_BUFFERS];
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
    bool has_strays; /* the last pass, a scatter on the CPU, may have met a position out of range */
    bool wrote_last_elements; /* the last pass saved its caller that; see pl_buffer */
    size_t scratch;           /* bytes of working memory that the last pass used */
} pl_job;

static inline bool pl_is_fold(const pl_node *node) {
    return node->op >= PL_REDUCE && node->op <= PL_JOINT;
}

/* How many totals it puts in the slots from `ref` on. */
static inline int pl_total_count(const pl_node *node) {
    if (node->op == PL_JOINT)
        return node->ref == PL_NONE ? 0 : node->part;
    return node->op == PL_REDUCE || node->op == PL_COUNT;
}

/* Whether a joint fold finds the first extreme, which `combine` then names. Such a fold has a mask?
 * as its second operand. Its second part has no value, and stands for the row's number. */
static inline bool pl_locates(const pl_node *joint) {
    return joint->combine == PL_MIN || joint->combine == PL_MAX;
}

/* Lists a joint fold's parts. Any other fold is its own only part. */
static inline int pl_parts_of(const pl_pass *pass, const pl_node *fold,
                              const pl_node *parts[PL_MAX_PARTS]) {
    parts[0] = fold->op == PL_JOINT ? &pass->nodes[fold->operands[0]] : fold;
    int count = 1;
    for (; count < fold->part; count++)
        parts[count] = &pass->nodes[parts[count - 1]->operands[PL_LINK]];
    return count;
}

static inline uint64_t pl_identity_of(const pl_node *part, const uint64_t *slots) {
    return part->combine == PL_SLOT ? slots[part->bits] : part->bits;
}

/* Sets the marks, one for each node of the pass, of just the nodes in a joint fold's operator. */
void pl_mark_operator(const pl_pass *pass, const pl_node *joint, bool *marks);

/* Whether any row may read any element of buffer `ref`. */
static inline bool pl_looks_up(const pl_node *node) {
    return node->op == PL_GATHER || node->op == PL_SEARCH;
}

static inline bool pl_writes_buffer(const pl_node *node) {
    return node->op == PL_STORE || node->op == PL_TALLY;
}

static inline bool pl_uses_buffer(const pl_node *node) {
    return (node->op >= PL_LOAD && node->op <= PL_SEARCH) || pl_writes_buffer(node);
}

static inline void pl_keep_first_fault(pl_fault *kept, pl_fault other) {
    if (other.row < kept->row)
        *kept = other;
}

#endif
