/* A template: how many elements of type STORED sort before a value of type WANTED. NaN is last. */

INLINE i64 JOIN(JOIN(search, STORED), WANTED)(const GLOBAL STORED *buffer, WANTED value, u64 length,
                                              bool passes_equals) {
    u64 found = 0;
    for (u64 leap; length > 0; length -= leap) {
        leap = length - length / 2;
        WANTED element = (WANTED)buffer[found + leap - 1];
        WANTED low = passes_equals ? value : element, high = passes_equals ? element : value;
        bool is_before = JOIN(equal, WANTED)(low, low) && !(high <= low);
        found += is_before != passes_equals ? leap : 0;
    }
    return (i64)found;
}

#undef STORED
#undef WANTED
