/* Turns a phase's tile totals into prefixes in the fixed order, in one group.
 *
 * The totals are the lowest level of a tree with FAN children to a node. Each level is followed by
 * the one above, and has room for an entry past its end. */

#define FAN 8

INLINE u32 nodes_over(u32 count) {
    return (count + FAN - 1) / FAN;
}

INLINE fold_t read_node(phase_t phase, const GLOBAL fold_t *level, u32 count, u32 node,
                        fold_t *blocks) {
    UNROLLED
    for (int i = 0; i < FAN; i++) {
        blocks[i] = node * FAN + i < count ? level[node * FAN + i] : identity(phase);
        close_blocks(phase, blocks, i, FAN);
    }
    return blocks[FAN - 1];
}

INLINE fold_t total_of_chunks(phase_t phase, const GLOBAL fold_t *carry, u64 chunks) {
    fold_t total = identity(phase);
    int levels = 0;
    while (chunks >> levels)
        levels++;
    for (int level = levels - 1; level >= 0; level--) {
        if (chunks >> level & 1)
            total = combine(phase, total, carry[level]);
    }
    return total;
}

/* The carry holds a total for each set bit of the number of chunks done. Counts are left out of
 * it: each chunk numbers its kept rows from 0, and the host adds them up. */
INLINE ends_t carry_on(phase_t phase, GLOBAL fold_t *carry, u64 chunk, fold_t total) {
    ends_t ends;
    ends.before = total_of_chunks(phase, carry, chunk);
    fold_t block = with_counts_of(phase, total, identity(phase));
    int level = 0;
    for (; chunk >> level & 1; level++)
        block = combine(phase, carry[level], block);
    carry[level] = block;
    ends.after = with_counts_of(phase, total_of_chunks(phase, carry, chunk + 1), total);
    return ends;
}

INLINE void spread(phase_t phase, GLOBAL board_t *board, GLOBAL fold_t *carry, u32 tiles, u64 chunk,
                   bool is_whole_chunk, LOCAL fold_t *after) {
    GLOBAL fold_t *level = entries_of(phase, board, tiles);
    fold_t blocks[FAN], starts[FAN + 1];
    int height = 0;
    for (u32 count = tiles; count > 1; level += count + 1, count = nodes_over(count), height++) {
        for (u32 node = thread_number(); node < nodes_over(count); node += THREADS)
            level[count + 1 + node] = read_node(phase, level, count, node, blocks);
        group_barrier();
    }
    if (thread_number() == 0) {
        fold_t total = level[0];
        ends_t ends = {identity(phase), identity(phase)};
        if (is_whole_chunk || chunk > 0)
            ends = carry_on(phase, carry + phase.number * CARRY_ENTRIES, chunk, total);
        level[0] = ends.before;
        level[1] = *after = is_whole_chunk ? ends.after : combine(phase, ends.before, total);
    }
    group_barrier();

    while (height-- > 0) {
        u32 count = tiles;
        for (int below = 0; below < height; below++)
            count = nodes_over(count);
        level -= count + 1;
        for (u32 node = thread_number(); node <= count / FAN; node += THREADS) {
            read_node(phase, level, count, node, blocks);
            starts[0] = level[count + 1 + node];
            find_starts(phase, blocks, starts, FAN);
            /* A whole chunk's total may join blocks from before it, so the carry has its end. */
            UNROLLED
            for (int i = 0; i < FAN; i++) {
                if (node * FAN + i <= count)
                    level[node * FAN + i] =
                        is_whole_chunk && node * FAN + i == count ? *after : starts[i];
            }
        }
        group_barrier();
    }
    if (thread_number() == 0)
        report_totals(phase, board->totals, level[tiles]);
}

#define SPREAD_PHASE(number)                                        \
    if (phase == number && words_in(phase_at(&inputs, number)) > 0) \
        spread(phase_at(&inputs, number), board, carry, (u32)tiles, chunk, is_whole_chunk, &after);

KERNEL spread_totals(GLOBAL board_t *board, GLOBAL fold_t *carry, u64 tiles, u64 phase, u64 chunk,
                     u64 is_whole_chunk INPUT_PARAMETERS) {
    DECLARE_LOCAL fold_t after;
    inputs_t inputs;
    READ_PARAMETERS(inputs);
    compute_uniforms(&inputs);
    EACH_PHASE(SPREAD_PHASE)
}
