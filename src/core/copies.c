/* Keeps an array's copies coherent, and evicts them from a device that is short of room. */
#include "core/copies.h"

#include "core/error.h"

#include <assert.h>
#include <stdlib.h>

static pl_range range_of(const plait_data *section) {
    return (pl_range){section->at.section.offset, section->at.section.offset + section->count};
}

static pl_view view_of(const plait_array *array, const pl_copy *from, pl_range range) {
    pl_view whole = {.memory = from->memory,
                     .stride = (ptrdiff_t)pl_element_size(array),
                     .on_device = from->space != NULL};
    return pl_subview(whole, range.begin, range.end - range.begin);
}

static plait_status transfer(const plait_array *array, pl_copy *to, const pl_copy *from,
                             pl_range range) {
    pl_space *space = to->space ? to->space : from->space;
    pl_view target = view_of(array, to, range), source = view_of(array, from, range);
    PL_TRY(pl_ranges_reserve(&to->stale, 1));
    PL_TRY(space->copy(space, &target, &source, pl_element_size(array)));
    pl_ranges_set(&to->stale, range, false);
    return PLAIT_OK;
}

/* Copies what is stale in `to` and current in `from`. */
static plait_status update_from(const plait_array *array, pl_copy *to, const pl_copy *from,
                                pl_range range) {
    for (;;) {
        pl_range stale = pl_ranges_first(&to->stale, range, true);
        if (pl_range_is_empty(stale))
            return PLAIT_OK;
        pl_range current = pl_ranges_first(&from->stale, stale, false);
        if (!pl_range_is_empty(current))
            PL_TRY(transfer(array, to, from, current));
        range.begin = pl_range_is_empty(current) ? stale.end : current.end;
    }
}

/* Devices exchange data through the host. */
static plait_status update(plait_array *array, pl_copy *target, pl_range range) {
    for (;;) {
        pl_range stale = pl_ranges_first(&target->stale, range, true);
        if (pl_range_is_empty(stale))
            return PLAIT_OK;
        for (const pl_copy *device = array->host.next; device; device = device->next)
            PL_TRY(update_from(array, &array->host, device, stale));
        PL_TRY(update_from(array, target, &array->host, stale));
        range.begin = stale.end;
    }
}

static pl_copy *copy_in(plait_array *array, const pl_space *space) {
    pl_copy *copy = &array->host;
    while (copy && copy->space != space)
        copy = copy->next;
    return copy;
}

/* The copy's array is locked. */
static void drop(pl_copy *copy) {
    pl_space *space = copy->space;
    for (pl_copy *before = &copy->array->host; before; before = before->next) {
        if (before->next == copy)
            before->next = copy->next;
    }
    pthread_mutex_lock(&space->lock);
    TAILQ_REMOVE(&space->copies, copy, in_space);
    pthread_mutex_unlock(&space->lock);
    space->release(space, copy->memory, copy->bytes);
    free(copy->stale.runs);
    free(copy);
    pl_space_drop(space);
}

void pl_drop_device_copies(plait_array *array) {
    pthread_mutex_lock(&array->lock);
    for (pl_copy *copy = array->host.next, *next; copy; copy = next) {
        next = copy->next;
        drop(copy);
    }
    pthread_mutex_unlock(&array->lock);
}

/* Returns it with its array locked. One that is locked already is in use, and is passed over. */
static pl_copy *take_idle_copy(pl_space *space) {
    pthread_mutex_lock(&space->lock);
    pl_copy *copy = TAILQ_FIRST(&space->copies);
    for (; copy; copy = TAILQ_NEXT(copy, in_space)) {
        if (pthread_mutex_trylock(&copy->array->lock) != 0)
            continue;
        if (copy->holds == 0 && copy->array->host.holds == 0)
            break;
        pthread_mutex_unlock(&copy->array->lock);
    }
    pthread_mutex_unlock(&space->lock);
    return copy;
}

static plait_status evict_one(pl_space *space, bool *evicted) {
    pl_copy *copy = take_idle_copy(space);
    *evicted = copy != NULL;
    if (!copy)
        return PLAIT_OK;
    plait_array *array = copy->array;
    plait_status status = update_from(array, &array->host, copy, (pl_range){0, array->count});
    if (status == PLAIT_OK)
        drop(copy);
    pthread_mutex_unlock(&array->lock);
    return status;
}

plait_status pl_evict_idle_arrays(pl_space *space) {
    for (bool evicted = true; evicted;)
        PL_TRY(evict_one(space, &evicted));
    return PLAIT_OK;
}

/* Leaves `*memory` NULL if the space has no room even so. */
static plait_status allocate_evicting(pl_space *space, size_t bytes, void **memory) {
    for (bool may_fit = bytes <= space->max_allocation; may_fit;) {
        plait_status status = space->allocate(space, bytes, memory);
        if (status != PLAIT_ERROR_MEMORY)
            return status;
        PL_TRY(evict_one(space, &may_fit));
    }
    *memory = NULL;
    return PLAIT_OK;
}

static plait_status add_copy(plait_array *array, pl_space *space) {
    assert(space); /* the host's copy always exists */
    pl_copy *added = malloc(sizeof *added);
    if (!added)
        return pl_no_memory();
    *added = (pl_copy){.space = space,
                       .array = array,
                       .bytes = array->count * pl_element_size(array),
                       .next = array->host.next};
    plait_status status = pl_ranges_reserve(&added->stale, array->unwanted.count + 1);
    if (status == PLAIT_OK)
        status = allocate_evicting(space, added->bytes, &added->memory);
    if (status != PLAIT_OK || !added->memory) {
        free(added->stale.runs);
        free(added);
        return status;
    }
    pl_ranges_set(&added->stale, (pl_range){0, array->count}, true);
    for (size_t i = 0; i < array->unwanted.count; i++)
        pl_ranges_set(&added->stale, array->unwanted.runs[i], false);
    space->users++;
    array->host.next = added;
    pthread_mutex_lock(&space->lock);
    TAILQ_INSERT_TAIL(&space->copies, added, in_space);
    pthread_mutex_unlock(&space->lock);
    return PLAIT_OK;
}

static void mark_used(pl_copy *copy) {
    pthread_mutex_lock(&copy->space->lock);
    TAILQ_REMOVE(&copy->space->copies, copy, in_space);
    TAILQ_INSERT_TAIL(&copy->space->copies, copy, in_space);
    pthread_mutex_unlock(&copy->space->lock);
}

static plait_status view_locked(const plait_data *section, pl_space *space, bool for_reading,
                                pl_view *view) {
    plait_array *array = section->at.section.array;
    pl_copy *copy = copy_in(array, space);
    if (!copy) {
        PL_TRY(add_copy(array, space));
        copy = copy_in(array, space);
    }
    copy = copy ? copy : &array->host;
    if (for_reading)
        PL_TRY(update(array, copy, range_of(section)));
    if (copy->space)
        mark_used(copy);
    copy->holds += pl_is_held(copy->space != NULL, for_reading);
    *view = view_of(array, copy, range_of(section));
    return PLAIT_OK;
}

plait_status pl_section_view(const plait_data *section, pl_space *space, bool for_reading,
                             pl_view *view) {
    pthread_mutex_lock(&section->at.section.array->lock);
    plait_status status = view_locked(section, space, for_reading, view);
    pthread_mutex_unlock(&section->at.section.array->lock);
    return status;
}

void pl_section_let_go(const plait_data *section, const pl_space *space) {
    pthread_mutex_lock(&section->at.section.array->lock);
    copy_in(section->at.section.array, space)->holds--;
    pthread_mutex_unlock(&section->at.section.array->lock);
}

plait_status pl_mark(plait_array *array, pl_range range, const pl_space *space, bool discards) {
    pthread_mutex_lock(&array->lock);
    plait_status status = pl_ranges_reserve(&array->unwanted, 1);
    for (pl_copy *each = &array->host; each && status == PLAIT_OK; each = each->next)
        status = pl_ranges_reserve(&each->stale, 1);
    for (pl_copy *each = &array->host; each && status == PLAIT_OK; each = each->next)
        pl_ranges_set(&each->stale, range, !discards && each->space != space);
    if (status == PLAIT_OK)
        pl_ranges_set(&array->unwanted, range, discards);
    pthread_mutex_unlock(&array->lock);
    return status;
}

plait_status pl_section_written(const plait_data *section, pl_space *space) {
    return pl_mark(section->at.section.array, range_of(section), space, false);
}

plait_status plait_sync(plait_data section) {
    PL_TRY(pl_check_section(&section));
    return pl_section_view(&section, NULL, true, &(pl_view){0});
}

plait_status plait_refresh(plait_data section) {
    PL_TRY(pl_check_section(&section));
    return pl_section_written(&section, NULL);
}

plait_status plait_discard(plait_data section) {
    PL_TRY(pl_check_section(&section));
    return pl_mark(section.at.section.array, range_of(&section), NULL, true);
}
