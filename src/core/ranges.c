#include "core/ranges.h"

#include "core/error.h"
#include "core/util.h"

#include <assert.h>
#include <stdlib.h>

plait_status pl_ranges_reserve(pl_ranges *set, size_t changes) {
    if (set->count + changes <= set->capacity)
        return PLAIT_OK;
    size_t capacity = 2 * (set->count + changes);
    pl_range *runs = reallocarray(set->runs, capacity, sizeof *runs);
    if (!runs)
        return pl_no_memory();
    set->runs = runs;
    set->capacity = capacity;
    return PLAIT_OK;
}

static size_t first_reaching(const pl_ranges *set, size_t position) {
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->runs[middle].end < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void pl_ranges_set(pl_ranges *set, pl_range range, bool member) {
    if (pl_range_is_empty(range))
        return;
    assert(set->count < set->capacity);
    size_t first = first_reaching(set, range.begin), last = first;
    pl_range hull = range;
    for (; last < set->count && set->runs[last].begin <= range.end; last++) {
        hull.begin = PL_MIN_OF(hull.begin, set->runs[last].begin);
        hull.end = PL_MAX_OF(hull.end, set->runs[last].end);
    }

    pl_range replacement[2];
    size_t count = 0;
    if (member)
        replacement[count++] = hull;
    if (!member && hull.begin < range.begin)
        replacement[count++] = (pl_range){hull.begin, range.begin};
    if (!member && range.end < hull.end)
        replacement[count++] = (pl_range){range.end, hull.end};

    memmove(set->runs + first + count, set->runs + last, (set->count - last) * sizeof *set->runs);
    memcpy(set->runs + first, replacement, count * sizeof *set->runs);
    set->count = set->count - (last - first) + count;
}

pl_range pl_ranges_first(const pl_ranges *set, pl_range within, bool member) {
    size_t next = first_reaching(set, within.begin + 1);
    if (!member && next < set->count && set->runs[next].begin <= within.begin)
        within.begin = set->runs[next++].end;
    if (next == set->count)
        return member ? (pl_range){0, 0} : within;
    pl_range run = set->runs[next];
    if (member)
        return (pl_range){PL_MAX_OF(run.begin, within.begin), PL_MIN_OF(run.end, within.end)};
    return (pl_range){within.begin, PL_MIN_OF(run.begin, within.end)};
}
