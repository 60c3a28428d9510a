/* The first least or greatest value of a chunk, and its row. A plain minimum or maximum is many
 * times quicker than a joint fold, and few tiles beat the ones before them. */
#include "cpu/worker.h"

#define NOWHERE UINT64_MAX

/* The first live row that has the value; any NaN stands for another. */
static uint64_t find_row(const pl_loops *loops, plait_type type, const char *values,
                         const uint64_t *live, size_t blocks, uint64_t wanted, bool is_nan) {
    _Alignas(PL_CACHE_LINE) uint64_t same[PL_BLOCK], found[PL_MAX_TILE / PL_BLOCK];
    loops->move[type].fill(same, wanted);
    if (is_nan)
        pl_map_loop_for(loops, PL_UNEQUAL, type)(found, values, values, values, blocks, 3);
    else
        pl_map_loop_for(loops, PL_EQUAL, type)(found, values, same, same, blocks, 1);
    for (size_t block = 0; block < blocks; block++) {
        uint64_t rows = found[block] & (live ? live[block] : UINT64_MAX);
        if (rows)
            return block * PL_BLOCK + (size_t)__builtin_ctzll(rows);
    }
    return NOWHERE;
}

static bool is_nan(plait_type type, uint64_t bits) {
    return type == PLAIT_F32 ? (bits & INT32_MAX) > 0x7f800000
                             : type == PLAIT_F64 && (bits & INT64_MAX) > 0x7ff0000000000000;
}

void pl_locate_in_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_cpu_program *program = worker->run->program;
    const pl_node *part = program->parts[program->joints[step->other].first_part].node;
    const pl_fold_loops *loops = &program->loops->fold[step->node->combine][part->type];
    uint64_t *best = &worker->joint_ends[step->other].after.parts[0], *row = best + 1;
    if ((tile->first & (worker->run->chunk - 1)) == 0) {
        *best = part->bits;
        *row = NOWHERE;
    }
    const char *values = pl_address(tile, step->in[PL_VALUE]);
    const uint64_t *live = step->in[PL_MASK] ? pl_address(tile, step->in[PL_MASK]) : NULL;
    uint64_t partial = pl_first_rows(tile->rows) & (live ? *live : UINT64_MAX);
    live = tile->rows < PL_BLOCK ? &partial : live;
    for (size_t done = 0, blocks; done < tile->blocks && !is_nan(part->type, *best);
         done += blocks) {
        blocks = pl_floor_power(tile->blocks - done);
        const char *piece = values + done * PL_BLOCK * pl_types[part->type].size;
        const uint64_t *mask = live ? live + done : NULL;
        uint64_t both = loops->combine(*best, loops->total(piece, mask, blocks, part->bits));
        if (both == *best && *row != NOWHERE)
            continue;
        uint64_t found = find_row(program->loops, part->type, piece, mask, blocks, both,
                                  is_nan(part->type, both));
        *best = both;
        *row = found == NOWHERE ? found : tile->first + done * PL_BLOCK + found;
    }
}
