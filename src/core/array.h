/* Arrays have a copy on the host and one on each device that has used them. Each copy knows
 * which of its elements are stale; every element is current in at least one. */
#ifndef PLAIT_CORE_ARRAY_H
#define PLAIT_CORE_ARRAY_H

#include "core/space.h"

plait_status pl_check_section(const plait_data *section);

/* A section's elements in a space or, if there is no room for its array there, on the host. They
 * are brought up to date only if `for_reading`. */
plait_status pl_section_view(const plait_data *section, pl_space *space, bool for_reading,
                             pl_view *view);
/* Which views are held until they are let go. Eviction would free one that is on a device, and
 * would write old elements over one that is being written on the host. */
static inline bool pl_is_held(bool on_device, bool for_reading) {
    return on_device || !for_reading;
}
void pl_section_let_go(const plait_data *section, const pl_space *space);
/* Writes back and frees every copy in the space that is not held. */
plait_status pl_evict_idle_arrays(pl_space *space);
/* Makes the section's other copies stale. */
plait_status pl_section_written(const plait_data *section, pl_space *space);

/* Forgets the elements from `count` on. */
void pl_array_shorten(plait_array *array, size_t count);

extern _Atomic size_t pl_array_count;

static inline bool pl_has_arrays(void) {
    return atomic_load_explicit(&pl_array_count, memory_order_relaxed) > 0;
}

/* For spans, which may lie over an array's host copy. Both take a range of addresses. */
plait_status pl_check_host_current(uintptr_t begin, uintptr_t end);
plait_status pl_host_written(uintptr_t begin, uintptr_t end);

#endif
