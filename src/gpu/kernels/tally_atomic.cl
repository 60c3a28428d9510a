/* A template: combines a value into a slot of one or two words in the address space SPACE. */

INLINE void JOIN(tally_word, PLACE)(SPACE u32 *word, int op, u32 value) {
    if (op == BY_ADD)
        fetch_and_add(word, value);
    if (op == BY_MAX)
        raise_to(word, value);
    if (op == BY_OR)
        set_bits(word, value);
    if (op == BY_XOR)
        flip_bits(word, value);
}

/* Only the maximum needs both words at once, as nothing reads a slot until all is over. */
INLINE void JOIN(tally, PLACE)(SPACE u32 *slot, int op, int words, u64 value) {
    u32 low = (u32)value, high = (u32)(value >> 32);
    if (words == 1) {
        JOIN(tally_word, PLACE)(slot, op, low);
    } else if (op == BY_MAX) {
        raise_wide_to((SPACE u64 *)slot, value);
    } else if (op == BY_ADD && ADDS_WIDE) {
        add_wide((SPACE u64 *)slot, value);
    } else {
        if (op == BY_ADD)
            high += fetch_and_add(slot, low) + low < low;
        else
            JOIN(tally_word, PLACE)(slot, op, low);
        if (high != 0)
            JOIN(tally_word, PLACE)(slot + 1, op, high);
    }
}

#undef SPACE
#undef PLACE
#undef ADDS_WIDE
