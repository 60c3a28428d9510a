/* The fixed order across the tiles of one launch, where groups may wait for earlier ones.
 *
 * Tile totals are the lowest level of a tree with LANES children to a node; the last child
 * publishes its parent. A tile's prefix takes one row of siblings from each level, so no wait is
 * longer than the tree is high. Every word carries the launch's stamp, so that the tree needs
 * neither clearing nor fences. */

typedef struct {
    GLOBAL u64 *words;
    u32 tiles, stamp;
} tree_t;

INLINE int words_before(phase_t phase) {
    int words = 0;
    UNROLLED
    for (int earlier = 0; earlier < PHASES; earlier++)
        words += earlier < phase.number ? words_in(phase_at(phase.inputs, earlier)) : 0;
    return words;
}

INLINE GLOBAL u64 *entry_at(phase_t phase, tree_t tree, int level, u32 position) {
    /* Each level takes half of the room that is left. */
    u64 entries = 2 * (u64)tree.tiles, start = entries - (entries >> level);
    return tree.words + words_before(phase) * entries + (start + position) * words_in(phase);
}

/* For one whole warp. */
INLINE void write_entry(phase_t phase, GLOBAL u64 *entry, u32 stamp, fold_t total) {
    UNROLLED
    for (int i = 0; i < words_in(phase); i++) {
        if (lane_number() == 0)
            write_shared(entry + i, (u64)stamp << 32 | total.words[i]);
    }
}

INLINE bool try_to_read(phase_t phase, tree_t tree, int level, u32 position, fold_t *total) {
    bool is_published = true;
    UNROLLED
    for (int i = 0; i < words_in(phase); i++) {
        u64 word = read_shared(entry_at(phase, tree, level, position) + i);
        total->words[i] = (u32)word;
        is_published &= word >> 32 == tree.stamp;
    }
    return is_published;
}

/* In a long launch, asking too early only slows down the answers. */
INLINE void let_neighbours_publish(void) {
    if (PAUSE > 0)
        pause_for(PAUSE);
}

/* The lanes leave together. */
INLINE void wait_to_read(phase_t phase, tree_t tree, int level, u32 position, fold_t *total,
                         bool has_it) {
    while (!in_all_lanes(has_it))
        has_it = has_it || try_to_read(phase, tree, level, position, total);
}

/* For one whole warp. */
INLINE void publish(phase_t phase, warp_t warp, tree_t tree, u32 position,
                    const LOCAL fold_t *warp_totals) {
    fold_t total = total_of_tile(phase, warp, warp_totals);
    for (int level = 0;; level++, position /= LANES) {
        write_entry(phase, entry_at(phase, tree, level, position), tree.stamp, total);
        if (position % LANES != LANES - 1)
            return;
        u32 sibling = position - (LANES - 1) + lane_number();
        wait_to_read(phase, tree, level, sibling, &total, sibling == position);
        total = total_of_lanes(phase, warp, total, LANES);
    }
}

/* Where order is free, each lane can add up its own siblings, and the end is not needed. */
INLINE fold_t total_before(phase_t phase, warp_t warp, tree_t tree, u32 tile) {
    fold_t total;
    for (bool has_all = false; !in_all_lanes(has_all);) {
        total = identity(phase);
        has_all = true;
        UNROLLED
        for (int level = 0; level < LEVELS; level++) {
            u32 position = tile >> LANE_BITS * level, digit = position % LANES;
            fold_t sibling = identity(phase);
            if (lane_number() < digit + (level == 0))
                has_all &=
                    try_to_read(phase, tree, level, position - digit + lane_number(), &sibling);
            total = combine(phase, total, lane_number() < digit ? sibling : identity(phase));
        }
    }
    return total_of_lanes(phase, warp, total, LANES);
}

INLINE ends_t ends_in_order(phase_t phase, warp_t warp, tree_t tree, u32 tile) {
    /* All levels are asked for before any is waited for. */
    fold_t siblings[LEVELS];
    bool has_sibling[LEVELS], ends_node = true;
    UNROLLED
    for (int level = 0; level < LEVELS; level++) {
        u32 position = tile >> LANE_BITS * level, digit = position % LANES;
        siblings[level] = identity(phase);
        has_sibling[level] =
            lane_number() >= digit + ends_node ||
            try_to_read(phase, tree, level, position - digit + lane_number(), &siblings[level]);
        ends_node &= digit == LANES - 1;
    }

    ends_t ends = {identity(phase), identity(phase)};
    UNROLLED
    for (int level = LEVELS - 1; level >= 0; level--) {
        if ((tile + 1) >> LANE_BITS * level == 0)
            continue;
        u32 position = tile >> LANE_BITS * level, digit = position % LANES;
        wait_to_read(phase, tree, level, position - digit + lane_number(), &siblings[level],
                     has_sibling[level]);
        fold_t starts = scan_lanes(phase, warp, &siblings[level], ends.before, LANES);
        ends.before = fold_of_lane(phase, warp, starts, digit);
        if (digit < LANES - 1)
            ends.after = fold_of_lane(phase, warp, starts, digit + 1);
    }
    return ends;
}

/* For one whole warp. It also waits for the tile's own total. */
INLINE ends_t look_back(phase_t phase, warp_t warp, tree_t tree, u32 tile) {
    let_neighbours_publish();
    if (is_ordered(phase) || !commutes(phase))
        return ends_in_order(phase, warp, tree, tile);
    ends_t ends;
    ends.before = ends.after = total_before(phase, warp, tree, tile);
    return ends;
}
