/* The figures were measured on an H100. */
#include "gpu/sort/shape.h"

#include "core/util.h"
#include "ops/host.h"

#include "gpu/sort/board.h"

enum {
    /* A look-back's word has two bits for its state. */
    MOST_NARROW_ROWS = (1 << 30) - (1 << 16),
    MOST_CHUNK_ROWS = 1 << 26, /* so that a bundle's counts fit 32 bits */
    LEAST_SERIAL_CHUNK = 1 << 14,
    SERIAL_CHUNKS_PER_CORE = 8,
    LOOSE_BYTES = 192, /* a room's few other fields */
    SCATTER_THREADS = 256,
    SCATTER_ROWS = 8
};

typedef struct tier {
    size_t most_rows;
    int threads, resident_groups;
    int words, rows; /* a thread holds no more registers of rows than that, and no more rows */
} tier;

/* A short kernel is a quick one, so the first tier that holds the rows is used. */
static const tier lone_tiers[] = {
    {1024, 256, 1, 32, 4}, {4096, 512, 1, 64, 8}, {8192, 512, 1, 64, 16}};

/* The longer a tile, the fewer sectors are written in part, which is what limits a large sort. Odd
 * lengths keep evenly spread digits from all being seated in one bank. */
static const tier chained_tiers[] = {
    {3 << 18, 256, 2, 64, 8}, {3 << 21, 384, 2, 47, 23}, {SIZE_MAX, 512, 1, 86, 63}};

/* A thread looks after a digit, or several. More groups would leave more sectors half written. */
static const tier stepped_tiers[] = {{3 << 18, DIGITS, 2, 64, 8}, {SIZE_MAX, DIGITS, 1, 39, 39}};
/* For GPUs other than NVIDIA's. This one is not measured. */
static const tier modest_tier = {SIZE_MAX, DIGITS, 4, 16, 15};

static int room_for_tile(const pl_sort_shape *shape) {
    int counts = shape->threads / shape->lanes * DIGITS * (int)sizeof(u32);
    int scan = shape->lanes == 32 ? 0 : shape->threads * shape->count_bytes;
    return shape->threads * shape->rows * (shape->key_bytes + shape->value_bytes) + counts + scan +
           DIGITS * shape->count_bytes + LOOSE_BYTES;
}

/* Returns false if no tile fits. */
static bool fit_tile(pl_sort_shape *shape, const pl_device_facts *facts, const tier *wanted,
                     int max_threads) {
    int row_words = (shape->key_bytes + 3) / 4 + (shape->value_bytes + 3) / 4;
    int rows = PL_MIN_OF(wanted->rows, (wanted->words / row_words - 1) | 1);
    shape->lanes = facts->lanes;
    shape->resident_groups = wanted->resident_groups;
    for (shape->threads = PL_MIN_OF(wanted->threads, max_threads); shape->threads >= shape->lanes;
         shape->threads /= 2) {
        for (shape->rows = rows; shape->rows >= 2; shape->rows -= 2) {
            shape->room_bytes = room_for_tile(shape);
            if ((size_t)shape->room_bytes <= facts->room_bytes)
                return true;
        }
    }
    return false;
}

/* Counting uses the room that tiles need anyway. */
static void fit_counters(pl_sort_shape *shape) {
    int places = shape->method == PL_SORT_CHAINED ? shape->key_bytes : 1;
    size_t copies = (size_t)shape->room_bytes / ((size_t)places * DIGITS * sizeof(u32));
    shape->copies = (int)pl_floor_power(PL_MIN_OF(copies, (size_t)shape->lanes));
}

static const tier *tier_for(const tier *tiers, size_t count) {
    while (count > tiers->most_rows)
        tiers++;
    return tiers;
}

static bool shape_for_warps(pl_sort_shape *shape, const pl_device_facts *facts, int max_threads,
                            size_t count) {
    shape->method = PL_SORT_ALONE;
    for (const tier *lone = lone_tiers; lone < lone_tiers + PL_LENGTH(lone_tiers); lone++) {
        if (count <= lone->most_rows && fit_tile(shape, facts, lone, max_threads) &&
            count <= pl_sort_tile_rows(shape))
            return true;
    }
    shape->method = facts->groups_may_wait ? PL_SORT_CHAINED : PL_SORT_STEPPED;
    const tier *wanted = facts->groups_may_wait                  ? tier_for(chained_tiers, count)
                         : facts->shuffles == PL_SHUFFLES_NVIDIA ? tier_for(stepped_tiers, count)
                                                                 : &modest_tier;
    if (!fit_tile(shape, facts, wanted, max_threads))
        return false;
    fit_counters(shape);
    return true;
}

pl_sort_shape pl_shape_sort(const pl_sort *sort, const pl_device_facts *facts, int max_threads) {
    const pl_sort_shape serial = {.method = PL_SORT_SERIAL,
                                  .key_bytes = pl_types[sort->key_type].size,
                                  .value_bytes = (int)sort->value_size,
                                  .has_float_keys = pl_is_float(sort->key_type),
                                  .count_bytes = sort->count > MOST_NARROW_ROWS ? 8 : 4,
                                  .lanes = 1,
                                  .threads = 1,
                                  .rows = 1,
                                  .resident_groups = 1};
    pl_sort_shape shape = serial;
    return facts->lanes > 1 && shape_for_warps(&shape, facts, max_threads, sort->count) ? shape
                                                                                        : serial;
}

pl_sort_shape pl_shape_scatter(const pl_scatter *scatter, const pl_device_facts *facts,
                               int max_threads) {
    bool folds = scatter->combine != PL_SELECT;
    bool has_warps = facts->lanes > 1 && max_threads >= facts->lanes;
    return (pl_sort_shape){.method = folds ? PL_SCATTER_FOLD : PL_SCATTER_LAST,
                           .key_bytes = (int)scatter->position_size,
                           .value_bytes = pl_types[scatter->type].size,
                           .combine = folds ? (int)scatter->combine : 0,
                           .type = folds ? (int)scatter->type : 0,
                           .lanes = has_warps ? facts->lanes : 1,
                           .threads = has_warps ? PL_MIN_OF(max_threads, SCATTER_THREADS) : 1,
                           .rows = SCATTER_ROWS,
                           .resident_groups = 1};
}

size_t pl_sort_chunk_rows(const pl_sort_shape *shape, const pl_device_facts *facts, size_t count) {
    int each = shape->lanes == 1 ? SERIAL_CHUNKS_PER_CORE : shape->resident_groups;
    size_t rows = pl_divide_up(count, (size_t)facts->processors * (size_t)each);
    rows = PL_MAX_OF(rows, shape->lanes == 1 ? LEAST_SERIAL_CHUNK : 1);
    return pl_round_up(PL_MIN_OF(rows, MOST_CHUNK_ROWS), pl_sort_tile_rows(shape));
}
