/* Folds rows that are sorted by position into their slots, from left to right.
 *
 * A group takes `share` neighbouring slots at a time, one to a thread. It loads all their rows
 * together, a tile at a time, so that a thread with a long run does not wait for each. */
#include "gpu/sort/scatter.cl"
#include "ops/ops.h"

#define FOLDED_AT_ONCE 16

INLINE u64 rows_before(const GLOBAL key_bits *positions, u64 count, u64 slot) {
    u64 low = 0, high = count;
    while (low < high) {
        u64 middle = (low + high) / 2;
        if (positions[middle] < slot)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

INLINE FOLDED fold(FOLDED total, const LOCAL FOLDED *tile, int row, int end) {
    for (; row + FOLDED_AT_ONCE <= end; row += FOLDED_AT_ONCE) {
        UNROLLED
        for (int i = 0; i < FOLDED_AT_ONCE; i++)
            total = combine(total, tile[row + i]);
    }
    for (; row < end; row++)
        total = combine(total, tile[row]);
    return total;
}

/* Where a row is in the tile that begins at `start`, or else the nearer end. */
INLINE int clamp_to_tile(u64 row, u64 start) {
    return row < start ? 0 : (int)lesser(row - start, TILE_ROWS);
}

KERNEL fold_runs(SCATTER_PARAMETERS) {
    DECLARE_LOCAL FOLDED tile[TILE_ROWS];
    DECLARE_LOCAL u64 bounds[THREADS + 1];
    const int own = thread_number();
    for (u64 slot = group_number() * share; slot < slot_count; slot += group_count() * share) {
        for (int i = own; i <= (int)share; i += THREADS)
            bounds[i] = rows_before(POSITIONS, count, slot + i);
        group_barrier();
        const bool has_slot = own < (int)share && slot + own < slot_count;
        const u64 end = bounds[share];
        union {
            value_bits bits;
            FOLDED value;
        } total = {(value_bits)identity};
        for (u64 start = bounds[0]; start < end; start += TILE_ROWS) {
            UNROLLED
            for (int i = 0; i < ROWS; i++) {
                u64 row = start + i * THREADS + own;
                tile[i * THREADS + own] = row < end ? VALUES(FOLDED)[row] : 0;
            }
            group_barrier();
            if (has_slot)
                total.value = fold(total.value, tile, clamp_to_tile(bounds[own], start),
                                   clamp_to_tile(bounds[own + 1], start));
            group_barrier();
        }
        if (has_slot)
            SLOTS(FOLDED)[slot + own] = total.value;
        group_barrier();
    }
}
