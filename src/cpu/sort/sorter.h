/* What the parts of the sort share.
 *
 * A piece of the rows is split into buckets by the highest bits in which its keys differ, and so on
 * until it is a leaf, which a sorting network finishes. Each split moves the rows between the
 * output and one copy. */
#ifndef PLAIT_CPU_SORT_SORTER_H
#define PLAIT_CPU_SORT_SORTER_H

#include "core/view.h"
#include "cpu/sort/loops.h"
#include "cpu/sort/team.h"

enum { PL_KEYS, PL_VALUES, PL_COLUMNS };

enum {
    PL_SORT_TILE = 2048, /* rows of a longer piece that are read at a time */
    PL_MOST_BINS = 1 << 16,
    PL_SPLIT_BITS = 12,
    PL_MOST_BUCKETS = 1024
};

/* A place for every row. A column with no memory holds each row's number. */
typedef struct pl_table {
    pl_view columns[PL_COLUMNS];
} pl_table;

/* Rows that will fill the same places in the output as they do now in `table`. */
typedef struct pl_piece {
    const pl_table *table;
    size_t first, count;
} pl_piece;

typedef struct pl_sorter {
    const pl_key_loops *loops;
    uint64_t flip;
    bool has_floats;
    uint64_t zero_rank, nan_rank;
    int columns;
    size_t sizes[PL_COLUMNS];
    pl_table input, output, copy;
    bool is_in_place; /* in either column */
    pl_team *team;
} pl_sorter;

/* One thread's memory, which holds nothing from one piece to the next. */
typedef union pl_sort_worker {
    struct {
        pl_tags tags;
        uint64_t ranks[PL_LEAF_ROWS], staging[PL_LEAF_ROWS];
    } leaf;
    struct {
        uint64_t ranks[PL_SORT_TILE], staging[PL_SORT_TILE];
        uint32_t bins[PL_SORT_TILE];
        char *cursors[PL_COLUMNS][PL_MOST_BUCKETS];
        uint16_t bucket_of_bin[1 << PL_SPLIT_BITS];
        size_t counts[PL_MOST_BINS];
        pl_survey survey;
    };
} pl_sort_worker;

/* The sorting of a piece that is longer than a leaf, in steps. Each worker has a share of it. */
typedef struct pl_task {
    const pl_sorter *sorter;
    pl_piece piece;
    pl_sort_worker *workers;
    int shares;
    pl_survey survey;
    int shift; /* a row's bin is (rank - survey.low) >> shift */
    size_t bins;
    struct pl_buckets *buckets;
} pl_task;

typedef void pl_sort_step(const pl_task *task, pl_sort_worker *worker, pl_piece share);

/* piece.c */
int pl_sort_threads(size_t rows, int most);
void pl_sort_piece(const pl_sorter *sorter, pl_piece piece, pl_sort_worker *workers, int threads);
void pl_run_sort_step(const pl_task *task, pl_sort_step *step);
/* Fills the worker's `bins`. */
void pl_find_bins(const pl_task *task, pl_sort_worker *worker, pl_piece tile);

/* split.c, once each worker's `counts` cover its own share and those before it */
void pl_split_piece(pl_task *task);

/* columns.c. `staging` has room for a column of the piece. */

/* The elements side by side: where they are if they already lie so, or else in `staging`. */
const void *pl_read_column(const pl_sorter *sorter, pl_piece piece, int column, uint64_t *staging);
void pl_rank_keys(const pl_sorter *sorter, pl_piece piece, void *ranks, uint64_t *staging);
void pl_output_as_is(const pl_sorter *sorter, pl_piece piece, uint64_t *staging);
/* Outputs the keys whose ranks are `low` plus each tag. */
void pl_output_tags(const pl_sorter *sorter, pl_piece piece, const uint32_t *tags, uint64_t low,
                    uint64_t *staging);
/* Outputs the piece's rows that `order` lists. `spare` is as large as `staging`. */
void pl_output_in_order(const pl_sorter *sorter, pl_piece piece, const uint32_t *order,
                        uint64_t *staging, uint64_t *spare);

static inline char *pl_element_at(const pl_table *table, int column, size_t row) {
    return (char *)table->columns[column].memory + (ptrdiff_t)row * table->columns[column].stride;
}

static inline pl_piece pl_part_of(pl_piece piece, size_t offset, size_t most) {
    return (pl_piece){piece.table, piece.first + offset, PL_MIN_OF(most, piece.count - offset)};
}

static inline const size_t *pl_bin_totals(const pl_task *task) {
    return task->workers[task->shares - 1].counts;
}

/* Whether the rows can be rebuilt from their ranks. Zeros and NaNs differ in more than that. */
static inline bool pl_ranks_suffice(const pl_sorter *sorter, pl_survey survey) {
    bool spans_zero = survey.low <= sorter->zero_rank && sorter->zero_rank <= survey.high;
    return sorter->columns == 1 &&
           !(sorter->has_floats && (spans_zero || survey.high == sorter->nan_rank));
}

#endif
