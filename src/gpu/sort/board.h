/* What the host and the sort's kernels both lay out. It uses the short type names that both have.
 *
 * A key is sorted by its bytes, from the lowest. Each byte is a digit, and has a place. */
#ifndef PLAIT_GPU_SORT_BOARD_H
#define PLAIT_GPU_SORT_BOARD_H

#define DIGITS 256
#define MAX_PLACES 8
/* The groups that count digits add their counts up in bundles of this many. */
#define BUNDLE 32

/* The head of a sort's device memory. After it come DIGITS counts for each place and bundle, and
 * all of that starts as 0. Then come DIGITS entries for each tile, or for each group if stepped. */
typedef struct {
    u32 varying; /* a bit for each place whose digit is not the same in all keys */
    u32 padding[62 - MAX_PLACES];
    u32 finished; /* groups of the last launch */
    u32 tickets[MAX_PLACES];
} sort_board_t;

/* A sort's flags. */
#define SOME_IN_PLACE 1
#define SOME_ELSEWHERE 2
#define NUMBERS_ROWS 4

#endif
