/* A pass in several launches, so that no group ever waits for another.
 *
 * For each phase that has folds, run_pass runs up to that phase and leaves each tile's total, and
 * spread_totals turns those into prefixes. The last run_pass, with every prefix at hand, is the
 * only one to store or to fault. The rows may be one chunk of many: spread_totals carries them on.
 */
#include "gpu/kernels/work.cl"

typedef struct {
    GLOBAL board_t *board;
    u64 rows, tile_rows;
    u32 tile, tiles;
    int stop;      /* the phase to total */
    bool is_alone; /* the only tile of the only chunk, which needs no prefixes */
} step_t;

/* A phase's tile totals, or after spread_totals their prefixes, with one more for the end. */
INLINE GLOBAL fold_t *entries_of(phase_t phase, GLOBAL board_t *board, u32 tiles) {
    return (GLOBAL fold_t *)tree_on(board, tiles) + phase.number * TREE_ENTRIES(tiles);
}

INLINE ends_t ends_of_tile(phase_t phase, step_t own) {
    GLOBAL fold_t *prefixes = entries_of(phase, own.board, own.tiles) + own.tile;
    ends_t ends;
    ends.before = prefixes[0];
    ends.after = prefixes[1];
    return ends;
}

#if LANES == 1
#include "gpu/kernels/serial_tile.cl"
#else
#include "gpu/kernels/group_tile.cl"
#endif

#include "gpu/kernels/spread.cl"

KERNEL run_pass(GLOBAL board_t *board, u64 rows, u64 first_row, u64 tile_rows, u64 first_tile,
                u64 stop INPUT_PARAMETERS) {
    DECLARE_LOCAL group_t group;
    inputs_t inputs;
    READ_PARAMETERS(inputs);
    inputs.first_row = first_row;
    inputs.tables = group.tables;
    compute_uniforms(&inputs);
    work_t work;
    set_up_work(&work, &inputs, board->totals, group.stagings, stop >= PHASES - 1);

    /* Totalling runs backwards, so that the next launch starts on what is still in the cache. */
    u32 tile =
        work.has_effects ? (u32)first_tile + group_number() : group_count() - 1 - group_number();
    step_t own = {board,     rows,         LANES == 1 ? tile_rows : TILE_ROWS, tile, 0,
                  (int)stop, stop > PHASES};
    own.tiles = (u32)((rows - 1) / own.tile_rows + 1);
    if (work.has_effects)
        clear_tables(&inputs);
    run_tile(&work, own, &group);
    if (work.has_effects) {
        merge_tables(&inputs);
        report_fault(work.fault, board, tile, &group.lowest_fault);
    }
}
