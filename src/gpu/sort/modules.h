/* The kernels for each shape, which are built when first needed and live as long as the GPU. */
#ifndef PLAIT_GPU_SORT_MODULES_H
#define PLAIT_GPU_SORT_MODULES_H

#include "gpu/device.h"
#include "gpu/sort/shape.h"

typedef struct pl_sort_module {
    pl_sort_shape shape;
    pl_module *module;
    int max_threads; /* if that is fewer than the shape has, the module cannot run */
    struct pl_sort_module *next;
} pl_sort_module;

/* The entries of a module, by its method. */
enum { PL_SORT_TILE };
enum { PL_COUNT_DIGITS, PL_MOVE_ROWS };
enum { PL_CLAIM_SLOTS, PL_FILL_SLOTS };
enum { PL_FOLD_RUNS };

/* `*source` is the caller's to free. */
plait_status pl_sort_source(const pl_sort_shape *shape, const pl_device_facts *facts,
                            char **source);

/* The device is entered for the rest. */
plait_status pl_module_for_sort(pl_gpu *gpu, const pl_sort *sort, const pl_sort_module **module);
plait_status pl_module_for_scatter(pl_gpu *gpu, const pl_scatter *scatter,
                                   const pl_sort_module **module);
plait_status pl_sort_launch(pl_gpu *gpu, const pl_sort_module *module, int entry, size_t groups,
                            const uint64_t *arguments, size_t argument_count);
void pl_sort_modules_free(pl_gpu *gpu);

#endif
