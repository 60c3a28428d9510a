/* A template: moves elements of type STORED between a buffer and values of type WORKING.
 * ACCESS is a built-in type as large as SPAN elements. */

typedef union {
    ACCESS whole;
    STORED elements[SPAN];
} JOIN(span, STORED);

INLINE GLOBAL STORED *JOIN(element, STORED)(buffer_t buffer, u64 position) {
    return (GLOBAL STORED *)(buffer.first + (i64)position * (IS_DENSE ? (i64)sizeof(STORED) : buffer.stride));
}

INLINE GLOBAL ACCESS *JOIN(span_at, STORED)(buffer_t buffer, part_t part, int run) {
    return (GLOBAL ACCESS *)((GLOBAL STORED *)buffer.first + part.first) + run * LANES;
}

INLINE void JOIN(load, STORED)(buffer_t buffer, part_t part, bool is_last_use, WORKING *values) {
    if (IS_DENSE && part.is_full) {
        UNROLLED
        for (int run = 0; run < RUNS; run++) {
            GLOBAL ACCESS *from = JOIN(span_at, STORED)(buffer, part, run);
            JOIN(span, STORED) span;
            span.whole = is_last_use ? read_once(from) : *from;
            UNROLLED
            for (int i = 0; i < SPAN; i++)
                values[run * SPAN + i] = span.elements[i];
        }
        return;
    }
    UNROLLED
    for (int i = 0; i < ROWS; i++) {
        GLOBAL STORED *from = JOIN(element, STORED)(buffer, part.first + offset_of(i));
        values[i] = !exists(part, i) ? 0 : is_last_use ? read_once(from) : *from;
    }
}

INLINE WORKING JOIN(gather, STORED)(buffer_t buffer, u64 position) {
    return position < buffer.count ? *JOIN(element, STORED)(buffer, position) : 0;
}

INLINE void JOIN(store, STORED)(buffer_t buffer, part_t part, int run, const WORKING *values) {
    if (IS_DENSE && part.is_full) {
        JOIN(span, STORED) span;
        UNROLLED
        for (int i = 0; i < SPAN; i++)
            span.elements[i] = (STORED)values[run * SPAN + i];
        write_once(JOIN(span_at, STORED)(buffer, part, run), span.whole);
        return;
    }
    UNROLLED
    for (int i = run * SPAN; i < (run + 1) * SPAN; i++) {
        if (exists(part, i))
            write_once(JOIN(element, STORED)(buffer, part.first + offset_of(i)), (STORED)values[i]);
    }
}

/* Stores a run's kept rows. They are packed in local memory first, so that neighbouring lanes
 * write neighbouring elements. */
INLINE void JOIN(store_kept, STORED)(buffer_t buffer, int run, const WORKING *values,
                                     const bool *is_kept, const count_t *positions,
                                     LOCAL u64 *staging) {
    LOCAL STORED *packed = (LOCAL STORED *)staging;
    int first = run * SPAN, last = first + SPAN - 1;
    count_t start = read_lane(positions[first], 0);
    int count = read_lane((int)(positions[last] - start) + is_kept[last], LANES - 1);
    UNROLLED
    for (int i = first; i <= last; i++) {
        if (is_kept[i])
            packed[(int)(positions[i] - start)] = (STORED)values[i];
    }
    warp_barrier();
    count_t room = buffer.count < ~(count_t)0 ? (count_t)buffer.count : ~(count_t)0;
    count_t end = start + count < room ? start + count : room;
    int left = (int)(end - (start < end ? start : end)) - lane_number();
    GLOBAL STORED *to = JOIN(element, STORED)(buffer, (u64)start + lane_number());
    UNROLLED
    for (int i = 0; i < RUN_ROWS; i += LANES) {
        STORED element = packed[i + lane_number()];
        if (i < left)
            write_once(IS_DENSE ? to + i : JOIN(element, STORED)(buffer, (u64)start + lane_number() + i), element);
    }
    warp_barrier();
}

#undef STORED
#undef WORKING
#undef ACCESS
