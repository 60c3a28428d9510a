/* Where no group waits, each counts one chunk of rows in one launch and moves it in the next. */

/* Returns NULL if the place does not vary. That is not yet known for the first. */
INLINE const GLOBAL key_bits *keys_to_count(sort_t sort) {
    if (sort.place == 0)
        return (GLOBAL key_bits *)sort.keys.input;
    move_t move = move_of(sort);
    return move.sorts ? move.keys : 0;
}

INLINE void report_count(sort_t sort, int digit, u32 rows) {
    table_of(sort)[group_number() * DIGITS + digit] = rows;
    add_to_bundle(sort, sort.place, digit, rows);
}

INLINE count_t rows_in_earlier_chunks(sort_t sort, int digit) {
    count_t rows = rows_in_bundles(sort, group_number() / BUNDLE, digit);
    for (u32 chunk = group_number() / BUNDLE * BUNDLE; chunk < group_number(); chunk++)
        rows += table_of(sort)[chunk * DIGITS + digit];
    return rows;
}
