/* What the chained and the stepped sort share: counting a chunk, and moving whole tiles. */
#include "gpu/sort/keys.cl"

#include "gpu/sort/tile.cl"

typedef struct {
    u32 counts[COUNTED_PLACES * DIGITS][COPIES];
} tally_t;

INLINE void tally_key(LOCAL tally_t *tally, sort_t sort, key_bits key, int first_place) {
    UNROLLED
    for (int i = 0; i < COUNTED_PLACES; i++) {
        u32 digit = digit_of(rule_at(sort, first_place + i), key);
        fetch_and_add(&tally->counts[i * DIGITS + digit][thread_number() % COPIES], 1);
    }
}

/* Counts the group's chunk. Returns the places in which this thread's keys differ from the first.
 */
INLINE u32 tally_chunk(LOCAL tally_t *tally, sort_t sort, const GLOBAL key_bits *keys, int place) {
    for (int i = thread_number(); i < COUNTED_PLACES * DIGITS * COPIES; i += THREADS)
        tally->counts[i / COPIES][i % COPIES] = 0;
    key_bits first = keys[0], differences = 0;
    group_barrier();
    for (count_t start = chunk_start(sort); start < chunk_end(sort); start += TILE_ROWS) {
        rows_t rows;
        load_keys(&rows, ROWS, keys + start, sort.flip, sort.count - start);
        const int limit = limit_of(sort.count - start, ROWS);
        UNROLLED
        for (int run = 0; run < ROWS; run++) {
            differences |= run * LANES < limit ? difference(sort, rows.keys[run], first) : 0;
            tally_key(tally, sort, rows.keys[run], place);
        }
    }
    group_barrier();
    return places_set_in(differences);
}

/* Each lane starts at another copy, and so in another bank. */
INLINE u32 sum_of_copies(const LOCAL tally_t *tally, int counter) {
    u32 sum = 0;
    UNROLLED
    for (int copy = 0; copy < COPIES; copy++)
        sum += tally->counts[counter][(copy + counter * COPIES / LANES) % COPIES];
    return sum;
}

/* For the whole group, when it has finished with the tally. */
INLINE void report_varying(LOCAL tally_t *tally, sort_t sort, u32 places) {
    LOCAL u32 *all = tally->counts[0];
    group_barrier();
    if (thread_number() == 0)
        *all = 0;
    group_barrier();
    set_bits(all, places);
    group_barrier();
    if (thread_number() == 0)
        set_bits(&sort.board->varying, *all);
}

/* Where each digit's rows start among all of them. For the whole group. */
INLINE void find_first_rows(LOCAL room_t *room, sort_t sort, count_t *first_rows) {
    count_t totals[OWNED];
    UNROLLED
    for (int i = 0; i < OWNED; i++)
        totals[i] = is_owner() ? rows_in_bundles(sort, bundles_in(sort), owned_digit(i)) : 0;
    sum_lower_digits(room, totals, first_rows);
}

/* A write of part of a sector of the cache is slow, so no two writes share one if they can help it.
 * A warp looks at LANES seats, and takes those whose sector begins in the first STRIDE. */
#define SECTOR_ROWS (LANES / 4)
#define STRIDE (LANES - SECTOR_ROWS)

INLINE void store_row(const LOCAL room_t *room, sort_t sort, move_t move, int seat) {
    key_bits key = room->keys[seat];
    value_bits value = room->values[HAS_VALUES ? seat : 0];
    count_t row = room->shifts[digit_of(rule_at(sort, sort.place), key)] + seat;
    if (lane_number() - (u32)row % SECTOR_ROWS < STRIDE)
        put_row(move, row, key, value);
}

INLINE void store_tile(const LOCAL room_t *room, sort_t sort, move_t move, count_t left) {
    const int rows = (int)lesser(left, TILE_ROWS), step = WARPS * STRIDE;
    int seat = warp_number() * STRIDE + lane_number() - SECTOR_ROWS;
    if (seat >= 0 && seat < rows)
        store_row(room, sort, move, seat);
    seat += step;
    if (rows == TILE_ROWS) {
        UNROLLED
        for (int i = 1; i < TILE_ROWS / step; i++, seat += step)
            store_row(room, sort, move, seat);
    }
    for (; seat < rows; seat += step)
        store_row(room, sort, move, seat);
}

INLINE void copy_chunk(sort_t sort, move_t move) {
    for (count_t start = chunk_start(sort); start < chunk_end(sort); start += TILE_ROWS) {
        rows_t rows;
        load_rows(&rows, ROWS, sort, move, start);
        UNROLLED
        for (int run = 0; run < ROWS; run++) {
            count_t row = start + row_in_tile(run, ROWS);
            if (row < sort.count)
                put_row(move, row, rows.keys[run], rows.values[run]);
        }
    }
}
