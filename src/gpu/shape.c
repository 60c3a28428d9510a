/* The figures were measured on an H100, with 2^28 rows unless they are about few. */
#include "gpu/shape.h"

#include "core/util.h"

#include <stdlib.h>
#define KNOB(name, value) (getenv(name) ? atoi(getenv(name)) : (value))

enum {
    /* Two groups of 512 leave a thread 64 registers: room for two tiles of 16 words, and a scan. */
    THREADS = 512,
    RESIDENT_GROUPS = 2,
    WORDS_HELD = 16,
    /* Past this many operations a row, a pass waits for arithmetic rather than for memory. */
    LIGHT_COST = 48,
    HEAVY_THREADS = 256,
    /* Much less and the tiles behind are not all published; much more and they have left L2. */
    LAG_PER_CACHE = 4
};

typedef struct survey {
    int cost, loaded_bytes, loaded_words, widest_element;
} survey;

static int cost_of(const pl_node *node) {
    switch (node->op) {
    case PL_LOOP:
        return LIGHT_COST;
    case PL_DIV:
    case PL_REM:
    case PL_SQRT:
    case PL_RANDOM:
    case PL_GATHER:
        return 12;
    default:
        return pl_is_fold(node) ? 4 : 1;
    }
}

static survey survey_pass(const pl_pass *pass, pl_gpu_shape *shape) {
    survey found = {.widest_element = 1};
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        int size = pl_types[node->stored].size;
        found.cost += node->uniform ? 0 : cost_of(node);
        if (pl_moves_spans(node))
            found.widest_element = PL_MAX_OF(found.widest_element, size);
        if (node->op == PL_LOAD) {
            found.loaded_bytes += size;
            found.loaded_words += PL_MAX_OF(size / 4, 1);
        }
        if (pl_is_fold(node))
            shape->fold_words += pl_words_of_fold(node, shape->variant);
        shape->has_masked_store |= node->op == PL_STORE && !pl_moves_spans(node);
    }
    return found;
}

pl_gpu_shape pl_shape_pass(const pl_pass *pass, const pl_device_facts *facts, int variant) {
    pl_gpu_shape shape = {.variant = variant, .lanes = facts->lanes, .runs = 1};
    survey found = survey_pass(pass, &shape);
    bool is_light = found.cost <= LIGHT_COST;
    shape.threads = is_light ? KNOB("K_THREADS", THREADS) : HEAVY_THREADS;
    shape.resident_groups = is_light ? KNOB("K_RES", RESIDENT_GROUPS) : 1;
    shape.span = variant & PL_SCATTERED
                     ? KNOB("K_SPAN", 1)
                     : PL_MIN_OF(PL_WIDEST_ACCESS / found.widest_element, PL_WIDEST_SPAN);
    int rows = is_light && !(variant & PL_FEW_ROWS)
                   ? KNOB("K_WORDS", WORDS_HELD) / PL_MAX_OF(found.loaded_words, 1)
                   : PL_WIDEST_SPAN;
    shape.runs = (int)pl_floor_power((size_t)PL_MAX_OF(rows / shape.span, 1));
    shape.tile_rows = (size_t)shape.threads * (size_t)(shape.runs * shape.span);
    if ((variant & PL_LOOKS_AHEAD) && is_light && pass->phase_count == 2)
        shape.lag = facts->cache_bytes / 100 * KNOB("K_LAG", 100 / LAG_PER_CACHE) /
                    (shape.tile_rows * (size_t)PL_MAX_OF(found.loaded_bytes, 4));
    return shape;
}
