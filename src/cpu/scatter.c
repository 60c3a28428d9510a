#include "cpu/scatter.h"

#include "cpu/float_mode.h"
#include "ops/host.h"
#include "ops/ops.h"

/* Combines the value into the slot. Neither need be aligned. */
typedef void update(char *slot, const char *value);

INLINE void each_row(update *combine, size_t position_size, ptrdiff_t slot_stride,
                     const pl_scatter *job) {
    const char *position = job->positions.memory, *value = job->values.memory;
    const ptrdiff_t position_stride = job->positions.stride, value_stride = job->values.stride;
    const size_t slot_count = job->slot_count;
    char *slots = job->slots.memory;
#pragma GCC unroll 4
    for (size_t left = job->count; left > 0; left--) {
        uint64_t at = 0;
        memcpy(&at, position, position_size);
        if (__builtin_expect(at < slot_count, true))
            combine(slots + (ptrdiff_t)at * slot_stride, value);
        position += position_stride;
        value += value_stride;
    }
}

INLINE void scatter_by(update *combine, size_t size, const pl_scatter *job) {
    if (job->slots.stride != (ptrdiff_t)size)
        each_row(combine, job->position_size, job->slots.stride, job);
    else if (job->position_size == 4)
        each_row(combine, 4, (ptrdiff_t)size, job);
    else
        each_row(combine, 8, (ptrdiff_t)size, job);
}

#define LATTER(type)                                                         \
    INLINE type JOIN(latter, type)(__attribute__((unused)) type a, type b) { \
        return b;                                                            \
    }
LATTER(u8)
LATTER(u16)
LATTER(u32)
LATTER(u64)

/* clang-format off */
#define INTEGER_LOOPS(X, type)                                        \
    X(SELECT, latter, type) X(ADD, add, type) X(MUL, mul, type)       \
    X(MAX, max, type) X(OR, bit_or, type) X(XOR, bit_xor, type)
#define FLOAT_LOOPS(X, type) X(ADD, add, type) X(MUL, mul, type) X(MIN, min, type) X(MAX, max, type)
#define WORD_LOOPS(X) X(SELECT, latter, u8) X(SELECT, latter, u16) INTEGER_LOOPS(X, u32) INTEGER_LOOPS(X, u64)
#define REAL_LOOPS(X) FLOAT_LOOPS(X, f32) FLOAT_LOOPS(X, f64)
/* clang-format on */

#define SCATTER_LOOP(op, name, type)                                    \
    INLINE void update_##name##_##type(char *slot, const char *value) { \
        type a, b;                                                      \
        memcpy(&a, slot, sizeof a);                                     \
        memcpy(&b, value, sizeof b);                                    \
        a = JOIN(name, type)(a, b);                                     \
        memcpy(slot, &a, sizeof a);                                     \
    }                                                                   \
    static void scatter_##name##_##type(const pl_scatter *job) {        \
        scatter_by(update_##name##_##type, sizeof(type), job);          \
    }
WORD_LOOPS(SCATTER_LOOP)
REAL_LOOPS(SCATTER_LOOP)

#define ENTRY(op, name, type) [PL_##op][sizeof(type)] = scatter_##name##_##type,

void pl_scatter_rows(const pl_scatter *scatter) {
    static void (*const loops[2][PL_SELECT + 1][sizeof(u64) + 1])(const pl_scatter *) = {
        {WORD_LOOPS(ENTRY)}, {REAL_LOOPS(ENTRY)}};
    bool computes_reals = pl_is_float(scatter->type) && scatter->combine != PL_SELECT;
    loops[computes_reals][scatter->combine][pl_types[scatter->type].size](scatter);
}

void pl_fill_slots(const pl_scatter *scatter) {
    const pl_view *slots = &scatter->slots;
    size_t size = pl_types[scatter->type].size;
    if (scatter->identity == 0 && slots->stride == (ptrdiff_t)size && scatter->slot_count > 0)
        memset(slots->memory, 0, scatter->slot_count * size);
    else
        pl_copy_elements(slots->memory, slots->stride, &scatter->identity, 0, size,
                         scatter->slot_count);
}

void pl_cpu_scatter(const pl_scatter *scatter) {
    femode_t callers_mode;
    bool changed_mode = pl_enter_default_mode(&callers_mode);
    pl_fill_slots(scatter);
    pl_scatter_rows(scatter);
    if (changed_mode)
        fesetmode(&callers_mode);
}
