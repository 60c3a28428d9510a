/* Looks at a piece's keys and chooses how to sort it. */
#include "cpu/sort/sorter.h"

#include <string.h>

enum {
    ROWS_PER_THREAD = 8192,
    /* Bins are much smaller than buckets, so that those come out nearly full. */
    ROWS_PER_SPLIT_BIN = 64,
    /* With fewer rows in each share, the bins of a counting sort cost more than they save. */
    ROWS_PER_COUNTED_BIN = 4
};

int pl_sort_threads(size_t rows, int most) {
    return rows <= PL_LEAF_ROWS ? 1 : (int)PL_MIN_OF(rows / ROWS_PER_THREAD, (size_t)most);
}

static void sort_leaf(const pl_sorter *sorter, pl_piece leaf, pl_sort_worker *worker) {
    const pl_key_loops *loops = sorter->loops;
    pl_tags *tags = &worker->leaf.tags;
    uint64_t *ranks = worker->leaf.ranks, *staging = worker->leaf.staging;
    pl_rank_keys(sorter, leaf, ranks, staging);
    pl_survey survey = loops->survey(ranks, leaf.count);
    if (survey.is_sorted) {
        pl_output_as_is(sorter, leaf, staging);
    } else if (survey.high - survey.low <= UINT32_MAX && pl_ranks_suffice(sorter, survey)) {
        loops->tag(tags->unsorted, ranks, leaf.count, survey.low, 0);
        loops->sort_tags(tags->sorted, tags->unsorted, leaf.count);
        pl_output_tags(sorter, leaf, tags->sorted, survey.low, staging);
    } else {
        loops->order(tags, ranks, leaf.count, survey);
        pl_output_in_order(sorter, leaf, tags->sorted, staging, ranks);
    }
}

typedef struct step_call {
    const pl_task *task;
    pl_sort_step *step;
} step_call;

static void call_step(void *shared, int share) {
    const step_call *call = shared;
    const pl_task *task = call->task;
    size_t each = pl_divide_up(task->piece.count, (size_t)task->shares);
    call->step(task, &task->workers[share], pl_part_of(task->piece, (size_t)share * each, each));
}

void pl_run_sort_step(const pl_task *task, pl_sort_step *step) {
    pl_share_out(task->sorter->team, task->shares, call_step, &(step_call){task, step});
}

static const pl_survey no_rows = {.low = UINT64_MAX, .is_sorted = true};

static pl_survey join_surveys(pl_survey before, pl_survey after) {
    return (pl_survey){PL_MIN_OF(before.low, after.low), PL_MAX_OF(before.high, after.high),
                       before.is_sorted && after.is_sorted && before.high <= after.low};
}

static void survey_share(const pl_task *task, pl_sort_worker *worker, pl_piece share) {
    worker->survey = no_rows;
    for (size_t done = 0; done < share.count; done += PL_SORT_TILE) {
        pl_piece tile = pl_part_of(share, done, PL_SORT_TILE);
        pl_rank_keys(task->sorter, tile, worker->ranks, worker->staging);
        worker->survey =
            join_surveys(worker->survey, task->sorter->loops->survey(worker->ranks, tile.count));
    }
}

static void output_share(const pl_task *task, pl_sort_worker *worker, pl_piece share) {
    for (size_t done = 0; done < share.count; done += PL_LEAF_ROWS)
        pl_output_as_is(task->sorter, pl_part_of(share, done, PL_LEAF_ROWS), worker->leaf.staging);
}

void pl_find_bins(const pl_task *task, pl_sort_worker *worker, pl_piece tile) {
    pl_rank_keys(task->sorter, tile, worker->ranks, worker->staging);
    task->sorter->loops->tag(worker->bins, worker->ranks, tile.count, task->survey.low,
                             task->shift);
}

static void count_share(const pl_task *task, pl_sort_worker *worker, pl_piece share) {
    memset(worker->counts, 0, task->bins * sizeof *worker->counts);
    for (size_t done = 0; done < share.count; done += PL_SORT_TILE) {
        pl_piece tile = pl_part_of(share, done, PL_SORT_TILE);
        pl_find_bins(task, worker, tile);
#pragma GCC unroll 4
        for (size_t i = 0; i < tile.count; i++)
            worker->counts[worker->bins[i]]++;
    }
}

/* For some of the bins, adds each worker's counts to the next one's. */
static void accumulate_counts(void *shared, int part) {
    const pl_task *task = shared;
    size_t each = pl_divide_up(task->bins, (size_t)task->shares);
    size_t first = (size_t)part * each, end = PL_MIN_OF(first + each, task->bins);
    for (int share = 1; share < task->shares; share++) {
#pragma omp simd
        for (size_t bin = first; bin < end; bin++)
            task->workers[share].counts[bin] += task->workers[share - 1].counts[bin];
    }
}

/* The end of a counting sort: outputs each bin's key as often as it was counted. */
static void fill_share(const pl_task *task, pl_sort_worker *worker, pl_piece share) {
    const size_t *totals = pl_bin_totals(task);
    size_t bin = 0, bin_end = task->piece.first + totals[0];
    for (size_t done = 0; done < share.count; done += PL_SORT_TILE) {
        pl_piece tile = pl_part_of(share, done, PL_SORT_TILE);
        for (size_t filled = 0, end; filled < tile.count; filled = end) {
            while (bin_end <= tile.first + filled)
                bin_end += totals[++bin];
            end = PL_MIN_OF(bin_end - tile.first, tile.count);
#pragma omp simd
            for (size_t i = filled; i < end; i++)
                worker->bins[i] = (uint32_t)bin;
        }
        pl_output_tags(task->sorter, tile, worker->bins, task->survey.low, worker->staging);
    }
}

void pl_sort_piece(const pl_sorter *sorter, pl_piece piece, pl_sort_worker *workers, int threads) {
    if (piece.count <= PL_LEAF_ROWS) {
        sort_leaf(sorter, piece, workers);
        return;
    }
    pl_task task = {.sorter = sorter,
                    .piece = piece,
                    .workers = workers,
                    .shares = pl_sort_threads(piece.count, threads),
                    .survey = no_rows};
    pl_run_sort_step(&task, survey_share);
    for (int share = 0; share < task.shares; share++)
        task.survey = join_surveys(task.survey, workers[share].survey);
    if (task.survey.is_sorted) {
        pl_run_sort_step(&task, output_share);
        return;
    }

    uint64_t range = task.survey.high - task.survey.low;
    bool counting_suffices = pl_ranks_suffice(sorter, task.survey) && range < PL_MOST_BINS &&
                             range * ROWS_PER_COUNTED_BIN <= piece.count / (size_t)task.shares;
    int bits = PL_MIN_OF(pl_bit_length(piece.count / ROWS_PER_SPLIT_BIN), PL_SPLIT_BITS);
    task.shift = counting_suffices ? 0 : pl_bit_length(range >> bits);
    task.bins = (range >> task.shift) + 1;
    pl_run_sort_step(&task, count_share);
    pl_share_out(sorter->team, task.shares, accumulate_counts, &task);
    if (counting_suffices)
        pl_run_sort_step(&task, fill_share);
    else
        pl_split_piece(&task);
}
