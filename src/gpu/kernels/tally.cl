/* Tallies. If its slots fit, a group gathers its rows in a table in local memory first. */

enum { BY_ADD, BY_MAX, BY_OR, BY_XOR };

#define SPACE GLOBAL
#define PLACE in_buffer
#define ADDS_WIDE HAS_WIDE_ATOMICS
#include "gpu/kernels/tally_atomic.cl"

#define SPACE LOCAL
#define PLACE in_table
#define ADDS_WIDE false /* there it would be a loop */
#include "gpu/kernels/tally_atomic.cl"

typedef struct {
    GLOBAL u32 *slots;
    u64 count;
    LOCAL u32 *table;
    int op, words;
    int table_words; /* of a slot in the table, where a count needs only one */
} tally_t;

INLINE bool has_table(tally_t tally) {
    return tally.count <= 2 * TABLE_SIZE / tally.table_words;
}

INLINE void clear_table(tally_t tally) {
    int words = has_table(tally) ? (int)tally.count * tally.table_words : 0;
    for (int i = thread_number(); i < words; i += THREADS)
        tally.table[i] = 0;
}

INLINE void tally_run(tally_t tally, int run, const u64 *values, const u64 *positions,
                      const bool *is_kept) {
    if (has_table(tally)) {
        UNROLLED
        for (int i = run * SPAN; i < (run + 1) * SPAN; i++) {
            if (!is_kept[i] || positions[i] >= (u32)tally.count)
                continue;
            LOCAL u32 *slot = tally.table + (u32)positions[i] * tally.table_words;
            if (THREADS == 1 && tally.op == BY_ADD && tally.table_words == 1)
                *slot += (u32)values[i];
            else
                tally_in_table(slot, tally.op, tally.table_words, values[i]);
        }
        return;
    }
    UNROLLED
    for (int i = run * SPAN; i < (run + 1) * SPAN; i++) {
        if (is_kept[i] && positions[i] < tally.count)
            tally_in_buffer(tally.slots + positions[i] * tally.words, tally.op, tally.words,
                            values[i]);
    }
}

INLINE void merge_table(tally_t tally) {
    int count = has_table(tally) ? (int)tally.count : 0;
    for (int i = thread_number(); i < count; i += THREADS) {
        u64 value = tally.table_words == 1 ? tally.table[i]
                                           : (u64)tally.table[2 * i + 1] << 32 | tally.table[2 * i];
        if (value != 0)
            tally_in_buffer(tally.slots + i * tally.words, tally.op, tally.words, value);
    }
}
