#include "api/args.h"

#include "core/error.h"

static plait_status refuse(const plait_arg *arg, const char *reason) {
    return pl_fail(PLAIT_ERROR_ARGUMENT, "the %s '%.100s': %s",
                   arg->role == PLAIT_ROLE_IN ? "input" : "output", arg->name, reason);
}

static pl_shape shape_of(const plait_data *data) {
    if (data->form != PLAIT_FORM_NUMBER)
        return data->form == PLAIT_FORM_SCALAR ? PL_SCALAR : PL_ARRAY;
    if (data->type == PLAIT_F64)
        return PL_REAL;
    uint64_t bits = pl_read_scalar(PLAIT_U64, data->at.value);
    return pl_shape_of_integer(data->type == PLAIT_U64 ? (pl_wide)bits : (pl_wide)(int64_t)bits);
}

static plait_status read_binding(const plait_arg *arg, pl_binding *binding) {
    const plait_data *data = &arg->data;
    *binding = (pl_binding){arg->name, (uint8_t)arg->role, PLAIT_BOOL, PL_ARRAY};
    if (arg->role == PLAIT_ROLE_OUT_NEW)
        return arg->created ? PLAIT_OK : refuse(arg, "the pointer to receive the array is NULL");
    static const uint8_t zeros[sizeof data->reserved];
    if (data->form < PLAIT_FORM_SPAN || data->form > PLAIT_FORM_NUMBER ||
        memcmp(data->reserved, zeros, sizeof zeros) != 0 ||
        (data->form == PLAIT_FORM_NUMBER && plait_type_size(data->type) != 8))
        return refuse(arg, "its plait_data was not made by one of the header's functions");
    if (data->type >= PLAIT_TYPE_COUNT)
        return refuse(arg, "its type is not a plait_type");
    if (data->form == PLAIT_FORM_SECTION && !data->at.section.array)
        return refuse(arg, "its array is NULL");
    binding->shape = (uint8_t)shape_of(data);
    binding->type = data->form == PLAIT_FORM_NUMBER ? PLAIT_I64 : data->type;
    if (arg->role == PLAIT_ROLE_OUT && binding->shape != PL_ARRAY)
        return refuse(arg, "a scalar cannot be written; pass a span of one element");
    if (arg->role == PLAIT_ROLE_OUT && data->read_only)
        return refuse(arg, "it is const, and so read-only");
    return PLAIT_OK;
}

plait_status pl_read_signature(const plait_arg *args, size_t count,
                               pl_binding bindings[PLAIT_MAX_BINDINGS]) {
    if (count > PLAIT_MAX_BINDINGS)
        return pl_fail(PLAIT_ERROR_PROGRAM, "a program may have at most %d bindings, not %zu",
                       PLAIT_MAX_BINDINGS, count);
    if (!args && count > 0)
        return pl_fail(PLAIT_ERROR_ARGUMENT, "the list of arguments is NULL");
    for (size_t i = 0; i < count; i++) {
        if (!args[i].name)
            return pl_fail(PLAIT_ERROR_ARGUMENT, "the name of argument %zu is NULL", i);
        if (args[i].role < PLAIT_ROLE_IN || args[i].role > PLAIT_ROLE_OUT_NEW)
            return pl_fail(PLAIT_ERROR_ARGUMENT,
                           "argument %zu was not made by plait_in, plait_out or plait_out_new", i);
        PL_TRY(read_binding(&args[i], &bindings[i]));
    }
    return PLAIT_OK;
}

plait_status pl_read_any_extent(const plait_arg *arg, pl_extent *extent) {
    const plait_data *data = &arg->data;
    size_t size = pl_types[data->type].size;
    uintptr_t first = (uintptr_t)data->at.address;
    if (data->form == PLAIT_FORM_SECTION) {
        if (pl_check_section(data) != PLAIT_OK)
            return refuse(arg, plait_error());
        first =
            (uintptr_t)plait_array_memory(data->at.section.array) + data->at.section.offset * size;
    }
    *extent = (pl_extent){.size = size, .period = size};
    if (data->count == 0)
        return PLAIT_OK;
    if (!first)
        return refuse(arg, "its pointer is NULL");
    if (data->count > 1)
        extent->period = data->stride < 0 ? -(size_t)data->stride : (size_t)data->stride;
    size_t reach;
    if (__builtin_mul_overflow(data->count - 1, extent->period, &reach) ||
        (reach | data->count) > PTRDIFF_MAX)
        return refuse(arg, "it is larger than memory; is its count negative?");
    extent->begin = data->stride < 0 ? first - reach : first;
    extent->end = extent->begin + reach + size;
    if (arg->role == PLAIT_ROLE_OUT && extent->period < size)
        return refuse(arg, "its stride makes its elements overlap");
    if (data->form == PLAIT_FORM_DEVICE_SPAN &&
        (first % size != 0 || data->stride != (ptrdiff_t)size))
        return refuse(arg,
                      "a device span must be contiguous, and aligned to the size of its elements");
    if (data->form == PLAIT_FORM_SPAN &&
        pl_check_host_current(extent->begin, extent->end) != PLAIT_OK)
        return refuse(arg, plait_error());
    return PLAIT_OK;
}

static size_t common_divisor(size_t a, size_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

/* Two fields of one array of structs have overlapping extents, but never the same byte. */
bool pl_interleaved_overlap(const pl_extent *a, const pl_extent *b) {
    bool a_is_one = a->end - a->begin == a->size, b_is_one = b->end - b->begin == b->size;
    size_t period = common_divisor(a_is_one ? 0 : a->period, b_is_one ? 0 : b->period);
    if (period == 0)
        return true;
    size_t gap = (b->begin % period + period - a->begin % period) % period;
    return gap < a->size || period - gap < b->size;
}
