/* What the host and the kernels both lay out. It uses the short type names that both have. */
#ifndef PLAIT_GPU_KERNELS_SHARED_H
#define PLAIT_GPU_KERNELS_SHARED_H

/* A fault's key is its row, then its check. */
#define CHECK_BITS 15
#define ROW_BITS 41

#define MAX_SIGNALS 256

/* In device memory, all zero between launches. The tree of tile totals follows it. */
typedef struct {
    u32 tickets, unused;
    /* Word i is the complement of the lowest key, with byte i of its detail below. Each can be
     * raised on its own, and all end up from the same fault. */
    u64 fault[8];
    u64 padding[7];
} board_t;

/* In host memory that the device can write, so that reading a result needs no copy. */
typedef struct {
    u64 totals[192];           /* by slot */
    u32 finished[MAX_SIGNALS]; /* by group: the launch's stamp */
    u32 faulted;
} mailbox_t;

#endif
