/* A bitonic sorting network for 32-bit tags.
 *
 * The tags form a table with a vector for each row, and their order runs down each column in turn.
 * So all but a few stages compare whole rows, with no shuffle. A pass over the table does as many
 * stages as the registers allow, and the last pass transposes it.
 *
 * The first stage of a merge is mirrored: it compares the first tag with the last, and so on
 * inwards. That lets every comparison point the same way. */

enum {
    LANES = VECTOR_BYTES / 4,
    LANE_BITS = LANES == 4   ? 2
                : LANES == 8 ? 3
                             : 4,
    STAGES = 4, /* in one pass */
    HELD = 1 << STAGES
};

typedef vector_u32 tag_row __attribute__((may_alias));

#if VECTOR_BYTES == 16
#define EACH_LANE(f, x) LANES_4(f, x, 0)
#elif VECTOR_BYTES == 32
#define EACH_LANE(f, x) LANES_8(f, x, 0)
#else
#define EACH_LANE(f, x) LANES_8(f, x, 0), LANES_8(f, x, 8)
#endif

/* Lane i is lane f(i, 1 << bit) of a and b. A shuffle takes only constants. */
#define SHUFFLE_AT(a, b, f, bit) __builtin_shufflevector(a, b, EACH_LANE(f, (1 << (bit)) % LANES))
#define SHUFFLE(a, b, f, bit)              \
    ((bit) == 0   ? SHUFFLE_AT(a, b, f, 0) \
     : (bit) == 1 ? SHUFFLE_AT(a, b, f, 1) \
     : (bit) == 2 ? SHUFFLE_AT(a, b, f, 2) \
                  : SHUFFLE_AT(a, b, f, 3))

/* For neighbouring groups of `size` lanes. */
#define SWAPPED(lane, size) ((lane) ^ (size))
#define MIRRORED(lane, size) (((lane) ^ (2 * (size)-1)) & (LANES - 1))
#define ALTERNATING(lane, size) ((lane) & (size) ? (lane) + LANES : (lane))
#define FIRST_GROUPS(lane, size) ((lane) & (size) ? (lane) - (size) + LANES : (lane))
#define SECOND_GROUPS(lane, size) ((lane) & (size) ? (lane) + LANES : (lane) + (size))

/* The last `stages` stages of a merge, on each run of 2^stages among `count` rows. */
INLINE void merge_held(vector_u32 *held, int count, int stages, bool mirrored) {
    UNROLLED
    for (int stage = STAGES - 1; stage >= 0; stage--) {
        int distance = 1 << stage;
        int partner = mirrored && stage == stages - 1 ? 2 * distance - 1 : distance;
        UNROLLED
        for (int i = 0; i < HELD; i++) {
            if (stage < stages && i < count && !(i & distance))
                order_32(&held[i], &held[i ^ partner]);
        }
    }
}

static void sort_short_columns(tag_row *rows, size_t height) {
    for (size_t top = 0; top < height; top += HELD) {
        vector_u32 held[HELD];
        UNROLLED
        for (int i = 0; i < HELD; i++)
            held[i] = rows[top + i];
        UNROLLED
        for (int stages = 1; stages <= STAGES; stages++)
            merge_held(held, HELD, stages, true);
        UNROLLED
        for (int i = 0; i < HELD; i++)
            rows[top + i] = held[i];
    }
}

/* The first `stages` stages of merging each `span` rows. */
INLINE void merge_pass(tag_row *rows, size_t height, size_t span, int stages, bool mirrored) {
    int half = 1 << (stages - 1);
    size_t step = span >> stages;
    for (size_t top = 0; top < height; top += span) {
        for (size_t first = 0; first < step; first++) {
            tag_row *upper = rows + top + first;
            tag_row *lower = rows + top + span / 2 + (mirrored ? step - 1 - first : first);
            vector_u32 held[HELD];
            UNROLLED
            for (int i = 0; i < HELD / 2; i++) {
                if (i < half) {
                    held[i] = upper[i * step];
                    held[half + i] = lower[i * step];
                }
            }
            merge_held(held, 2 * half, stages, mirrored);
            UNROLLED
            for (int i = 0; i < HELD / 2; i++) {
                if (i < half) {
                    upper[i * step] = held[i];
                    lower[i * step] = held[half + i];
                }
            }
        }
    }
}

/* Merges each `span` rows. The first pass takes the odd stages, so that the rest are full. */
static void merge_rows(tag_row *rows, size_t height, size_t span, bool mirrored) {
    int odd_stages = (__builtin_ctzll(span) - mirrored) % STAGES + mirrored;
    UNROLLED
    for (int stages = 1; stages <= STAGES; stages++) {
        if (stages == odd_stages && mirrored)
            merge_pass(rows, height, span, stages, true);
        else if (stages == odd_stages && stages < STAGES)
            merge_pass(rows, height, span, stages, false);
    }
    for (span >>= odd_stages; span > HELD; span >>= STAGES)
        merge_pass(rows, height, span, STAGES, false);
    if (span == HELD)
        merge_pass(rows, height, HELD, STAGES, false);
}

/* The stages that compare lanes less than 2^bits apart. */
INLINE vector_u32 merge_within(vector_u32 row, int bits) {
    UNROLLED
    for (int bit = LANE_BITS - 1; bit >= 0; bit--) {
        if (bit < bits) {
            vector_u32 other = SHUFFLE(row, row, SWAPPED, bit);
            order_32(&row, &other);
            row = SHUFFLE(row, other, ALTERNATING, bit);
        }
    }
    return row;
}

/* The stages that cross columns, in a merge of each two groups of 2^bit of them. */
INLINE void merge_columns(tag_row *rows, size_t height, int bit) {
    for (tag_row *top = rows, *bottom = rows + height - 1; top < bottom; top++, bottom--) {
        vector_u32 low = *top, high = SHUFFLE(*bottom, *bottom, MIRRORED, bit);
        order_32(&low, &high);
        vector_u32 mirrored_bottom = SHUFFLE(high, low, ALTERNATING, bit);
        *top = merge_within(SHUFFLE(low, high, ALTERNATING, bit), bit);
        *bottom = merge_within(SHUFFLE(mirrored_bottom, mirrored_bottom, MIRRORED, bit), bit);
    }
}

static void transpose(tag_row *to, const tag_row *rows, size_t height) {
    for (size_t top = 0; top < height; top += LANES) {
        vector_u32 held[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            held[i] = rows[top + i];
        UNROLLED
        for (int bit = 0; bit < LANE_BITS; bit++) {
            UNROLLED
            for (int i = 0; i < LANES; i++) {
                if (i >> bit & 1)
                    continue;
                vector_u32 a = held[i], b = held[i | 1 << bit];
                held[i] = SHUFFLE(a, b, FIRST_GROUPS, bit);
                held[i | 1 << bit] = SHUFFLE(a, b, SECOND_GROUPS, bit);
            }
        }
        UNROLLED
        for (int i = 0; i < LANES; i++)
            to[i * (height / LANES) + top / LANES] = held[i];
    }
}

static void sort_tags(u32 *sorted, u32 *unsorted, size_t count) {
    tag_row *rows = (tag_row *)unsorted;
    size_t used = pl_divide_up(count, LANES);
    size_t height = PL_MAX_OF(pl_floor_power(2 * used - 1), (size_t)HELD);
    /* The padding is the largest tag, so it stays in its rows until columns are merged. */
    memset(unsorted + count, 0xff, (height * LANES - count) * sizeof *unsorted);
    sort_short_columns(rows, used);
    for (size_t span = 2 * HELD; span <= height; span *= 2)
        merge_rows(rows, used, span, true);
    UNROLLED
    for (int bit = 0; bit < LANE_BITS; bit++) {
        merge_columns(rows, height, bit);
        merge_rows(rows, height, height, false);
    }
    transpose((tag_row *)sorted, rows, height);
}
