/* One run of a program, and each thread's part in it. */
#ifndef PLAIT_CPU_WORKER_H
#define PLAIT_CPU_WORKER_H

#include "core/util.h"
#include "cpu/program.h"

/* Lets the chunks through one phase's trade in order. */
typedef struct pl_turn {
    _Alignas(PL_CACHE_LINE) _Atomic size_t chunk;
} pl_turn;

/* A value of a joint fold. */
typedef struct pl_totals {
    uint64_t parts[PL_MAX_PARTS];
} pl_totals;

/* The chunks that have traded. */
typedef struct pl_joint_carry {
    pl_totals running;
    struct {
        pl_totals start, total;
    } blocks[64];
} pl_joint_carry;

typedef struct pl_run {
    const pl_cpu_program *program;
    pl_job *job;
    size_t rows, tile, chunk, chunk_count, tree_bytes, level_entries;
    int threads;
    bool is_beyond_l2;
    bool is_large; /* bound by main memory, so inputs are prefetched */
    bool overlaps; /* each thread has two workers */
    bool streams;  /* outputs are written past the cache */
    pl_joint_carry *joint_carries;
    char *tables; /* of the tallies, for each worker but the first */
    size_t table_bytes;

    /* Shared between threads; unused if there is one. */
    pl_turn *turns;         /* by phase */
    pl_carry *carries;      /* by fold: the chunks that have traded */
    uint64_t *chunk_totals; /* by chunk, then fold: of the folds that nothing waits for */
} pl_run;

static inline size_t pl_worker_count(const pl_run *run, int threads) {
    return (size_t)threads << run->overlaps;
}

/* A register's address for a row is base + (row & wrap) * bits / 8. */
typedef struct pl_cursor {
    char *base;
    size_t wrap, bits;
} pl_cursor;

typedef struct pl_fold_state {
    uint64_t before, after; /* the totals at the two ends of the chunk */
    uint64_t running[2];    /* of an integer exscan and scan */
    pl_carry carry;
} pl_fold_state;

typedef struct pl_store_state {
    _Alignas(PL_CACHE_LINE) char line[PL_CACHE_LINE]; /* streamed once it is full */
    size_t held;
    size_t position, limit; /* the part of the output that the chunk has yet to fill */
    bool skips;             /* the next row is left out */
} pl_store_state;

typedef struct pl_joint_ends {
    pl_totals before, after; /* the chunk; until the trade, `after` is its own total */
} pl_joint_ends;

/* The entries at which a joint fold's operator reads and writes. */
typedef struct pl_climb {
    size_t operands[2], results[2];
    bool goes_down;
} pl_climb;

typedef struct pl_worker {
    const pl_run *run;
    bool is_alone;
    size_t number, chunk_step;
    pl_fault fault;
    /* A last, partial block goes through registers, so that no loop runs past a buffer's end. */
    pl_cursor *whole_cursors, *partial_cursors;
    pl_fold_state *folds;
    pl_store_state *stores;
    pl_joint_ends *joint_ends;
    pl_climb climb;
    char *trees, *levels;
    char *staging[2]; /* a tile each */
} pl_worker;

/* The rows that a step is run for: whole blocks, or less than one. */
typedef struct pl_tile {
    size_t first, rows, blocks;
    pl_cursor *cursors;
    const void *wanted; /* input to prefetch meanwhile, or NULL */
} pl_tile;

static inline const void *pl_wanted(const pl_tile *tile, const void *otherwise) {
    return tile->wanted ? tile->wanted : otherwise;
}

static inline void *pl_address(const pl_tile *tile, int reg) {
    const pl_cursor *cursor = &tile->cursors[reg];
    return cursor->base + (tile->first & cursor->wrap) * cursor->bits / 8;
}

static inline bool pl_is_in_buffer(const pl_tile *tile, int reg) {
    return tile->cursors[reg].wrap == SIZE_MAX;
}

static inline char *pl_element(const pl_view *view, size_t position) {
    return (char *)view->memory + (ptrdiff_t)position * view->stride;
}

/* steps.c */
void pl_run_steps(pl_worker *worker, const pl_step *step, const pl_step *end, const pl_tile *tile);
void pl_run_uniform_steps(pl_worker *worker);
/* Runs `chunk` and every chunk_step'th after it. */
void pl_run_chunks(pl_worker *worker, size_t chunk);
/* The same by two workers in turn. One reads its chunk while the other writes, tile for tile,
 * which keeps memory busy in both directions. */
void pl_run_chunks_overlapped(pl_worker *worker, pl_worker *next, size_t chunk);

/* folds.c */
size_t pl_tree_bytes(size_t chunk);
void pl_start_folds(pl_worker *worker);
void pl_fold_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_scan_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);
/* Follows a phase: gives out the chunk's totals, and takes in those of the chunks before. */
void pl_trade_totals(pl_worker *worker, int phase, size_t chunk, size_t rows);
/* Puts the totals in their slots. `last` ran the last chunk. */
void pl_finish_folds(const pl_worker *last);

/* joints.c */
size_t pl_level_entries(size_t chunk);
void pl_start_joints(const pl_run *run);
void pl_give_part(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_take_part(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_fetch_operand(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_deliver_result(pl_worker *worker, const pl_step *step, const pl_tile *tile);
/* These follow a phase over a chunk. Chunks take turns for the second. */
void pl_climb_joint(pl_worker *worker, const pl_joint *joint, size_t rows);
void pl_trade_joint(pl_worker *worker, const pl_joint *joint, size_t chunk, size_t rows);
void pl_descend_joint(pl_worker *worker, const pl_joint *joint, size_t rows);
void pl_finish_joints(const pl_run *run);

/* locate.c */
void pl_locate_in_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);

/* tallies.c */
/* Sets `table_bytes`, and returns how many of the threads repay their tables. */
int pl_size_tallies(pl_run *run, int threads);
void pl_start_tallies(const pl_run *run);
void pl_tally_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_finish_tallies(const pl_run *run, size_t workers);

/* memory.c */
void pl_load_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_gather_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_search_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_start_store(pl_worker *worker, const pl_step *step, size_t first, size_t rows);
void pl_store_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile);
void pl_finish_store(pl_worker *worker, const pl_step *step);

#endif
