#include "core/array.h"

#include "core/error.h"
#include "core/process.h"
#include "core/ranges.h"
#include "core/types.h"
#include "core/util.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

typedef struct copy {
    pl_space *space;
    void *memory;
    pl_ranges stale;
    struct copy *next;
} copy;

typedef struct addresses {
    uintptr_t begin, end;
} addresses;

struct plait_array {
    addresses extent; /* first, so that an array is its own key in the tree */
    plait_type type;
    size_t count, allocated; /* `allocated` is what to free; unused if wrapped */
    bool is_wrapped, is_read_only;
    pthread_mutex_t lock;
    copy host;          /* the head of the list */
    pl_ranges unwanted; /* discarded, and so current even in a copy yet to be made */
};

/* Every array that is not empty, by host address. Under pl_lock. */
static void *arrays;
_Atomic size_t pl_array_count;

static int compare_addresses(const void *left, const void *right) {
    const addresses *a = left, *b = right;
    return a->end <= b->begin ? -1 : b->end <= a->begin;
}

static size_t size_of(const plait_array *array) {
    return pl_types[array->type].size;
}

static plait_status create(plait_array fields, plait_array **result) {
    plait_array *array = malloc(sizeof *array);
    if (!array)
        return pl_no_memory();
    *array = fields;
    array->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    array->extent.begin = (uintptr_t)array->host.memory;
    array->extent.end = array->extent.begin + array->count * size_of(array);
    plait_array *listed = array;
    if (array->count > 0) {
        pl_lock();
        plait_array **found = tsearch(array, &arrays, compare_addresses);
        listed = found ? *found : NULL;
        pl_unlock();
    }
    if (listed != array) {
        free(array);
        return listed ? pl_fail(PLAIT_ERROR_ARGUMENT, "this memory overlaps another array's")
                      : pl_no_memory();
    }
    pl_array_count++;
    *result = array;
    return PLAIT_OK;
}

plait_status plait_array_new(plait_type type, size_t count, plait_array **array) {
    if (!array || (unsigned)type >= PLAIT_TYPE_COUNT)
        return pl_fail(PLAIT_ERROR_ARGUMENT, array ? "the array's type is not a plait_type"
                                                   : "the pointer to receive the array is NULL");
    void *memory = pl_allocate_elements(pl_types[type].size, count);
    if (!memory)
        return pl_fail(PLAIT_ERROR_MEMORY, "out of host memory for %zu elements of %s", count,
                       pl_types[type].name);
    plait_status status = create(
        (plait_array){.type = type, .count = count, .allocated = count, .host.memory = memory},
        array);
    if (status != PLAIT_OK)
        pl_free_elements(memory, pl_types[type].size, count);
    return status;
}

plait_status plait_array_wrap(plait_data span, plait_array **array) {
    if (!array)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the pointer to receive the array is NULL");
    size_t size = plait_type_size(span.type);
    if (span.form != PLAIT_FORM_SPAN || size == 0 || span.stride != (ptrdiff_t)size)
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "only a contiguous span of host memory can be wrapped");
    if ((!span.at.address && span.count > 0) || span.count > PTRDIFF_MAX / size)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the span to wrap is NULL or larger than memory");
    return create((plait_array){.type = span.type,
                                .count = span.count,
                                .is_wrapped = true,
                                .is_read_only = span.read_only,
                                .host.memory = span.at.address},
                  array);
}

plait_status plait_array_free(plait_array *array) {
    if (!array)
        return PLAIT_OK;
    plait_status status = array->is_wrapped ? plait_sync(plait_whole(array)) : PLAIT_OK;
    if (array->extent.begin < array->extent.end) {
        pl_lock();
        tdelete(array, &arrays, compare_addresses);
        pl_unlock();
    }
    for (copy *device = array->host.next, *next; device; device = next) {
        next = device->next;
        device->space->release(device->space, device->memory);
        pl_space_drop(device->space);
        free(device->stale.runs);
        free(device);
    }
    if (!array->is_wrapped)
        pl_free_elements(array->host.memory, size_of(array), array->allocated);
    pthread_mutex_destroy(&array->lock);
    free(array->host.stale.runs);
    free(array->unwanted.runs);
    pl_array_count--;
    free(array);
    return status;
}

plait_type plait_array_type(const plait_array *array) {
    return array ? array->type : PLAIT_TYPE_COUNT;
}

size_t plait_array_count(const plait_array *array) {
    return array ? array->count : 0;
}

void *plait_array_memory(const plait_array *array) {
    return array ? array->host.memory : NULL;
}

void pl_array_shorten(plait_array *array, size_t count) {
    array->count = count;
}

plait_data plait_part(plait_array *array, size_t offset, size_t count) {
    plait_data section = {
        .at.section = {array, offset}, .count = count, .form = PLAIT_FORM_SECTION};
    if (array) {
        section.type = (uint8_t)array->type;
        section.stride = (ptrdiff_t)size_of(array);
        section.read_only = array->is_read_only;
    }
    return section;
}

plait_data plait_whole(plait_array *array) {
    return plait_part(array, 0, plait_array_count(array));
}

plait_status pl_check_section(const plait_data *section) {
    const plait_array *array = section->at.section.array;
    size_t offset = section->at.section.offset;
    if (section->form != PLAIT_FORM_SECTION)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "expected a section, from plait_whole or plait_part");
    if (!array)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the section's array is NULL");
    if (offset > array->count || section->count > array->count - offset)
        return pl_fail(PLAIT_ERROR_ARGUMENT,
                       "a section of %zu elements at offset %zu is outside its array of %zu",
                       section->count, offset, array->count);
    return PLAIT_OK;
}

static pl_range range_of(const plait_data *section) {
    return (pl_range){section->at.section.offset, section->at.section.offset + section->count};
}

static pl_view view_of(const plait_array *array, const copy *from, pl_range range) {
    pl_view whole = {.memory = from->memory,
                     .stride = (ptrdiff_t)size_of(array),
                     .on_device = from->space != NULL};
    return pl_subview(whole, range.begin, range.end - range.begin);
}

static plait_status transfer(const plait_array *array, copy *to, const copy *from, pl_range range) {
    pl_space *space = to->space ? to->space : from->space;
    pl_view target = view_of(array, to, range), source = view_of(array, from, range);
    PL_TRY(pl_ranges_reserve(&to->stale, 1));
    PL_TRY(space->copy(space, &target, &source, size_of(array)));
    pl_ranges_set(&to->stale, range, false);
    return PLAIT_OK;
}

/* Copies what is stale in `to` and current in `from`. */
static plait_status update_from(const plait_array *array, copy *to, const copy *from,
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
static plait_status update(plait_array *array, copy *target, pl_range range) {
    for (;;) {
        pl_range stale = pl_ranges_first(&target->stale, range, true);
        if (pl_range_is_empty(stale))
            return PLAIT_OK;
        for (const copy *device = array->host.next; device; device = device->next)
            PL_TRY(update_from(array, &array->host, device, stale));
        PL_TRY(update_from(array, target, &array->host, stale));
        range.begin = stale.end;
    }
}

static plait_status find_copy(plait_array *array, pl_space *space, copy **found) {
    *found = &array->host;
    if (!space)
        return PLAIT_OK;
    for (*found = array->host.next; *found; *found = (*found)->next) {
        if ((*found)->space == space)
            return PLAIT_OK;
    }
    copy *added = calloc(1, sizeof *added);
    if (!added)
        return pl_no_memory();
    plait_status status = pl_ranges_reserve(&added->stale, array->unwanted.count + 1);
    if (status == PLAIT_OK)
        status = space->allocate(space, array->count * size_of(array), &added->memory);
    if (status != PLAIT_OK) {
        free(added->stale.runs);
        free(added);
        return status;
    }
    pl_ranges_set(&added->stale, (pl_range){0, array->count}, true);
    for (size_t i = 0; i < array->unwanted.count; i++)
        pl_ranges_set(&added->stale, array->unwanted.runs[i], false);
    space->users++;
    added->space = space;
    added->next = array->host.next;
    *found = array->host.next = added;
    return PLAIT_OK;
}

plait_status pl_section_view(const plait_data *section, pl_space *space, bool for_reading,
                             pl_view *view) {
    plait_array *array = section->at.section.array;
    pthread_mutex_lock(&array->lock);
    copy *target;
    plait_status status = find_copy(array, space, &target);
    if (status == PLAIT_OK && for_reading)
        status = update(array, target, range_of(section));
    if (status == PLAIT_OK)
        *view = view_of(array, target, range_of(section));
    pthread_mutex_unlock(&array->lock);
    return status;
}

/* Makes the range current in `space` alone or, if it is discarded, everywhere. */
static plait_status mark(plait_array *array, pl_range range, const pl_space *space, bool discards) {
    pthread_mutex_lock(&array->lock);
    plait_status status = pl_ranges_reserve(&array->unwanted, 1);
    for (copy *each = &array->host; each && status == PLAIT_OK; each = each->next)
        status = pl_ranges_reserve(&each->stale, 1);
    for (copy *each = &array->host; each && status == PLAIT_OK; each = each->next)
        pl_ranges_set(&each->stale, range, !discards && each->space != space);
    if (status == PLAIT_OK)
        pl_ranges_set(&array->unwanted, range, discards);
    pthread_mutex_unlock(&array->lock);
    return status;
}

plait_status pl_section_written(const plait_data *section, pl_space *space) {
    return mark(section->at.section.array, range_of(section), space, false);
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
    return mark(section.at.section.array, range_of(&section), NULL, true);
}

typedef plait_status range_visitor(plait_array *array, pl_range range);

/* Visits the elements of every array that the addresses touch, until one visit fails. */
static plait_status visit_overlaps(addresses within, range_visitor *visit) {
    plait_array **found =
        within.begin < within.end ? tfind(&within, &arrays, compare_addresses) : NULL;
    if (!found)
        return PLAIT_OK;
    addresses own = (*found)->extent;
    size_t size = size_of(*found);
    PL_TRY(
        visit(*found, (pl_range){(PL_MAX_OF(within.begin, own.begin) - own.begin) / size,
                                 pl_divide_up(PL_MIN_OF(within.end, own.end) - own.begin, size)}));
    PL_TRY(visit_overlaps((addresses){within.begin, own.begin}, visit));
    return visit_overlaps((addresses){own.end, within.end}, visit);
}

static plait_status visit_locked(uintptr_t begin, uintptr_t end, range_visitor *visit) {
    if (!pl_has_arrays())
        return PLAIT_OK;
    pl_lock();
    plait_status status = visit_overlaps((addresses){begin, end}, visit);
    pl_unlock();
    return status;
}

static plait_status refuse_if_stale(plait_array *array, pl_range range) {
    pthread_mutex_lock(&array->lock);
    bool is_current = pl_range_is_empty(pl_ranges_first(&array->host.stale, range, true));
    pthread_mutex_unlock(&array->lock);
    return is_current ? PLAIT_OK
                      : pl_fail(PLAIT_ERROR_ARGUMENT,
                                "the span lies over an array whose host copy is stale; call "
                                "plait_sync first, or pass a section of the array");
}

static plait_status mark_written_on_host(plait_array *array, pl_range range) {
    return mark(array, range, NULL, false);
}

plait_status pl_check_host_current(uintptr_t begin, uintptr_t end) {
    return visit_locked(begin, end, refuse_if_stale);
}

plait_status pl_host_written(uintptr_t begin, uintptr_t end) {
    return visit_locked(begin, end, mark_written_on_host);
}
