/* A look back without the tree, for folds whose rows may be grouped in any way.
 *
 * A tile publishes its total, walks back over its predecessors' until it meets a running total,
 * and then replaces its own by one. That saves the wait for a parent, and takes few registers. */

/* Whether nothing before a flag matters to the phase. */
INLINE bool only_restarts(phase_t phase) {
    flagged_t joint = flagged_in(phase);
    return !is_ordered(phase) && joint.flag > 0 && joint.flag - joint.first + 1 == words_in(phase);
}

INLINE bool restarts(phase_t phase, fold_t total) {
    return only_restarts(phase) && total.words[flagged_in(phase).flag];
}

/* Whether the entry is published. If so, `*is_running` says whether it is all that matters of the
 * tiles up to it. */
INLINE bool read_either(phase_t phase, tree_t tree, u32 tile, fold_t *total, bool *is_running) {
    u32 stamp = 0;
    bool is_whole = true;
    UNROLLED
    for (int i = 0; i < words_in(phase); i++) {
        u64 word = read_shared(entry_at(phase, tree, 0, tile) + i);
        total->words[i] = (u32)word;
        is_whole &= i == 0 || word >> 32 == stamp;
        stamp = (u32)(word >> 32);
    }
    is_whole &= (stamp & ~IS_RUNNING) == tree.stamp;
    *is_running = is_whole && ((stamp & IS_RUNNING) || restarts(phase, *total));
    return is_whole;
}

/* For a whole warp. Of those in a group that do it, one `publishes`. */
INLINE fold_t walk_back(phase_t phase, warp_t warp, tree_t tree, u32 tile,
                        const LOCAL fold_t *warp_totals, bool publishes) {
    fold_t own, before = identity(phase);
    if (publishes) {
        own = total_of_tile(phase, warp, warp_totals);
        write_entry(phase, entry_at(phase, tree, 0, tile), tree.stamp, own);
    }
    let_neighbours_publish();
    for (int position = (int)tile - LANES + lane_number(), nearest = -1; nearest < 0;
         position -= LANES) {
        fold_t total = identity(phase);
        bool is_running = position < 0, has_it = is_running;
        do {
            if (!has_it)
                has_it = read_either(phase, tree, position, &total, &is_running);
            nearest = highest_bit(lanes_where(is_running));
        } while (!in_all_lanes(has_it || lane_number() < nearest));
        if (lane_number() < nearest)
            total = identity(phase);
        total = nearest == LANES - 1 ? fold_of_lane(phase, warp, total, nearest)
                                     : total_of_lanes(phase, warp, total, LANES);
        before = combine(phase, total, before);
    }
    if (publishes)
        write_entry(phase, entry_at(phase, tree, 0, tile), tree.stamp | IS_RUNNING,
                    combine(phase, before, own));
    return before;
}

/* For every warp of a phase that only restarts. Those that come after a flag wait for nothing. */
INLINE fold_t walk_back_if_needed(phase_t phase, warp_t warp, tree_t tree, u32 tile,
                                  const LOCAL fold_t *warp_totals) {
    bool is_last = warp.number == WARPS - 1;
    if (!lanes_where(lane_number() < warp.number &&
                     restarts(phase, warp_totals[lane_number() % WARPS])))
        return walk_back(phase, warp, tree, tile, warp_totals, is_last);
    if (is_last)
        write_entry(phase, entry_at(phase, tree, 0, tile), tree.stamp,
                    total_of_tile(phase, warp, warp_totals));
    return identity(phase);
}
