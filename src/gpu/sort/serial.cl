/* The stepped sort for devices that are CPUs, where one thread walks each chunk. */
#include "gpu/sort/keys.cl"

#include "gpu/sort/chunks.cl"

KERNEL count_digits(SORT_PARAMETERS) {
    const sort_t sort = SORT_OF_PARAMETERS;
    const GLOBAL key_bits *counted = keys_to_count(sort);
    if (!counted)
        return;
    u32 counts[DIGITS] = {0};
    key_bits first = counted[0], differences = 0;
    for (count_t row = chunk_start(sort), end = chunk_end(sort); row < end; row++) {
        differences |= difference(sort, counted[row], first);
        counts[digit_of(rule_at(sort, sort.place), counted[row])]++;
    }
    for (int digit = 0; digit < DIGITS; digit++)
        report_count(sort, digit, counts[digit]);
    if (sort.place == 0)
        set_bits(&board->varying, places_set_in(differences));
}

KERNEL move_rows(SORT_PARAMETERS) {
    const sort_t sort = SORT_OF_PARAMETERS;
    const move_t move = move_of(sort);
    if (!move.sorts && !move.copies)
        return;
    count_t next[DIGITS], start = 0;
    for (int digit = 0; move.sorts && digit < DIGITS; digit++) {
        next[digit] = start + rows_in_earlier_chunks(sort, digit);
        start += rows_in_bundles(sort, bundles_in(sort), digit);
    }
    for (count_t row = chunk_start(sort), end = chunk_end(sort); row < end; row++) {
        key_bits key = move.keys[row];
        put_row(move, move.sorts ? next[digit_of(rule_at(sort, sort.place), key)]++ : row, key,
                value_at(move, row));
    }
}
