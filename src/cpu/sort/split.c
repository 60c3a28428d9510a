/* Moves a piece's rows into buckets, in order, and sorts each. A bucket is a run of bins, so the
 * buckets are of one size even where the keys are spread unevenly. */
#include "cpu/sort/sorter.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

/* Measured on Zen 3. */
enum {
    LEAST_ROOM = 1024,      /* the network is faster on fewer rows */
    FEW_BUCKETS = 256,      /* and moving rows is slower to more places than this */
    BUCKETS_TO_SPLIT = 128, /* how many to make if they will be too large for leaves */
    BATCH = 8
};

typedef struct pl_buckets {
    const pl_table *table;
    size_t count, starts[PL_MOST_BUCKETS + 1];
    _Atomic size_t next_to_sort;
} pl_buckets;

/* The most rows for a bucket of several bins. Two neighbours hold more than this together, which
 * bounds the number of buckets. */
static size_t room_in_bucket(size_t rows) {
    size_t room = LEAST_ROOM;
    while (room < PL_LEAF_ROWS && rows > room * FEW_BUCKETS)
        room *= 2;
    return rows <= room * (PL_MOST_BUCKETS / 2) ? room : rows / BUCKETS_TO_SPLIT;
}

static void plan_buckets(const pl_task *task, pl_buckets *buckets) {
    const size_t *totals = pl_bin_totals(task);
    size_t room = room_in_bucket(task->piece.count), last = 0, end = task->piece.first;
    buckets->starts[0] = end;
    for (size_t bin = 0; bin < task->bins; end += totals[bin++]) {
        if (bin > 0 && totals[bin] > 0 && end + totals[bin] > buckets->starts[last] + room)
            buckets->starts[++last] = end;
        task->workers[0].bucket_of_bin[bin] = (uint16_t)last;
    }
    buckets->count = last + 1;
    assert(buckets->count <= PL_MOST_BUCKETS);
    buckets->starts[buckets->count] = end;
}

/* In each bucket, a worker's rows follow those of the workers before it. */
static void place_cursors(const pl_task *task, pl_sort_worker *worker, int column) {
    const pl_buckets *buckets = task->buckets;
    char **cursors = worker->cursors[column];
    for (size_t bucket = 0; bucket < buckets->count; bucket++)
        cursors[bucket] = pl_element_at(buckets->table, column, buckets->starts[bucket]);
    ptrdiff_t stride = buckets->table->columns[column].stride;
    for (size_t bin = 0; worker > task->workers && bin < task->bins; bin++)
        cursors[task->workers[0].bucket_of_bin[bin]] += (ptrdiff_t)worker[-1].counts[bin] * stride;
}

typedef struct mover {
    const uint32_t *bins;
    const uint16_t *bucket_of_bin;
    char **cursors;
    ptrdiff_t stride;
    const char *from;
} mover;

/* Loads go ahead of the stores, whose addresses are known late and would hold them up. */
static inline __attribute__((always_inline)) void move_batch(mover job, size_t first, size_t count,
                                                             size_t size) {
    char **cursors[BATCH], *places[BATCH];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        cursors[i] = &job.cursors[job.bucket_of_bin[job.bins[first + i]]];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        places[i] = *cursors[i];
        *cursors[i] += job.stride;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        memcpy(places[i], job.from + (first + i) * size, size);
        __builtin_prefetch(places[i] + PL_CACHE_LINE, 1);
    }
}

static inline __attribute__((always_inline)) void move(mover job, size_t count, size_t size) {
    size_t first = 0;
    for (; first + BATCH <= count; first += BATCH)
        move_batch(job, first, BATCH, size);
    for (; first < count; first++)
        move_batch(job, first, 1, size);
}

static void move_column(const pl_task *task, pl_sort_worker *worker, pl_piece tile, int column) {
    mover job = {worker->bins, task->workers[0].bucket_of_bin, worker->cursors[column],
                 task->buckets->table->columns[column].stride,
                 pl_read_column(task->sorter, tile, column, worker->staging)};
    size_t size = task->sorter->sizes[column];
    if (size == 1)
        move(job, tile.count, 1);
    else if (size == 2)
        move(job, tile.count, 2);
    else if (size == 4)
        move(job, tile.count, 4);
    else
        move(job, tile.count, 8);
}

static void move_share(const pl_task *task, pl_sort_worker *worker, pl_piece share) {
    for (int column = 0; column < task->sorter->columns; column++)
        place_cursors(task, worker, column);
    for (size_t done = 0; done < share.count; done += PL_SORT_TILE) {
        pl_piece tile = pl_part_of(share, done, PL_SORT_TILE);
        pl_find_bins(task, worker, tile);
        for (int column = 0; column < task->sorter->columns; column++)
            move_column(task, worker, tile, column);
    }
}

static pl_piece bucket_at(const pl_buckets *buckets, size_t bucket) {
    size_t first = buckets->starts[bucket];
    return (pl_piece){buckets->table, first, buckets->starts[bucket + 1] - first};
}

/* Whether the others would wait too long for one thread to sort it. */
static bool needs_team(const pl_task *task, pl_piece bucket) {
    return pl_sort_threads(bucket.count, task->shares) > 1 &&
           bucket.count > task->piece.count / (size_t)task->shares / 2;
}

static void sort_small_buckets(void *shared, int share) {
    const pl_task *task = shared;
    pl_buckets *buckets = task->buckets;
    for (size_t next; (next = atomic_fetch_add(&buckets->next_to_sort, 1)) < buckets->count;) {
        if (!needs_team(task, bucket_at(buckets, next)))
            pl_sort_piece(task->sorter, bucket_at(buckets, next), &task->workers[share], 1);
    }
}

void pl_split_piece(pl_task *task) {
    const pl_sorter *sorter = task->sorter;
    const pl_table *from = task->piece.table;
    bool is_in_output = from == &sorter->output || (from == &sorter->input && sorter->is_in_place);
    pl_buckets buckets = {.table = is_in_output ? &sorter->copy : &sorter->output};
    task->buckets = &buckets;
    plan_buckets(task, &buckets);
    pl_run_sort_step(task, move_share);
    pl_share_out(sorter->team, task->shares, sort_small_buckets, task);
    for (size_t bucket = 0; bucket < buckets.count; bucket++) {
        if (needs_team(task, bucket_at(&buckets, bucket)))
            pl_sort_piece(sorter, bucket_at(&buckets, bucket), task->workers, task->shares);
    }
    task->buckets = NULL;
}
