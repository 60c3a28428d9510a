/* A template: moves elements of type STORED between a buffer and values of type WORKING.
 * ACCESS is a built-in type as large as ACCESS_ROWS elements. */

typedef union {
    ACCESS whole;
    STORED elements[ACCESS_ROWS];
} JOIN(access, STORED);

INLINE void JOIN(load, STORED)(const GLOBAL STORED *buffer, part_t part, bool is_last_use,
                               WORKING *values) {
    const GLOBAL STORED *own = buffer + part.first;
    if (part.is_full) {
        UNROLLED
        for (int i = 0; i < ROWS; i += ACCESS_ROWS) {
            const GLOBAL ACCESS *from = (const GLOBAL ACCESS *)(own + offset_of(i));
            JOIN(access, STORED) access;
            access.whole = is_last_use ? read_once(from) : *from;
            UNROLLED
            for (int j = 0; j < ACCESS_ROWS; j++)
                values[i + j] = access.elements[j];
        }
        return;
    }
    UNROLLED
    for (int i = 0; i < ROWS; i++)
        values[i] = exists(part, i) ? own[offset_of(i)] : 0;
}

/* `values` is what the load gave. A later chunk's buffer has one element before its start. */
INLINE void JOIN(load_earlier, STORED)(const GLOBAL STORED *buffer, part_t part,
                                       bool is_later_chunk, const WORKING *values,
                                       WORKING *earlier) {
    const GLOBAL STORED *own = buffer + part.first;
    UNROLLED
    for (int i = 0; i < ROWS; i++) {
        bool is_there = (i > 0 || part.first > 0 || is_later_chunk) && exists(part, i);
        earlier[i] = i % SPAN ? values[i - 1] : is_there ? own[offset_of(i) - 1] : 0;
    }
}

INLINE WORKING JOIN(gather, STORED)(const GLOBAL STORED *buffer, u64 count, u64 position) {
    return position < count ? buffer[position] : 0;
}

INLINE void JOIN(store, STORED)(GLOBAL STORED *buffer, part_t part, int run,
                                const WORKING *values) {
    GLOBAL STORED *own = buffer + part.first;
    if (part.is_full) {
        UNROLLED
        for (int i = run * SPAN; i < (run + 1) * SPAN; i += ACCESS_ROWS) {
            JOIN(access, STORED) access;
            UNROLLED
            for (int j = 0; j < ACCESS_ROWS; j++)
                access.elements[j] = (STORED)values[i + j];
            write_once((GLOBAL ACCESS *)(own + offset_of(i)), access.whole);
        }
        return;
    }
    UNROLLED
    for (int i = run * SPAN; i < (run + 1) * SPAN; i++) {
        if (exists(part, i))
            own[offset_of(i)] = (STORED)values[i];
    }
}

/* Stores a run's kept rows. They are packed in local memory, PACKED_RUNS runs at a time, so that
 * neighbouring lanes write neighbouring elements. The first `skipped`, 0 or 1, are left out.
 * A row of the stores before this one takes `bytes_before`. */
INLINE void JOIN(store_kept, STORED)(GLOBAL STORED *buffer, u64 capacity, u32 skipped, int run,
                                     const WORKING *values, const bool *is_kept,
                                     const count_t *positions, warp_t warp, int bytes_before) {
    LOCAL STORED *packed =
        (LOCAL STORED *)(warp.staging->packed +
                         (PACKED_RUNS > 1 ? PACKED_RUNS * RUN_ROWS / 8 * bytes_before : 0));
    count_t own_first = positions[run / PACKED_RUNS * PACKED_RUNS * SPAN];
    count_t start = read_lane(warp, (u32)own_first, 0);
    int last = (run + 1) * SPAN - 1;
    /* A lone lane spares itself the branch: the next kept row overwrites a dropped one. */
    UNROLLED
    for (int i = run * SPAN; i <= last; i++) {
        if (LANES == 1 || is_kept[i])
            packed[(int)(positions[i] - start)] = (STORED)values[i];
    }
    if ((run + 1) % PACKED_RUNS != 0)
        return;

    if (sizeof(count_t) == 8)
        start |= (count_t)((u64)read_lane(warp, (u32)((u64)own_first >> 32), 0) << 32);
    count_t end =
        start + read_lane(warp, (u32)(positions[last] - start) + is_kept[last], LANES - 1);
    capacity += skipped;
    if (end > capacity)
        end = start > capacity ? start : (count_t)capacity;
    warp_barrier();
    GLOBAL STORED *to = buffer + start + lane_number() - skipped;
    int left = (int)(end - start) - lane_number();
    UNROLLED
    for (int i = 0; i < PACKED_RUNS * RUN_ROWS; i += LANES) {
        if (LANES > 1 && i % (4 * LANES) == 2 * LANES && i >= (int)(end - start))
            break;
        STORED element = packed[i + lane_number()];
        if (i < left && (i > 0 || start + lane_number() >= skipped))
            write_once(to + i, element);
    }
    warp_barrier();
}

#undef STORED
#undef WORKING
#undef ACCESS
#undef ACCESS_ROWS
