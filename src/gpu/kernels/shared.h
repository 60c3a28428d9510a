/* What the host and the kernels both lay out. It uses the short type names that both have. */
#ifndef PLAIT_GPU_KERNELS_SHARED_H
#define PLAIT_GPU_KERNELS_SHARED_H

#define SLOTS 192
#define CHECK_BITS 15
#define MAX_SIGNALS 256

typedef struct {
    u64 key; /* the row, then the check */
    u64 detail;
} fault_t;

/* The head of a launch's device memory. If the pass has checks, a fault_t for each tile follows.
 * Then come the tiles' totals. */
typedef struct {
    u32 tickets;       /* 0 between launches */
    u32 faulted;       /* the complement of the first tile with a fault; else 0 */
    u64 totals[SLOTS]; /* of a stepped pass */
    u64 padding[15];
} board_t;

/* Host memory that a chained launch writes, so that reading its results needs no copy. */
typedef struct {
    u64 totals[SLOTS];
    u32 finished[MAX_SIGNALS]; /* by group: the launch's stamp */
    u32 faulted;
} mailbox_t;

/* Stamps stay below it, as it marks a running total. */
#define IS_RUNNING 0x80000000U

/* The flags of a chained launch. */
#define SIGNALS 1
#define IS_IN_PLACE 2

/* A stepped pass keeps this many entries a phase: the tiles' totals and the levels above them. */
#define TREE_ENTRIES(tiles) (2 * (u64)(tiles) + 128)
#define CARRY_ENTRIES 64

#endif
