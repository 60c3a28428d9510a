/* A sort in which no group waits for another. Each takes the tiles of its own chunk in turn. */
#define COUNTED_PLACES 1
#include "gpu/sort/sweep.cl"

#include "gpu/sort/chunks.cl"

KERNEL count_digits(SORT_PARAMETERS) {
    DECLARE_ROOM(tally_t, tally);
    const sort_t sort = SORT_OF_PARAMETERS;
    const GLOBAL key_bits *counted = keys_to_count(sort);
    if (!counted)
        return;
    u32 varying = tally_chunk(tally, sort, counted, sort.place);
    for (int digit = thread_number(); digit < DIGITS; digit += THREADS)
        report_count(sort, digit, sum_of_copies(tally, digit));
    if (sort.place == 0)
        report_varying(tally, sort, varying);
}

KERNEL move_rows(SORT_PARAMETERS) {
    DECLARE_ROOM(room_t, room);
    const sort_t sort = SORT_OF_PARAMETERS;
    const move_t move = move_of(sort);
    if (move.copies)
        copy_chunk(sort, move);
    if (!move.sorts)
        return;
    rows_t rows;
    count_t start = chunk_start(sort), next_rows[OWNED];
    load_rows(&rows, ROWS, sort, move, start);
    find_first_rows(room, sort, next_rows);
    UNROLLED
    for (int i = 0; i < OWNED; i++)
        next_rows[i] += rows_in_earlier_chunks(sort, owned_digit(i));

    for (; start < chunk_end(sort); start += TILE_ROWS) {
        count_t totals[OWNED], starts[OWNED];
        count_rows(room, &rows, ROWS, rule_at(sort, sort.place));
        total_counts(room, totals);
        find_starts(room, totals, starts);
        UNROLLED
        for (int i = 0; i < OWNED; i++) {
            room->shifts[owned_digit(i)] = next_rows[i] - starts[i];
            next_rows[i] += totals[i];
        }
        seat_rows(room, &rows, ROWS);
        group_barrier();
        count_t next = start + TILE_ROWS;
        if (next < chunk_end(sort))
            load_rows(&rows, ROWS, sort, move, next);
        store_tile(room, sort, move, sort.count - start);
    }
}
