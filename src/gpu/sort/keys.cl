/* What all the sort's kernels share: their parameters, the keys' order, and the rows' route. */
#include "gpu/sort/board.h"
#include "gpu/sort/types.cl"

#define PLACES (KEY_BITS / 8)

typedef UNSIGNED(COUNT_BITS) count_t;

#define SORT_PARAMETERS                                                                            \
    u64 place, GLOBAL u32 *signal, GLOBAL sort_board_t *board, GLOBAL char *keys, u64 keys_offset, \
        GLOBAL char *sorted_keys, u64 sorted_keys_offset, GLOBAL char *spare_keys,                 \
        GLOBAL char *values, u64 values_offset, GLOBAL char *sorted_values,                        \
        u64 sorted_values_offset, GLOBAL char *spare_values, u64 count, u64 chunk_rows,            \
        u64 chunks, u64 flip, u64 flags
#define SORT_OF_PARAMETERS                                                                       \
    {                                                                                            \
        board, {keys + keys_offset, sorted_keys + sorted_keys_offset, spare_keys},               \
            {values + values_offset, sorted_values + sorted_values_offset, spare_values},        \
            (count_t)count, (u32)chunk_rows, (u32)chunks, (key_bits)flip, (u32)flags, (int)place \
    }

typedef struct {
    GLOBAL char *input, *output, *spare;
} column_t;

typedef struct {
    GLOBAL sort_board_t *board;
    column_t keys, values;
    count_t count;
    u32 chunk_rows, chunks;
    key_bits flip;
    u32 flags;
    int place;
} sort_t;

/* How to find a key's digit at one place. */
typedef struct {
    key_bits flip, sign;
    u32 shift, digit_flip;
} rule_t;

INLINE rule_t rule_at(sort_t sort, int place) {
    rule_t rule = {sort.flip, (key_bits)1 << (KEY_BITS - 1), 8 * place, sort.flip >> 8 * place};
    return rule;
}

/* Once flipped, this is the unsigned integer that a key sorts as. */
INLINE key_bits order_of(rule_t rule, key_bits key) {
#if HAS_FLOAT_KEYS
    const key_bits infinity = KEY_BITS == 32 ? 0x7f800000 : 0x7ff0000000000000UL;
    key_bits size = key & ~rule.sign;
    return size > infinity ? ~rule.flip : key == size ? rule.sign + size : rule.sign - size;
#else
    return key;
#endif
}

INLINE u32 digit_of(rule_t rule, key_bits key) {
    return ((u32)(order_of(rule, key) >> rule.shift) ^ rule.digit_flip) % DIGITS;
}

/* Its digits are all the highest, so rows that pad a tile with it stay at the end. */
INLINE key_bits last_key(key_bits flip) {
    return HAS_FLOAT_KEYS ? ~(key_bits)0 : ~flip;
}

INLINE key_bits difference(sort_t sort, key_bits a, key_bits b) {
    return order_of(rule_at(sort, 0), a) ^ order_of(rule_at(sort, 0), b);
}

INLINE u32 places_set_in(key_bits bits) {
    u32 places = 0;
    UNROLLED
    for (int place = 0; place < PLACES; place++)
        places |= (u32)((bits >> 8 * place) % DIGITS != 0) << place;
    return places;
}

/* What one launch does with the rows. */
typedef struct {
    const GLOBAL key_bits *keys;
    const GLOBAL value_bits *values;
    GLOBAL key_bits *moved_keys;
    GLOBAL value_bits *moved_values;
    bool numbers_rows;
    bool sorts, copies; /* or neither */
    int sorts_before;
} move_t;

INLINE GLOBAL char *target_of(column_t column, int moves_after) {
    return moves_after % 2 ? column.spare : column.output;
}

INLINE move_t move_between(sort_t sort, bool is_first, int moves_after) {
    move_t move;
    move.keys =
        (GLOBAL key_bits *)(is_first ? sort.keys.input : target_of(sort.keys, moves_after + 1));
    move.values = (GLOBAL value_bits *)(is_first ? sort.values.input
                                                 : target_of(sort.values, moves_after + 1));
    move.moved_keys = (GLOBAL key_bits *)target_of(sort.keys, moves_after);
    move.moved_values = (GLOBAL value_bits *)target_of(sort.values, moves_after);
    move.numbers_rows = VALUE_BITS == 64 && is_first && (sort.flags & NUMBERS_ROWS);
    return move;
}

/* Rows go to and fro between the output and the spare, once for each place that varies. If that
 * would have them overwrite their input, or never leave it, the first other place copies them. */
INLINE move_t move_of(sort_t sort) {
    u32 varying = sort.board->varying, own = 1U << sort.place;
    bool needs_copy = varying == 0 ? sort.flags & SOME_ELSEWHERE
                                   : count_bits(varying) % 2 && (sort.flags & SOME_IN_PLACE);
    u32 moving = needs_copy ? varying | (varying + 1) : varying;
    move_t move =
        move_between(sort, (moving & (own - 1)) == 0, count_bits(moving >> sort.place >> 1));
    move.sorts = varying & own;
    move.copies = moving & ~varying & own;
    move.sorts_before = count_bits(varying & (own - 1));
    return move;
}

INLINE value_bits value_at(move_t move, count_t row) {
    return !HAS_VALUES ? 0 : move.numbers_rows ? (value_bits)row : move.values[row];
}

INLINE void put_row(move_t move, count_t row, key_bits key, value_bits value) {
    move.moved_keys[row] = key;
    if (HAS_VALUES)
        move.moved_values[row] = value;
}

#if GROUPS_MAY_WAIT
/* The last group to finish tells the host, if that is polling. */
INLINE void signal_host(sort_t sort, volatile u32 *signal) {
    if (!signal)
        return;
    group_barrier();
    if (thread_number() > 0)
        return;
    device_fence();
    if (group_count() == 1 || fetch_and_add(&sort.board->finished, 1) == group_count() - 1)
        *signal = 1;
}
#endif

/* The rows that a group counts. */
INLINE count_t chunk_start(sort_t sort) {
    return (count_t)group_number() * sort.chunk_rows;
}
INLINE count_t chunk_end(sort_t sort) {
    return (count_t)lesser(chunk_start(sort) + sort.chunk_rows, sort.count);
}

INLINE u32 bundles_in(sort_t sort) {
    return (sort.chunks + BUNDLE - 1) / BUNDLE;
}
INLINE GLOBAL u32 *counts_of_bundle(sort_t sort, int place, u32 bundle) {
    return (GLOBAL u32 *)(sort.board + 1) + (place * bundles_in(sort) + bundle) * DIGITS;
}
INLINE GLOBAL u32 *table_of(sort_t sort) {
    return counts_of_bundle(sort, PLACES, 0);
}

/* How many rows have a digit, in the first so many bundles. */
INLINE count_t rows_in_bundles(sort_t sort, u32 bundles, int digit) {
    count_t rows = 0;
    for (u32 bundle = 0; bundle < bundles; bundle++)
        rows += counts_of_bundle(sort, sort.place, bundle)[digit];
    return rows;
}

INLINE void add_to_bundle(sort_t sort, int place, int digit, u32 rows) {
    if (rows > 0)
        fetch_and_add(&counts_of_bundle(sort, place, group_number() / BUNDLE)[digit], rows);
}
