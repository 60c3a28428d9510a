/* What the chained and the stepped sort share: counting a chunk, and moving whole tiles. */
#include "gpu/sort/keys.cl"

#include "gpu/sort/tile.cl"

#define COUNTED_ROWS 16 /* that a thread loads at once */

typedef struct {
    u32 counts[COUNTED_PLACES * DIGITS][COPIES];
} tally_t;

INLINE void tally_key(LOCAL tally_t *tally, key_bits order, int first_place) {
    UNROLLED
    for (int i = 0; i < COUNTED_PLACES; i++)
        fetch_and_add(
            &tally->counts[i * DIGITS + digit_of(order, first_place + i)][thread_number() % COPIES],
            1);
}

/* Counts the group's chunk. Returns the places in which this thread's keys differ from the first.
 */
INLINE u32 tally_chunk(LOCAL tally_t *tally, sort_t sort, const GLOBAL key_bits *keys, int place) {
    for (int i = thread_number(); i < COUNTED_PLACES * DIGITS * COPIES; i += THREADS)
        tally->counts[i / COPIES][i % COPIES] = 0;
    key_bits first = order_of(keys[0], sort.flip), differences = 0;
    int left = (int)(chunk_end(sort) - chunk_start(sort)) - thread_number();
    keys += chunk_start(sort) + thread_number();
    group_barrier();
    for (; left > 0; left -= COUNTED_ROWS * THREADS, keys += COUNTED_ROWS * THREADS) {
        key_bits loaded[COUNTED_ROWS];
        UNROLLED
        for (int i = 0; i < COUNTED_ROWS; i++)
            loaded[i] = i * THREADS < left ? keys[i * THREADS] : 0;
        UNROLLED
        for (int i = 0; i < COUNTED_ROWS; i++) {
            if (i * THREADS >= left)
                break;
            key_bits order = order_of(loaded[i], sort.flip);
            differences |= order ^ first;
            tally_key(tally, order, place);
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

INLINE void store_row(const LOCAL room_t *room, sort_t sort, move_t move, int seat) {
    key_bits key = room->keys[seat];
    put_row(move, room->shifts[digit_of(order_of(key, sort.flip), sort.place)] + seat, key,
            room->values[HAS_VALUES ? seat : 0]);
}

INLINE void store_tile(const LOCAL room_t *room, sort_t sort, move_t move, count_t left) {
    if (left >= TILE_ROWS) {
        UNROLLED
        for (int i = 0; i < ROWS; i++)
            store_row(room, sort, move, i * THREADS + thread_number());
    } else {
        for (int seat = thread_number(); seat < (int)left; seat += THREADS)
            store_row(room, sort, move, seat);
    }
}

INLINE void copy_chunk(sort_t sort, move_t move) {
    for (count_t start = chunk_start(sort); start < chunk_end(sort); start += TILE_ROWS) {
        rows_t rows;
        load_rows(&rows, ROWS, move, sort.flip, start, sort.count - start);
        UNROLLED
        for (int run = 0; run < ROWS; run++) {
            count_t row = start + row_in_tile(run, ROWS);
            if (row < sort.count)
                put_row(move, row, rows.keys[run], rows.values[run]);
        }
    }
}
