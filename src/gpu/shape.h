/* How a pass is laid over a GPU's threads. The tuning lives here, apart from the kernels. */
#ifndef PLAIT_GPU_SHAPE_H
#define PLAIT_GPU_SHAPE_H

#include "gpu/driver.h"
#include "lang/ir.h"

/* A pass has a kernel for each combination of these that its calls need. */
enum {
    PL_CHAINED = 0,     /* one launch; see kernels/chained.cl */
    PL_LOOKS_AHEAD = 1, /* the same, for so many rows that memory is the limit */
    PL_HOLDS_MORE = 2,  /* the same where looking ahead is not possible: more rows to each wait */
    PL_STEPPED = 3,     /* see kernels/stepped.cl */
    PL_SCHEDULES = 3,   /* the bits that hold one of the above */
    PL_WIDE_COUNTS = 4, /* 2^32 rows or more */
    PL_UNALIGNED = 8,   /* a buffer is not aligned for wide accesses */
    PL_FEW_ROWS = 16,   /* so few that a shorter kernel is a quicker one */
    PL_VARIANTS = 32
};

enum { PL_MOST_FEW_ROWS = 2048, PL_WIDEST_SPAN = 4, PL_WIDEST_ACCESS = 16 };

typedef struct pl_gpu_shape {
    int variant;
    int lanes, threads, runs, span;
    int resident_groups; /* on one processor; it caps each thread's registers */
    size_t tile_rows;    /* with one lane, of a span: the tile is then chosen for each launch */
    size_t lag;          /* in tiles, if looking ahead; 0 if that would not pay */
    size_t lead;         /* how many tiles ahead a group prefetches; 0 if it does not */
    int pause;           /* nanoseconds between publishing a total and looking back */
    int fold_words, widest_fold;   /* in all phases, and in one */
    int packed_runs, packed_bytes; /* how many runs' kept rows are stored together; of a row */
    int tallies, table_size;       /* each one's room in local memory, in u64 */
    bool takes_tiles;              /* a group may do several, as none waits for another */
    bool writes_last_elements;     /* of the stores that skip a row, as it reports the totals */
    bool is_light, has_masked_store, has_checks;
} pl_gpu_shape;

pl_gpu_shape pl_shape_pass(const pl_pass *pass, const pl_device_facts *facts, int variant,
                           int max_threads);

static inline bool pl_is_stepped(const pl_gpu_shape *shape) {
    return (shape->variant & PL_SCHEDULES) == PL_STEPPED;
}

static inline int pl_words_of_part(const pl_node *part, int variant) {
    return part->op == PL_COUNT && !(variant & PL_WIDE_COUNTS)
               ? 1
               : pl_types[pl_working_type(part->type)].size / 4;
}

int pl_words_of_fold(const pl_pass *pass, const pl_node *fold, int variant);

/* Whether the node is a fold that must follow the fixed order. */
static inline bool pl_is_ordered(const pl_node *node) {
    return node->op == PL_JOINT ? !(node->bits & PL_REGROUPS)
                                : pl_is_fold(node) && pl_is_float(node->type);
}

static inline bool pl_packs_rows(const pl_node *node) {
    return node->op == PL_STORE && node->operands[PL_MASK] != PL_NONE;
}

static inline bool pl_skips_row(const pl_node *node) {
    return node->op == PL_STORE && node->bits > 0;
}

/* Whether each thread moves a span of the buffer's elements at once. */
static inline bool pl_moves_spans(const pl_node *node) {
    return node->op == PL_LOAD || (node->op == PL_STORE && !pl_packs_rows(node));
}

#endif
