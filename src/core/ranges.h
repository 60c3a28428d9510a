/* A set of element positions, kept as sorted runs that neither touch nor overlap. */
#ifndef PLAIT_CORE_RANGES_H
#define PLAIT_CORE_RANGES_H

#include <plait/plait.h>

typedef struct pl_range {
    size_t begin, end;
} pl_range;

typedef struct pl_ranges {
    pl_range *runs;
    size_t count, capacity;
} pl_ranges;

/* Makes room for `changes` calls of pl_ranges_set, so that a set of changes happens whole. */
plait_status pl_ranges_reserve(pl_ranges *set, size_t changes);
void pl_ranges_set(pl_ranges *set, pl_range range, bool member);

/* The first run of members, or of non-members, inside `within`; empty if there is none. */
pl_range pl_ranges_first(const pl_ranges *set, pl_range within, bool member);

static inline bool pl_range_is_empty(pl_range range) {
    return range.begin >= range.end;
}

#endif
