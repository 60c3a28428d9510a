/* Chooses among a pass's kernels, and builds each the first time it is needed. */
#include "core/error.h"
#include "core/util.h"
#include "gpu/batch.h"

#include <stdlib.h>

enum { MANY_ROWS = 1 << 22 };

plait_status pl_gpu_build(pl_gpu *gpu, const char *source, const pl_entries *entries,
                          pl_module **module, int *max_threads) {
    const pl_driver *driver = gpu->driver;
    pl_binary binary = {0};
    /* A cached binary that the driver turns down is only a miss. */
    bool is_loaded =
        pl_disk_cache_load(gpu->facts.compiler, source, &binary) &&
        driver->build(gpu->device, NULL, &binary, entries, module, max_threads) == PLAIT_OK;
    free(binary.bytes);
    if (!is_loaded) {
        binary = (pl_binary){0};
        plait_status status =
            driver->build(gpu->device, source, &binary, entries, module, max_threads);
        if (status == PLAIT_OK && binary.size > 0)
            pl_disk_cache_store(gpu->facts.compiler, source, &binary);
        free(binary.bytes);
        PL_TRY(status);
    }
    pl_count(&gpu->counters, is_loaded ? PLAIT_KERNELS_LOADED : PLAIT_KERNELS_COMPILED, 1);
    return PLAIT_OK;
}

/* How large a group a kernel can run is known only once it is built. */
static plait_status build(const pl_batch *batch, pl_variant *variant) {
    pl_gpu *gpu = batch->gpu;
    while (!variant->module) {
        char *source;
        int max_threads = variant->shape.threads;
        PL_TRY(pl_emit(batch->pass, &variant->shape, &gpu->facts, &source));
        const pl_entries entries = {.names = {[PL_RUN_PASS] = "run_pass",
                                              [PL_SPREAD_TOTALS] = pl_is_stepped(&variant->shape)
                                                                       ? "spread_totals"
                                                                       : NULL}};
        plait_status status = pl_gpu_build(gpu, source, &entries, &variant->module, &max_threads);
        free(source);
        PL_TRY(status);
        if (max_threads < variant->shape.threads) {
            gpu->driver->unload(gpu->device, variant->module);
            *variant = (pl_variant){
                .shape = pl_shape_pass(batch->pass, &gpu->facts, variant->shape.variant,
                                       (int)pl_floor_power((size_t)max_threads))};
        }
    }
    return PLAIT_OK;
}

static pl_variant *variant_at(const pl_batch *batch, int flags) {
    pl_variant *found = &batch->kernels->variants[flags];
    const pl_device_facts *facts = &batch->gpu->facts;
    if (found->shape.threads == 0)
        found->shape = pl_shape_pass(batch->pass, facts, flags, facts->max_threads);
    return found;
}

static bool is_unaligned(const pl_batch *batch) {
    const pl_gpu_inputs *inputs = &batch->kernels->inputs;
    const pl_device_facts *facts = &batch->gpu->facts;
    for (int i = 0; i < inputs->use_count; i++) {
        const pl_view *view = &batch->views[i];
        size_t access = PL_MIN_OF((size_t)view->stride * PL_WIDEST_SPAN, PL_WIDEST_ACCESS);
        if (view->on_device && pl_moves_spans(inputs->uses[i]) &&
            (((uintptr_t)view->memory * facts->has_addresses + view->offset) & (access - 1)))
            return true;
    }
    return false;
}

static pl_variant *choose(const pl_batch *batch, bool is_streamed) {
    const pl_device_facts *facts = &batch->gpu->facts;
    int flags = batch->rows > UINT32_MAX && !is_streamed ? PL_WIDE_COUNTS : 0;
    if (facts->lanes > 1)
        flags |= (is_unaligned(batch) ? PL_UNALIGNED : 0) |
                 (batch->rows <= PL_MOST_FEW_ROWS && facts->groups_may_wait ? PL_FEW_ROWS : 0);
    if (is_streamed || !facts->groups_may_wait)
        return variant_at(batch, flags | PL_STEPPED);
    if (batch->pass->phase_count == 1 || batch->rows < MANY_ROWS)
        return variant_at(batch, flags | PL_CHAINED);
    /* Looking ahead reads each tile twice, and a compaction in place may write over it between. */
    const pl_gpu_shape *ahead = &variant_at(batch, flags | PL_LOOKS_AHEAD)->shape;
    if (ahead->lag == 0 || (batch->is_in_place && ahead->has_masked_store))
        return variant_at(batch, flags | PL_HOLDS_MORE);
    return variant_at(
        batch,
        flags | (batch->rows > 2 * ahead->lag * ahead->tile_rows ? PL_LOOKS_AHEAD : PL_CHAINED));
}

plait_status pl_choose_variant(pl_batch *batch, bool is_streamed) {
    pl_variant *variant = choose(batch, is_streamed);
    batch->variant = variant;
    return build(batch, variant);
}

void pl_gpu_kernels_free(pl_gpu *gpu, pl_gpu_kernels *kernels) {
    if (kernels && pl_gpu_enter(gpu) == PLAIT_OK) {
        for (int i = 0; i < PL_VARIANTS; i++) {
            if (kernels->variants[i].module)
                gpu->driver->unload(gpu->device, kernels->variants[i].module);
        }
        pl_gpu_leave(gpu, PLAIT_OK);
    }
    free(kernels);
}
