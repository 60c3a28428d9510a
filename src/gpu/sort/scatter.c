/* Launches a scatter: the last row claims its slot, or sorted rows are folded into theirs. */
#include "gpu/sort/sort.h"

#include "core/error.h"
#include "core/util.h"
#include "gpu/sort/radix.h"

enum {
    MOST_CLAIMING_ROWS = 1 << 30, /* at once, as claims have 32 bits */
    GROUPS_PER_PROCESSOR = 8
};

typedef struct job {
    pl_work work;
    const pl_scatter *scatter;
    const pl_sort_module *module;
    pl_view positions, values, slots, claims; /* on the device */
} job;

static plait_status launch(job *j, int entry, size_t wanted_groups, size_t first, size_t count,
                           size_t share) {
    pl_gpu *gpu = j->work.gpu;
    const uint64_t arguments[] = {(uintptr_t)j->positions.memory,
                                  j->positions.offset,
                                  (uintptr_t)j->values.memory,
                                  j->values.offset,
                                  (uintptr_t)j->slots.memory,
                                  j->slots.offset,
                                  (uintptr_t)j->claims.memory,
                                  first,
                                  count,
                                  j->scatter->slot_count,
                                  j->scatter->identity,
                                  share};
    size_t groups = PL_MIN_OF(wanted_groups, (size_t)gpu->facts.processors * GROUPS_PER_PROCESSOR);
    return pl_sort_launch(gpu, j->module, entry, PL_MAX_OF(groups, 1), arguments,
                          PL_LENGTH(arguments));
}

static plait_status claim_and_fill(job *j) {
    const pl_scatter *scatter = j->scatter;
    pl_gpu *gpu = j->work.gpu;
    size_t tile_rows = pl_sort_tile_rows(&j->module->shape), first = 0;
    PL_TRY(pl_work_upload(&j->work, &scatter->positions, &j->positions));
    PL_TRY(pl_work_upload(&j->work, &scatter->values, &j->values));
    do {
        size_t count = PL_MIN_OF(scatter->count - first, MOST_CLAIMING_ROWS);
        PL_TRY(gpu->driver->clear(gpu->device, 0, &j->claims, j->claims.count * sizeof(u32)));
        PL_TRY(launch(j, PL_CLAIM_SLOTS, pl_divide_up(count, tile_rows), first, count, 0));
        PL_TRY(launch(j, PL_FILL_SLOTS, pl_divide_up(scatter->slot_count, tile_rows), first, count,
                      0));
        first += count;
    } while (first < scatter->count);
    return pl_work_download(&j->work, &scatter->slots, &j->slots);
}

static plait_status keep_last(job *j) {
    const pl_scatter *scatter = j->scatter;
    PL_TRY(pl_work_reserve(&j->work, scatter->slot_count, sizeof(u32), &j->claims));
    PL_TRY(pl_work_stand_in(&j->work, &scatter->positions, scatter->count, scatter->position_size,
                            &j->positions));
    PL_TRY(pl_work_stand_in(&j->work, &scatter->values, scatter->count,
                            pl_types[scatter->type].size, &j->values));
    return pl_past_retrying(claim_and_fill(j));
}

static plait_status fold_runs(job *j) {
    const pl_scatter *scatter = j->scatter;
    const pl_sort_shape *shape = &j->module->shape;
    /* A group takes as many slots as have a tile of rows between them, on average. */
    size_t share = pl_sort_tile_rows(shape) / (scatter->count / scatter->slot_count + 1);
    share = PL_MIN_OF(PL_MAX_OF(share, 1), (size_t)shape->threads);
    PL_TRY(launch(j, PL_FOLD_RUNS, pl_divide_up(scatter->slot_count, share), 0, scatter->count,
                  share));
    return pl_work_download(&j->work, &scatter->slots, &j->slots);
}

static plait_status sort_and_fold(job *j) {
    const pl_scatter *scatter = j->scatter;
    /* Outputs that are not on the device get stand-ins, and these two are never downloaded. */
    const pl_sort sort = {.keys = scatter->positions,
                          .values = scatter->values,
                          .count = scatter->count,
                          .key_type = scatter->position_size == 4 ? PLAIT_U32 : PLAIT_U64,
                          .value_size = pl_types[scatter->type].size};
    if (sort.count > 0) {
        pl_radix radix;
        PL_TRY(pl_radix_prepare(&j->work, &sort, &radix));
        PL_TRY(pl_radix_run(&j->work, &radix));
        j->positions = radix.keys.output;
        j->values = radix.values.output;
    }
    return pl_past_retrying(fold_runs(j));
}

static plait_status run_entered(job *j) {
    const pl_scatter *scatter = j->scatter;
    PL_TRY(pl_module_for_scatter(j->work.gpu, scatter, &j->module));
    PL_TRY(pl_work_stand_in(&j->work, &scatter->slots, scatter->slot_count,
                            pl_types[scatter->type].size, &j->slots));
    return scatter->combine == PL_SELECT ? keep_last(j) : sort_and_fold(j);
}

plait_status pl_gpu_scatter(pl_gpu *gpu, const pl_scatter *scatter, size_t *scratch) {
    *scratch = 0;
    if (scatter->slot_count == 0)
        return PLAIT_OK;
    job j = {.scatter = scatter};
    PL_TRY(pl_work_begin(gpu, &j.work));
    return pl_work_end(&j.work, run_entered(&j), scratch);
}
