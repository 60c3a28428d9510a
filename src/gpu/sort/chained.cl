/* A sort that counts all places at once, and then reads the rows once for each.
 *
 * Groups take tiles by ticket. A tile publishes its count of each digit, and looks back over the
 * earlier tiles' until it meets one that has published where its rows end. */
#define COUNTED_PLACES PLACES
#include "gpu/sort/sweep.cl"

#define WINDOW 4 /* the tiles that a look-back asks for at once */

/* An entry's top two bits are its state. Each launch goes on from the state that the one before
 * left, so the table is cleared only once. */
#define STATE ((count_t)1 << (COUNT_BITS - 2))
#define HAS_COUNT STATE
#define HAS_END (2 * STATE)

INLINE count_t first_state(move_t move) {
    return move.sorts_before * HAS_END;
}

INLINE count_t *entry_of(sort_t sort, u32 tile) {
    return (count_t *)table_of(sort) + (u64)tile * DIGITS + thread_number();
}

/* Returns where the rows with this thread's digit end in the tile before. */
INLINE count_t look_back(sort_t sort, move_t move, int tile) {
    count_t sum = 0;
    for (;;) {
        count_t entries[WINDOW];
        UNROLLED
        for (int i = 0; i < WINDOW; i++)
            entries[i] = read_shared(entry_of(sort, max(tile - 1 - i, 0)));
        UNROLLED
        for (int i = 0; i < WINDOW; i++, tile--) {
            count_t entry = entries[i] - first_state(move);
            if (entry < HAS_COUNT)
                break;
            sum += entry % STATE;
            if (entry >= HAS_END)
                return sum;
        }
    }
}

KERNEL count_digits(SORT_PARAMETERS) {
    DECLARE_ROOM(tally_t, tally);
    const sort_t sort = SORT_OF_PARAMETERS;
    for (count_t start = chunk_start(sort); start < chunk_end(sort) && is_owner();
         start += TILE_ROWS)
        *entry_of(sort, start / TILE_ROWS) = 0;
    u32 varying = tally_chunk(tally, sort, (key_bits *)sort.keys.input, 0);
    for (int i = thread_number(); i < PLACES * DIGITS; i += THREADS)
        add_to_bundle(sort, i / DIGITS, i % DIGITS, sum_of_copies(tally, i));
    report_varying(tally, sort, varying);
}

INLINE void take_ticket(room_t *room, sort_t sort) {
    if (thread_number() == THREADS - 1)
        room->notice = fetch_and_add(&sort.board->tickets[sort.place], 1);
}

/* Takes the next ticket too, so that it has come by the time that this tile is stored. */
INLINE void move_tile(room_t *room, sort_t sort, move_t move, u32 tile, count_t before) {
    const count_t first_row = (count_t)tile * TILE_ROWS;
    rows_t rows;
    count_t total, start;
    load_rows(&rows, ROWS, sort, move, first_row);
    count_rows(room, &rows, ROWS, rule_at(sort, sort.place));
    total_counts(room, &total);
    if (is_owner())
        write_shared(entry_of(sort, tile),
                     first_state(move) + total + (tile == 0 ? HAS_END + before : HAS_COUNT));
    find_starts(room, &total, &start);
    seat_rows(room, &rows, ROWS);
    take_ticket(room, sort);
    if (is_owner() && tile > 0) {
        before = look_back(sort, move, tile);
        write_shared(entry_of(sort, tile), first_state(move) + HAS_END + before + total);
    }
    if (is_owner())
        room->shifts[thread_number()] = before - start;
    group_barrier();
    store_tile(room, sort, move, sort.count - first_row);
}

KERNEL move_rows(SORT_PARAMETERS) {
    DECLARE_ROOM(room_t, room);
    const sort_t sort = SORT_OF_PARAMETERS;
    const move_t move = move_of(sort);
    take_ticket(room, sort);
    if (move.copies)
        copy_chunk(sort, move);
    group_barrier();
    const u32 tiles = move.sorts ? (sort.count + TILE_ROWS - 1) / TILE_ROWS : 0;
    count_t first_rows = 0;
    if (move.sorts && room->notice == 0)
        find_first_rows(room, sort, &first_rows);
    for (u32 tile = room->notice; tile < tiles; tile = room->notice)
        move_tile(room, sort, move, tile, first_rows);
    signal_host(sort, signal);
}
