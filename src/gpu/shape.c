/* The figures were measured on an H100, with 2^28 rows unless they are about few. */
#include "gpu/shape.h"

#include "core/util.h"

enum {
    /* Two groups of 512 leave a thread 64 registers: room for two tiles of 16 words, and a scan. */
    THREADS = 512,
    RESIDENT_GROUPS = 2,
    WORDS_HELD = 16,
    /* Past this many operations a row, a pass waits for arithmetic rather than for memory. */
    LIGHT_COST = 48,
    HEAVY_THREADS = 256,
    /* Much less and the tiles behind are not all published; much more and they have left L2. */
    LAG_PER_CACHE = 4,
    LEAD_PER_CACHE = 8, /* for prefetching; anything from 5 to 24 does as well */
    PAUSE = 1200,       /* up to 2,000 is as good */
    /* Where a lone thread must walk the fixed order or pack rows, it does so this many at a time.
     * Otherwise its compiler does best with a plain loop. */
    SERIAL_SPAN = 8,
    MOST_TABLE_BYTES = 32 << 10 /* of a group's tallies */
};

typedef struct survey {
    int cost, loaded_bytes, loaded_words, widest_element, packed_bytes;
    bool is_ordered, has_joint;
} survey;

int pl_words_of_fold(const pl_pass *pass, const pl_node *fold, int variant) {
    const pl_node *parts[PL_MAX_PARTS];
    int words = 0;
    for (int i = pl_parts_of(pass, fold, parts); i-- > 0;)
        words += pl_words_of_part(parts[i], variant);
    return words;
}

static int cost_of(const pl_node *node) {
    switch (node->op) {
    case PL_OPERAND:
    case PL_PART:
        return 0;
    case PL_LOOP:
    case PL_SEARCH:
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
    int phase = 0, phase_words = 0;
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        int size = pl_types[node->stored].size;
        found.cost += node->uniform ? 0 : cost_of(node);
        if (pl_moves_spans(node))
            found.widest_element = PL_MAX_OF(found.widest_element, size);
        if (node->op == PL_LOAD) {
            found.loaded_bytes += size;
            found.loaded_words += PL_MAX_OF(size / 4, 1);
        }
        if (pl_is_fold(node)) {
            int words = pl_words_of_fold(pass, node, shape->variant);
            phase_words = (node->phase == phase ? phase_words : 0) + words;
            phase = node->phase;
            found.is_ordered |= pl_is_ordered(node);
            found.has_joint |= node->op == PL_JOINT;
            shape->fold_words += words;
            shape->widest_fold = PL_MAX_OF(shape->widest_fold, phase_words);
        }
        if (pl_skips_row(node))
            shape->writes_last_elements &=
                pass->nodes[node->operands[PL_FOLD]].phase + 1 == node->phase;
        shape->tallies += node->op == PL_TALLY;
        shape->has_checks |= node->op == PL_CHECK;
        if (pl_packs_rows(node)) {
            shape->has_masked_store = true;
            shape->packed_bytes = PL_MAX_OF(shape->packed_bytes, size);
            found.packed_bytes += size;
        }
    }
    return found;
}

static void shape_for_warps(pl_gpu_shape *shape, const survey *found, int max_threads) {
    int rows = PL_WIDEST_SPAN;
    shape->threads = HEAVY_THREADS;
    if (shape->is_light) {
        /* Such a kernel holds one tile, so a thread has room for twice the rows. */
        int more = (shape->variant & PL_SCHEDULES) == PL_HOLDS_MORE ? 2 : 1;
        shape->threads = THREADS / more;
        shape->resident_groups = RESIDENT_GROUPS * more;
        if (!(shape->variant & PL_FEW_ROWS))
            rows = more * WORDS_HELD / PL_MAX_OF(found->loaded_words, 1);
    }
    shape->threads = PL_MIN_OF(shape->threads, max_threads);
    /* Without wide accesses, it is neighbouring lanes that should have neighbouring rows. */
    shape->span = shape->variant & PL_UNALIGNED
                      ? 1
                      : PL_MIN_OF(PL_WIDEST_ACCESS / found->widest_element, PL_WIDEST_SPAN);
    /* Longer spans halve the exchanges between lanes, but only packed stores stay whole. */
    if (found->has_joint && shape->has_masked_store && shape->span == PL_WIDEST_SPAN &&
        (shape->variant & PL_SCHEDULES) == PL_HOLDS_MORE && rows >= 2 * shape->span) {
        shape->span *= 2;
        shape->resident_groups -= found->is_ordered; /* whose tree would spill */
    }
    shape->runs = (int)pl_floor_power((size_t)PL_MAX_OF(rows / shape->span, 1));
}

static void share_out_local_memory(pl_gpu_shape *shape, const survey *found, size_t bytes) {
    /* Stores take turns in a warp's staging, unless there is room for each to keep several runs. */
    size_t run_bytes = (size_t)shape->threads * (size_t)(shape->span * found->packed_bytes);
    shape->packed_runs = shape->runs;
    while (shape->packed_runs > 1 && run_bytes * (size_t)shape->packed_runs > bytes / 4 * 3)
        shape->packed_runs /= 2;
    if (shape->packed_runs > 1)
        shape->packed_bytes = found->packed_bytes;
    size_t table_bytes = shape->has_masked_store ? 0 : PL_MIN_OF(bytes / 3 * 2, MOST_TABLE_BYTES);
    shape->table_size =
        (int)PL_MAX_OF(table_bytes / sizeof(uint64_t) / (size_t)PL_MAX_OF(shape->tallies, 1), 1);
}

pl_gpu_shape pl_shape_pass(const pl_pass *pass, const pl_device_facts *facts, int variant,
                           int max_threads) {
    pl_gpu_shape shape = {.variant = variant,
                          .lanes = 1,
                          .threads = 1,
                          .runs = 1,
                          .resident_groups = 1,
                          .widest_fold = 1,
                          .writes_last_elements = (variant & PL_SCHEDULES) != PL_STEPPED};
    survey found = survey_pass(pass, &shape);
    shape.is_light = found.cost <= LIGHT_COST;
    if (facts->lanes > 1 && max_threads >= facts->lanes) {
        shape.lanes = facts->lanes;
        shape_for_warps(&shape, &found, max_threads);
    } else {
        shape.span =
            shape.is_light && (found.is_ordered || shape.has_masked_store) ? SERIAL_SPAN : 1;
    }
    shape.tile_rows = (size_t)shape.threads * (size_t)(shape.runs * shape.span);
    share_out_local_memory(&shape, &found, facts->local_bytes);
    shape.takes_tiles = shape.tallies > 0 && shape.fold_words == 0;

    size_t tiles_cached =
        facts->cache_bytes / (shape.tile_rows * (size_t)PL_MAX_OF(found.loaded_bytes, 4));
    int schedule = variant & PL_SCHEDULES;
    if (schedule == PL_LOOKS_AHEAD && shape.is_light && !found.has_joint && pass->phase_count == 2)
        shape.lag = tiles_cached / LAG_PER_CACHE;
    if (schedule == PL_HOLDS_MORE && shape.is_light) {
        shape.lead = tiles_cached / LEAD_PER_CACHE;
        shape.pause = PAUSE;
    }
    return shape;
}
