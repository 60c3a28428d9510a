/* A sort of no more than one tile, which stays in one group from the first place to the last. */
#include "gpu/sort/keys.cl"

#include "gpu/sort/tile.cl"

INLINE u32 find_varying(LOCAL room_t *room, const rows_t *rows, int runs, sort_t sort,
                        key_bits first) {
    key_bits differences = 0;
    UNROLLED
    for (int run = 0; run < ROWS; run++) {
        if (run < runs && row_in_tile(run, runs) < sort.count)
            differences |= difference(sort, rows->keys[run], first);
    }
    if (thread_number() == 0)
        room->notice = 0;
    group_barrier();
    set_bits(&room->notice, places_set_in(differences));
    group_barrier();
    return room->notice;
}

KERNEL sort_tile(SORT_PARAMETERS) {
    DECLARE_ROOM(room_t, room);
    const sort_t sort = SORT_OF_PARAMETERS;
    const move_t move = move_between(sort, true, 0);
    const int runs = (sort.count + THREADS - 1) / THREADS;
    rows_t rows;
    load_rows(&rows, runs, sort, move, 0);
    const u32 varying = find_varying(room, &rows, runs, sort, move.keys[0]);

    for (int at = 0; varying >> at; at++) {
        if (!(varying >> at & 1))
            continue;
        count_t totals[OWNED], starts[OWNED];
        count_rows(room, &rows, runs, rule_at(sort, at));
        total_counts(room, totals);
        find_starts(room, totals, starts);
        seat_rows(room, &rows, runs);
        group_barrier();
        UNROLLED
        for (int run = 0; run < ROWS; run++) {
            if (run >= runs)
                continue;
            rows.keys[run] = room->keys[row_in_tile(run, runs)];
            rows.values[run] = room->values[HAS_VALUES ? row_in_tile(run, runs) : 0];
        }
    }
    UNROLLED
    for (int run = 0; run < ROWS; run++) {
        if (run < runs && row_in_tile(run, runs) < sort.count)
            put_row(move, row_in_tile(run, runs), rows.keys[run], rows.values[run]);
    }
#if GROUPS_MAY_WAIT
    signal_host(sort, signal);
#endif
}
