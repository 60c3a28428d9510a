/* What can be told about arguments without a program. */
#ifndef PLAIT_API_ARGS_H
#define PLAIT_API_ARGS_H

#include "core/array.h"
#include "lang/plan.h"

/* Checks what a plan depends on, and extracts it. */
plait_status pl_read_signature(const plait_arg *args, size_t count,
                               pl_binding bindings[PLAIT_MAX_BINDINGS]);

/* Where the elements of a span or a section lie. A section goes by its host copy. */
typedef struct pl_extent {
    uintptr_t begin, end; /* equal if there are none */
    size_t size, period;  /* of an element, and from one to the next */
} pl_extent;

/* Checks the rest of a span or a section. */
plait_status pl_read_any_extent(const plait_arg *arg, pl_extent *extent);

/* The same, with a short way for the usual span, which has nothing that could be wrong. */
static inline plait_status pl_read_extent(const plait_arg *arg, pl_extent *extent) {
    const plait_data *data = &arg->data;
    size_t size = pl_types[data->type].size;
    uintptr_t first = (uintptr_t)data->at.address;
    if (data->form != PLAIT_FORM_SPAN || data->stride != (ptrdiff_t)size || !first ||
        data->count - 1 > UINT32_MAX || pl_has_arrays())
        return pl_read_any_extent(arg, extent);
    *extent = (pl_extent){first, first + data->count * size, size, size};
    return PLAIT_OK;
}

/* May err towards true if the two have different strides. */
bool pl_interleaved_overlap(const pl_extent *a, const pl_extent *b);

static inline bool pl_extents_meet(const pl_extent *a, const pl_extent *b) {
    return a->begin < b->end && b->begin < a->end;
}

static inline bool pl_overlap(const pl_extent *a, const pl_extent *b) {
    return pl_extents_meet(a, b) && pl_interleaved_overlap(a, b);
}

#endif
