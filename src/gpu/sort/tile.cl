/* Sorts a tile by one digit, from a group's registers into its local memory.
 *
 * Each warp has a stretch of the tile, which it takes in runs of one row to a lane. It counts its
 * digits, the group turns all the counts into starts, and it deals its rows out from those. */

#define WARPS (THREADS / LANES)
#define lane_number() (thread_number() & (LANES - 1))
#define warp_number() (thread_number() / LANES)

/* Each of the first OWNERS threads looks after OWNED neighbouring digits. */
#define OWNERS (THREADS < DIGITS ? THREADS : DIGITS)
#define OWNED (DIGITS / OWNERS)
#define is_owner() (THREADS == OWNERS || thread_number() < OWNERS)
#define owned_digit(i) (thread_number() * OWNED + (i))

typedef struct {
    key_bits keys[ROWS];
    value_bits values[ROWS];
} rows_t;

typedef struct {
    u32 counts[WARPS][DIGITS];
    key_bits keys[TILE_ROWS];
    value_bits values[HAS_VALUES ? TILE_ROWS : 1];
    count_t shifts[DIGITS]; /* from where a digit's rows are in the tile to where they go */
    count_t warp_totals[OWNERS / LANES];
    count_t lane_totals[LANES == 32 ? 1 : THREADS];
    u32 notice; /* from one thread to the rest */
    /* Not knowing that this is the rule it counted by, a compiler keeps no digits in registers. */
    rule_t rule;
} room_t;

typedef char room_must_fit[sizeof(room_t) <= ROOM_BYTES ? 1 : -1];

/* A thread's row in a run, where each warp has `runs` of them. */
INLINE int row_in_tile(int run, int runs) {
    return (warp_number() * runs + run) * LANES + lane_number();
}

/* How far from a thread's first row the tile ends, if `left` rows are left from its start. */
INLINE int limit_of(count_t left, int runs) {
    return (int)lesser(left, TILE_ROWS) - row_in_tile(0, runs);
}

INLINE void load_keys(rows_t *rows, int runs, const GLOBAL key_bits *keys, key_bits flip,
                      count_t left) {
    keys += row_in_tile(0, runs);
    if (left >= TILE_ROWS) {
        UNROLLED
        for (int run = 0; run < ROWS; run++)
            rows->keys[run] = keys[run * LANES];
        return;
    }
    UNROLLED
    for (int run = 0; run < ROWS; run++)
        rows->keys[run] =
            run < runs && run * LANES < limit_of(left, runs) ? keys[run * LANES] : last_key(flip);
}

INLINE void load_rows(rows_t *rows, int runs, sort_t sort, move_t move, count_t start) {
    const count_t left = sort.count - start, first = start + row_in_tile(0, runs);
    const GLOBAL value_bits *values = move.values + first;
    load_keys(rows, runs, move.keys + start, sort.flip, left);
    if (left >= TILE_ROWS && !move.numbers_rows) {
        UNROLLED
        for (int run = 0; run < ROWS; run++)
            rows->values[run] = HAS_VALUES ? values[run * LANES] : 0;
        return;
    }
    UNROLLED
    for (int run = 0; run < ROWS; run++)
        rows->values[run] = run < runs && run * LANES < limit_of(left, runs)
                                ? value_at(move, first + run * LANES)
                                : 0;
}

INLINE void count_rows(LOCAL room_t *room, const rows_t *rows, int runs, rule_t rule) {
    LOCAL u32 *counts = room->counts[warp_number()];
    UNROLLED
    for (int i = 0; i < DIGITS / LANES; i++)
        counts[i * LANES + lane_number()] = 0;
    if (thread_number() == 0)
        room->rule = rule;
    warp_barrier();
    UNROLLED
    for (int run = 0; run < ROWS; run++) {
        if (run < runs)
            fetch_and_add(&counts[digit_of(rule, rows->keys[run])], 1);
    }
    group_barrier();
}

INLINE void total_counts(const LOCAL room_t *room, count_t *totals) {
    UNROLLED
    for (int i = 0; i < OWNED; i++) {
        totals[i] = 0;
        UNROLLED
        for (int warp = 0; warp < WARPS; warp++)
            totals[i] += is_owner() ? room->counts[warp][owned_digit(i)] : 0;
    }
}

INLINE count_t sum_of_lower_lanes(LOCAL room_t *room, count_t own) {
#if LANES == 32
    count_t sum = own;
    UNROLLED
    for (int gap = 1; gap < LANES; gap *= 2) {
        int lane = (lane_number() - gap) & (LANES - 1);
        u64 high = COUNT_BITS == 64 ? shuffle_from((u32)((u64)sum >> 32), lane) : 0;
        count_t lower = (count_t)(high << 32 | shuffle_from((u32)sum, lane));
        sum += lane_number() >= gap ? lower : 0;
    }
    return sum - own;
#else
    room->lane_totals[thread_number()] = own;
    warp_barrier();
    count_t sum = 0;
    for (int lane = 0; lane < lane_number(); lane++)
        sum += room->lane_totals[warp_number() * LANES + lane];
    return sum;
#endif
}

/* For the whole group, which must pass a barrier before it does so again. */
INLINE void sum_lower_digits(LOCAL room_t *room, const count_t *totals, count_t *starts) {
    count_t own = 0, before = 0;
    UNROLLED
    for (int i = 0; i < OWNED; i++)
        own += totals[i];
    if (is_owner()) {
        before = sum_of_lower_lanes(room, own);
        if (lane_number() == LANES - 1)
            room->warp_totals[warp_number()] = before + own;
    }
    group_barrier();
    UNROLLED
    for (int warp = 0; warp < OWNERS / LANES - 1; warp++)
        before += warp < warp_number() ? room->warp_totals[warp] : 0;
    UNROLLED
    for (int i = 0; i < OWNED; i++) {
        starts[i] = before;
        before += totals[i];
    }
}

/* Finds where each digit's rows start in the tile, and turns the warps' counts into their own. */
INLINE void find_starts(LOCAL room_t *room, const count_t *totals, count_t *starts) {
    sum_lower_digits(room, totals, starts);
    UNROLLED
    for (int i = 0; i < OWNED; i++) {
        u32 start = (u32)starts[i];
        UNROLLED
        for (int warp = 0; warp < WARPS && is_owner(); warp++) {
            u32 rows = room->counts[warp][owned_digit(i)];
            room->counts[warp][owned_digit(i)] = start;
            start += rows;
        }
    }
    group_barrier();
}

/* Lanes with the same digit get neighbouring seats, in their order, and `next` moves past them. */
INLINE u32 take_seat(LOCAL u32 *next, u32 digit) {
#if LANES == 32
    u32 alike = lanes_alike(digit);
    u32 seat = next[digit] + count_bits(alike & ((1U << lane_number()) - 1));
    warp_barrier();
    if ((alike & ~1U << lane_number()) == 0)
        next[digit] = seat + 1;
    warp_barrier();
    return seat;
#else
    /* The lanes sign their names in the word's upper half. */
    fetch_and_add(&next[digit], (0x10000U << lane_number()) + 1);
    warp_barrier();
    u32 end = next[digit] & 0xffff, from_here = next[digit] >> 16 >> lane_number();
    warp_barrier();
    if (from_here == 1)
        next[digit] = end;
    warp_barrier();
    return end - count_bits(from_here);
#endif
}

INLINE void seat_rows(LOCAL room_t *room, const rows_t *rows, int runs) {
    const rule_t rule = room->rule;
    UNROLLED
    for (int run = 0; run < ROWS; run++) {
        if (run >= runs)
            continue;
        u32 seat = take_seat(room->counts[warp_number()], digit_of(rule, rows->keys[run]));
        room->keys[seat] = rows->keys[run];
        if (HAS_VALUES)
            room->values[seat] = rows->values[run];
    }
}
