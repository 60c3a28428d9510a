/* A scatter in which the last row wins. A slot's claim is one more than that row's number, or 0. */
#include "gpu/sort/scatter.cl"

/* Later rows go first, so that the earlier ones of a popular slot can see that they have lost. */
KERNEL claim_slots(SCATTER_PARAMETERS) {
    for (u32 done = group_number() * TILE_ROWS; done < count; done += group_count() * TILE_ROWS) {
        const int last = (int)(count - done) - 1 - thread_number();
        key_bits slots[ROWS];
        u32 seen[ROWS];
        UNROLLED
        for (int i = 0; i < ROWS; i++)
            slots[i] = last >= i * THREADS ? POSITIONS[last - i * THREADS] : 0;
        UNROLLED
        for (int i = 0; i < ROWS; i++)
            seen[i] = slot_count < count ? glimpse(&claims[slots[i]]) : 0;
        UNROLLED
        for (int i = 0; i < ROWS; i++) {
            if (last - i * THREADS >= (int)seen[i])
                raise_to(&claims[slots[i]], (u32)(last - i * THREADS) + 1);
        }
    }
}

KERNEL fill_slots(SCATTER_PARAMETERS) {
    for (u64 start = group_number() * TILE_ROWS; start < slot_count;
         start += group_count() * TILE_ROWS) {
        for (u64 slot = start + thread_number(); slot < lesser(start + TILE_ROWS, slot_count);
             slot += THREADS) {
            u32 claim = claims[slot];
            if (claim > 0 || first == 0)
                SLOTS(value_bits)[slot] = claim > 0 ? VALUES(value_bits)[claim - 1] : identity;
        }
    }
}
