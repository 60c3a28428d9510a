/* Making and freeing arrays, and finding them by address. */
#include "core/copies.h"
#include "core/error.h"
#include "core/process.h"
#include "core/util.h"

#include <search.h>
#include <stdlib.h>

/* Every array that is not empty, by host address. Under pl_lock. */
static void *arrays;
_Atomic size_t pl_array_count;

static int compare_addresses(const void *left, const void *right) {
    const pl_addresses *a = left, *b = right;
    return a->end <= b->begin ? -1 : b->end <= a->begin;
}

static void unlock_in_child(const void *node, VISIT order, int depth) {
    (void)order;
    (void)depth;
    plait_array *array = *(plait_array *const *)node;
    array->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    for (pl_copy *copy = array->host.next; copy; copy = copy->next)
        copy->space->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

/* These locks are held across transfers, too long for a fork to wait for. The threads that held
 * them are gone in the child, and what they were moving is still marked stale. */
static void enter_child(void) {
    twalk(arrays, unlock_in_child);
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, enter_child);
}

static plait_status create(plait_array fields, plait_array **result) {
    plait_array *array = malloc(sizeof *array);
    if (!array)
        return pl_no_memory();
    *array = fields;
    array->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    array->extent.begin = (uintptr_t)array->host.memory;
    array->extent.end = array->extent.begin + array->count * pl_element_size(array);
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
    pl_drop_device_copies(array);
    if (!array->is_wrapped)
        pl_free_elements(array->host.memory, pl_element_size(array), array->allocated);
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
        section.stride = (ptrdiff_t)pl_element_size(array);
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

typedef plait_status range_visitor(plait_array *array, pl_range range);

/* Visits the elements of every array that the addresses touch, until one visit fails. */
static plait_status visit_overlaps(pl_addresses within, range_visitor *visit) {
    plait_array **found =
        within.begin < within.end ? tfind(&within, &arrays, compare_addresses) : NULL;
    if (!found)
        return PLAIT_OK;
    pl_addresses own = (*found)->extent;
    size_t size = pl_element_size(*found);
    PL_TRY(
        visit(*found, (pl_range){(PL_MAX_OF(within.begin, own.begin) - own.begin) / size,
                                 pl_divide_up(PL_MIN_OF(within.end, own.end) - own.begin, size)}));
    PL_TRY(visit_overlaps((pl_addresses){within.begin, own.begin}, visit));
    return visit_overlaps((pl_addresses){own.end, within.end}, visit);
}

static plait_status visit_locked(uintptr_t begin, uintptr_t end, range_visitor *visit) {
    if (!pl_has_arrays())
        return PLAIT_OK;
    pl_lock();
    plait_status status = visit_overlaps((pl_addresses){begin, end}, visit);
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
    return pl_mark(array, range, NULL, false);
}

plait_status pl_check_host_current(uintptr_t begin, uintptr_t end) {
    return visit_locked(begin, end, refuse_if_stale);
}

plait_status pl_host_written(uintptr_t begin, uintptr_t end) {
    return visit_locked(begin, end, mark_written_on_host);
}
