/* A template: the loops over ranks of the type RANK. */

#define NAME(name) JOIN(name, RANK)

static pl_survey NAME(survey)(const void *memory, size_t count) {
    const RANK *ranks = memory;
    RANK low = ranks[0], high = ranks[0], descents = 0;
#pragma omp simd reduction(min : low) reduction(max : high) reduction(+ : descents)
    for (size_t i = 1; i < count; i++) {
        low = PL_MIN_OF(low, ranks[i]);
        high = PL_MAX_OF(high, ranks[i]);
        descents += ranks[i] < ranks[i - 1];
    }
    return (pl_survey){low, high, descents == 0};
}

static void NAME(tag)(u32 *tags, const void *ranks, size_t count, u64 low, int shift) {
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        tags[i] = (u32)((((const RANK *)ranks)[i] - (RANK)low) >> shift);
}

INLINE RANK NAME(rank_of)(ordering job, u32 tag) {
    return ((const RANK *)job.ranks)[row_of(job, tag)];
}

INLINE void NAME(insert_each)(ordering job, u32 *tags, size_t count) {
    for (size_t i = 1; i < count; i++) {
        u32 tag = tags[i];
        RANK rank = NAME(rank_of)(job, tag);
        size_t place = i;
        for (; place > 0 && rank < NAME(rank_of)(job, tags[place - 1]); place--)
            tags[place] = tags[place - 1];
        tags[place] = tag;
    }
}

static void NAME(settle_ties)(ordering job, u32 *tags, size_t count);

/* Sorts tied rows by the next bits in which their ranks differ. */
static void NAME(sort_run)(ordering job, u32 *tags, size_t count) {
    RANK low = (RANK)-1, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = PL_MIN_OF(low, NAME(rank_of)(job, tags[i]));
        high = PL_MAX_OF(high, NAME(rank_of)(job, tags[i]));
    }
    if (low == high)
        return;
    int shift = bits_left_out(job, high - low);
    for (size_t i = 0; i < count; i++)
        job.room->unsorted[i] =
            row_tag(job, (u32)((NAME(rank_of)(job, tags[i]) - low) >> shift), row_of(job, tags[i]));
    sort_tags(job.room->sorted_run, job.room->unsorted, count);
    memcpy(tags, job.room->sorted_run, count * sizeof *tags);
    if (shift > 0)
        NAME(settle_ties)(job, tags, count);
}

static void NAME(settle_ties)(ordering job, u32 *tags, size_t count) {
    for (size_t first = 0, end; (first = next_tie(job, tags, first, count)) < count; first = end) {
        for (end = first + 2; end < count && are_tied(job, tags[first], tags[end]);)
            end++;
        if (end - first <= FEW_ROWS)
            NAME(insert_each)(job, tags + first, end - first);
        else
            NAME(sort_run)(job, tags + first, end - first);
    }
}

/* Cuts out the widest gap between the bits that vary, as between the parts of a tuple, since it
 * would waste room in a tag. */
static pl_survey NAME(close_gap)(RANK *ranks, size_t count, pl_survey survey) {
    RANK varying = 0;
#pragma omp simd reduction(| : varying)
    for (size_t i = 0; i < count; i++)
        varying |= ranks[i] ^ (RANK)survey.low;
    bit_gap gap = widest_gap(varying);
    if (gap.width == 0)
        return survey;
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        ranks[i] = (ranks[i] & (RANK)gap.below) | (ranks[i] >> gap.width & ~(RANK)gap.below);
    return NAME(survey)(ranks, count);
}

static void NAME(order)(pl_tags *room, void *ranks, size_t count, pl_survey survey) {
    ordering job = {room, ranks, pl_bit_length(count - 1)};
    if (bits_left_out(job, survey.high - survey.low) > 0)
        survey = NAME(close_gap)(ranks, count, survey);
    int shift = bits_left_out(job, survey.high - survey.low);
    NAME(tag)(room->unsorted, ranks, count, survey.low, shift);
#pragma omp simd
    for (u32 row = 0; row < (u32)count; row++)
        room->unsorted[row] = row_tag(job, room->unsorted[row], row);
    sort_tags(room->sorted, room->unsorted, count);
    if (shift > 0)
        NAME(settle_ties)(job, room->sorted, count);
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        room->sorted[i] = row_of(job, room->sorted[i]);
}

#undef NAME
#undef RANK
