/* Describes a sort's keys, finds its memory and starts its threads. */
#include "cpu/sort/sort.h"

#include "core/error.h"
#include "core/types.h"
#include "cpu/sort/sorter.h"

#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, LARGE_COPY = 16 << 20 };

typedef struct whole_sort {
    pl_sorter sorter;
    size_t count;
    pl_sort_worker *workers;
    int threads;
} whole_sort;

static void describe_keys(pl_sorter *sorter, const pl_sort_loops *loops, const pl_sort *sort) {
    const pl_type_info *type = &pl_types[sort->key_type];
    uint64_t sign = (uint64_t)1 << (8 * type->size - 1);
    sorter->has_floats = type->is_float;
    if (type->is_float) {
        sorter->loops = &loops->floats[type->size == 8];
        sorter->flip = sort->descending ? sign : 0;
        sorter->zero_rank = sign;
        sorter->nan_rank = sign + (type->size == 8 ? PL_F64_INFINITY : PL_F32_INFINITY) + 1;
    } else {
        sorter->loops = &loops->integers[__builtin_ctz(type->size)];
        sorter->flip = (type->is_signed ? sign : 0) ^ (sort->descending ? UINT64_MAX : 0);
    }
}

static void describe_tables(pl_sorter *sorter, const pl_sort *sort) {
    sorter->columns = sort->value_size ? 2 : 1;
    sorter->sizes[PL_KEYS] = pl_types[sort->key_type].size;
    sorter->sizes[PL_VALUES] = sort->value_size;
    sorter->input = (pl_table){{sort->keys, sort->numbers_rows ? (pl_view){0} : sort->values}};
    sorter->output = (pl_table){{sort->sorted_keys, sort->sorted_values}};
    for (int i = 0; i < sorter->columns; i++)
        sorter->is_in_place |= sorter->input.columns[i].memory == sorter->output.columns[i].memory;
}

static void advise_on_pages(char *memory, size_t bytes, int advice) {
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= skipped + HUGE_PAGE)
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, advice);
}

static void lead(pl_team *team, void *shared) {
    whole_sort *job = shared;
    job->sorter.team = team;
    pl_sort_piece(&job->sorter, (pl_piece){&job->sorter.input, 0, job->count}, job->workers,
                  job->threads);
}

plait_status pl_cpu_sort(pl_cpu *cpu, const pl_sort *sort, int threads, size_t *scratch) {
    *scratch = 0;
    if (sort->count == 0)
        return PLAIT_OK;
    whole_sort job = {.count = sort->count, .threads = pl_sort_threads(sort->count, threads)};
    pl_sorter *sorter = &job.sorter;
    describe_keys(sorter, cpu->loops.sort, sort);
    describe_tables(sorter, sort);

    size_t row_bytes = sorter->sizes[PL_KEYS] + sorter->sizes[PL_VALUES];
    if (sort->count > PTRDIFF_MAX / row_bytes)
        return pl_no_memory();
    size_t copy_rows = sort->count > PL_LEAF_ROWS ? pl_round_up(sort->count, PL_CACHE_LINE) : 0;
    size_t copy_bytes = copy_rows * row_bytes;
    size_t bytes = (size_t)job.threads * sizeof *job.workers + copy_bytes;
    if (!(job.workers = pl_take_scratch(cpu, bytes)))
        return pl_no_memory();
    char *copy = (char *)(job.workers + job.threads);
    for (int i = 0; i < sorter->columns; i++) {
        sorter->copy.columns[i] =
            (pl_view){.memory = copy + (size_t)i * copy_rows * sorter->sizes[PL_KEYS],
                      .stride = (ptrdiff_t)sorter->sizes[i]};
    }

    advise_on_pages(copy, copy_bytes, MADV_HUGEPAGE);
    pl_lead_team(cpu->threads, job.threads, lead, &job);
    /* Fresh pages can cost more than the sort, so the copy is kept, but only until the system has
     * another use for its memory. */
    if (copy_bytes >= LARGE_COPY)
        advise_on_pages(copy, copy_bytes, MADV_FREE);
    pl_keep_scratch(cpu, job.workers);
    *scratch = bytes;
    return PLAIT_OK;
}
