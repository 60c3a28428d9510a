#include "gpu/sort/modules.h"

#include "core/error.h"
#include "core/util.h"
#include "gpu/embedded.h"
#include "gpu/emitter.h"

#include <stdlib.h>

static const struct {
    const char *file, *entries[PL_MAX_ENTRIES];
} methods[] = {
    [PL_SORT_ALONE] = {"gpu/sort/alone.cl", {"sort_tile"}},
    [PL_SORT_CHAINED] = {"gpu/sort/chained.cl", {"count_digits", "move_rows"}},
    [PL_SORT_STEPPED] = {"gpu/sort/stepped.cl", {"count_digits", "move_rows"}},
    [PL_SORT_SERIAL] = {"gpu/sort/serial.cl", {"count_digits", "move_rows"}},
    [PL_SCATTER_LAST] = {"gpu/sort/last_wins.cl", {"claim_slots", "fill_slots"}},
    [PL_SCATTER_FOLD] = {"gpu/sort/fold_runs.cl", {"fold_runs"}},
};

static void write_constants(FILE *out, const pl_sort_shape *shape, const pl_device_facts *facts) {
    const struct {
        const char *name;
        int value;
    } constants[] = {
        {"KEY_BITS", 8 * shape->key_bytes},
        {"VALUE_BITS", 8 * shape->value_bytes},
        {"COUNT_BITS", 8 * shape->count_bytes},
        {"HAS_FLOAT_KEYS", shape->has_float_keys},
        {"LANES", shape->lanes},
        {"THREADS", shape->threads},
        {"ROWS", shape->rows},
        {"RESIDENT_GROUPS", shape->resident_groups},
        {"COPIES", shape->copies},
        {"ROOM_BYTES", shape->room_bytes},
        {"GROUPS_MAY_WAIT", facts->groups_may_wait},
        {"HAS_F64", facts->has_f64},
        {"HAS_SHUFFLES", shape->lanes == 1 ? PL_SHUFFLES_ALONE : (int)facts->shuffles},
    };
    for (size_t i = 0; i < PL_LENGTH(constants); i++)
        fprintf(out, "#define %s %d\n", constants[i].name, constants[i].value);
    if (shape->method == PL_SCATTER_FOLD)
        fprintf(out, "#define FOLDED %s\n#define combine JOIN(%s, FOLDED)\n",
                pl_types[shape->type].name, pl_function_of((pl_op)shape->combine));
}

plait_status pl_sort_source(const pl_sort_shape *shape, const pl_device_facts *facts,
                            char **source) {
    size_t length;
    *source = NULL;
    FILE *out = open_memstream(source, &length);
    if (!out)
        return pl_no_memory();
    write_constants(out, shape, facts);
    pl_write_embedded(out, facts->prelude);
    pl_write_embedded(out, methods[shape->method].file);
    bool has_failed = ferror(out);
    if (fclose(out) == 0 && !has_failed)
        return PLAIT_OK;
    free(*source);
    return pl_no_memory();
}

static plait_status build(pl_gpu *gpu, pl_sort_module *module) {
    pl_entries entries = {.room_bytes = (size_t)module->shape.room_bytes};
    memcpy(entries.names, methods[module->shape.method].entries, sizeof entries.names);
    char *source;
    PL_TRY(pl_sort_source(&module->shape, &gpu->facts, &source));
    plait_status status =
        pl_gpu_build(gpu, source, &entries, &module->module, &module->max_threads);
    free(source);
    return status;
}

static plait_status find(pl_gpu *gpu, pl_sort_shape shape, const pl_sort_module **found) {
    for (*found = gpu->sort_modules; *found; *found = (*found)->next) {
        if (memcmp(&(*found)->shape, &shape, sizeof shape) == 0)
            return PLAIT_OK;
    }
    pl_sort_module *module = malloc(sizeof *module);
    if (!module)
        return pl_no_memory();
    *module = (pl_sort_module){shape, NULL, shape.threads, gpu->sort_modules};
    plait_status status = build(gpu, module);
    if (status == PLAIT_OK)
        *found = gpu->sort_modules = module;
    else
        free(module);
    return status;
}

/* How large a group a kernel can run is known only once it is built. */
static bool needs_smaller_groups(const pl_sort_module *module, int *max_threads) {
    *max_threads = (int)pl_floor_power((size_t)module->max_threads);
    return module->max_threads < module->shape.threads;
}

plait_status pl_module_for_sort(pl_gpu *gpu, const pl_sort *sort, const pl_sort_module **module) {
    int max_threads = gpu->facts.max_threads;
    do
        PL_TRY(find(gpu, pl_shape_sort(sort, &gpu->facts, max_threads), module));
    while (needs_smaller_groups(*module, &max_threads));
    return PLAIT_OK;
}

plait_status pl_module_for_scatter(pl_gpu *gpu, const pl_scatter *scatter,
                                   const pl_sort_module **module) {
    int max_threads = gpu->facts.max_threads;
    do
        PL_TRY(find(gpu, pl_shape_scatter(scatter, &gpu->facts, max_threads), module));
    while (needs_smaller_groups(*module, &max_threads));
    return PLAIT_OK;
}

plait_status pl_sort_launch(pl_gpu *gpu, const pl_sort_module *module, int entry, size_t groups,
                            const uint64_t *arguments, size_t argument_count) {
    const pl_launch launch = {module->module, entry,         groups, (size_t)module->shape.threads,
                              arguments,      argument_count};
    return gpu->driver->launch(gpu->device, 0, &launch);
}

void pl_sort_modules_free(pl_gpu *gpu) {
    while (gpu->sort_modules) {
        pl_sort_module *module = gpu->sort_modules;
        gpu->sort_modules = module->next;
        gpu->driver->unload(gpu->device, module->module);
        free(module);
    }
}
