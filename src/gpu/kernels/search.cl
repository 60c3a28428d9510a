/* A template: how many elements of type STORED sort before a value of type WANTED. NaN is last. */

INLINE i64 JOIN(JOIN(search, STORED), WANTED)(const GLOBAL STORED *buffer, WANTED value,
                                              u64 length) {
    u64 found = 0;
    for (u64 leap; length > 0; length -= leap) {
        leap = length - length / 2;
        WANTED element = (WANTED)buffer[found + leap - 1];
        found += JOIN(equal, WANTED)(element, element) && !(value <= element) ? leap : 0;
    }
    return (i64)found;
}

#undef STORED
#undef WANTED
