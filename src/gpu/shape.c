/* The figures were measured on an H100 with 2^28 rows. */
#include "gpu/shape.h"

#include "core/util.h"

#include <stdlib.h>
#define KNOB(name, value) (getenv(name) ? atoi(getenv(name)) : (value))

enum {
    ACCESS_BYTES = 16,
    /* Two groups of 512 leave 64 registers a thread: room for two tiles of 16 words, and a scan. */
    THREADS = 512,
    RESIDENT_GROUPS = 2,
    WORDS_HELD = 16,
    /* Past this many operations a row, a pass waits on arithmetic rather than on memory. */
    LIGHT_COST = 48,
    HEAVY_THREADS = 256,
    /* Much less and the tiles behind are not all published; much more and they have left L2. */
    LAG_PER_CACHE = 4
};

typedef struct survey {
    int cost, first_phase_cost;
    int loaded_bytes, loaded_words, widest_fold;
    int widest_element;
} survey;

static int cost_of(const pl_node *node) {
    switch (node->op) {
    case PL_LOOP:
        return 4 * LIGHT_COST;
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
    survey found = {.widest_element = 4};
    int phase = 0, phase_words = 0;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        int size = pl_types[node->stored].size, cost = node->uniform ? 0 : cost_of(node);
        found.cost += cost;
        found.first_phase_cost += node->phase == 0 ? cost : 0;
        if (node->op == PL_LOAD || (node->op == PL_STORE && node->operands[PL_MASK] == PL_NONE))
            found.widest_element = PL_MAX_OF(found.widest_element, size);
        if (node->op == PL_LOAD) {
            found.loaded_bytes += size;
            found.loaded_words += PL_MAX_OF(size / 4, 1);
        }
        if (pl_is_fold(node)) {
            phase_words = (node->phase == phase ? phase_words : 0) + pl_words_of_fold(node, false);
            phase = node->phase;
            found.widest_fold = PL_MAX_OF(found.widest_fold, phase_words);
            shape->fold_words[0] += pl_words_of_fold(node, false);
            shape->fold_words[1] += pl_words_of_fold(node, true);
        }
        shape->has_masked_store |= node->op == PL_STORE && node->operands[PL_MASK] != PL_NONE;
    }
    return found;
}

pl_gpu_shape pl_shape_pass(const pl_pass *pass, const pl_device_facts *facts) {
    pl_gpu_shape shape = {.lanes = facts->lanes, .threads = HEAVY_THREADS, .runs = 1, .resident_groups = 1};
    survey found = survey_pass(pass, &shape);
    shape.span = ACCESS_BYTES / found.widest_element;
    bool is_light = found.cost <= LIGHT_COST && !pass->on_scalars;
    if (is_light) {
        int words = PL_MAX_OF(found.loaded_words, 1);
        shape.threads = KNOB("K_THREADS", THREADS);
        shape.resident_groups = KNOB("K_RES", RESIDENT_GROUPS);
        shape.runs = (int)pl_floor_power((size_t)PL_MAX_OF(KNOB("K_WORDS", WORDS_HELD) / words / shape.span, 1));
    }
    shape.tile_rows = (size_t)shape.threads * (size_t)(shape.runs * shape.span);
    if (is_light && pass->phase_count == 2)
        shape.lag = facts->cache_bytes / 100 * KNOB("K_LAG", 100/LAG_PER_CACHE) / (shape.tile_rows * (size_t)PL_MAX_OF(found.loaded_bytes, 4));
    return shape;
}
