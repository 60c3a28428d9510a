#include "cpu/scatter.h"

#include "cpu/float_mode.h"
#include "ops/host.h"
#include "ops/ops.h"

enum { BATCH = 8 };

/* Combines the value into the slot. Neither need be aligned. */
typedef void update(char *slot, const char *value);

/* Constants, in the loops for dense arrays. */
typedef struct layout {
    size_t position_size, size;
    ptrdiff_t position_stride, value_stride, slot_stride;
} layout;

INLINE uint64_t read_position(const char *from, size_t size) {
    uint32_t narrow;
    uint64_t wide;
    if (size == sizeof wide) {
        memcpy(&wide, from, sizeof wide);
        return wide;
    }
    memcpy(&narrow, from, sizeof narrow);
    return narrow;
}

/* Positions are read ahead of the stores, whose addresses are known late and would hold them up. */
INLINE bool scatter_batch(update *combine, layout own, const char *position, const char *value,
                          char *slots, size_t slot_count, size_t rows) {
    uint64_t at[BATCH];
    bool all_fit = true;
#pragma GCC unroll 8
    for (size_t i = 0; i < rows; i++)
        at[i] = read_position(position + (ptrdiff_t)i * own.position_stride, own.position_size);
#pragma GCC unroll 8
    for (size_t i = 0; i < rows; i++) {
        if (__builtin_expect(at[i] < slot_count, true))
            combine(slots + (ptrdiff_t)at[i] * own.slot_stride,
                    value + (ptrdiff_t)i * own.value_stride);
        else
            all_fit = false;
    }
    return all_fit;
}

INLINE bool each_row(update *combine, layout own, size_t batch, size_t first, size_t end,
                     const pl_scatter *job) {
    const char *positions = job->positions.memory, *values = job->values.memory;
    /* A value that all rows share can then stay in a register. */
    uint64_t shared = 0;
    if (batch > 1 && own.value_stride == 0 && first < end)
        values = memcpy(&shared, values, own.size);
    const size_t slot_count = job->slot_count;
    char *slots = job->slots.memory;
    bool all_fit = true;
    for (ptrdiff_t row = (ptrdiff_t)first; row < (ptrdiff_t)end; row += (ptrdiff_t)batch)
        all_fit &= scatter_batch(combine, own, positions + row * own.position_stride,
                                 values + row * own.value_stride, slots, slot_count, batch);
    return all_fit;
}

INLINE bool dense_rows(update *combine, size_t size, ptrdiff_t value_stride, size_t end,
                       const pl_scatter *job) {
    return job->position_size == 4
               ? each_row(combine, (layout){4, size, 4, value_stride, (ptrdiff_t)size}, BATCH, 0,
                          end, job)
               : each_row(combine, (layout){8, size, 8, value_stride, (ptrdiff_t)size}, BATCH, 0,
                          end, job);
}

INLINE bool scatter_by(update *combine, size_t size, bool may_count, const pl_scatter *job) {
    const layout any = {job->position_size, size, job->positions.stride, job->values.stride,
                        job->slots.stride};
    bool is_dense =
        any.position_stride == (ptrdiff_t)any.position_size && any.slot_stride == (ptrdiff_t)size;
    size_t batched = job->count / BATCH * BATCH;
    bool all_fit = true;
    if (is_dense && any.value_stride == (ptrdiff_t)size)
        all_fit = dense_rows(combine, size, (ptrdiff_t)size, batched, job);
    else if (is_dense && may_count && any.value_stride == 0)
        all_fit = dense_rows(combine, size, 0, batched, job);
    else
        batched = 0;
    return each_row(combine, any, 1, batched, job->count, job) && all_fit;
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

#define SCATTER_LOOP(op, name, type)                                                     \
    INLINE void update_##name##_##type(char *slot, const char *value) {                  \
        type a, b;                                                                       \
        memcpy(&a, slot, sizeof a);                                                      \
        memcpy(&b, value, sizeof b);                                                     \
        a = JOIN(name, type)(a, b);                                                      \
        memcpy(slot, &a, sizeof a);                                                      \
    }                                                                                    \
    static bool scatter_##name##_##type(const pl_scatter *job) {                         \
        return scatter_by(update_##name##_##type, sizeof(type), PL_##op == PL_ADD, job); \
    }
WORD_LOOPS(SCATTER_LOOP)
REAL_LOOPS(SCATTER_LOOP)

#define ENTRY(op, name, type) [PL_##op][sizeof(type)] = scatter_##name##_##type,

bool pl_scatter_rows(const pl_scatter *scatter) {
    static bool (*const loops[2][PL_SELECT + 1][sizeof(u64) + 1])(const pl_scatter *) = {
        {WORD_LOOPS(ENTRY)}, {REAL_LOOPS(ENTRY)}};
    bool computes_reals = pl_is_float(scatter->type) && scatter->combine != PL_SELECT;
    return loops[computes_reals][scatter->combine][pl_types[scatter->type].size](scatter);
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

bool pl_cpu_scatter(const pl_scatter *scatter) {
    femode_t callers_mode;
    bool changed_mode = pl_enter_default_mode(&callers_mode);
    pl_fill_slots(scatter);
    bool all_fit = pl_scatter_rows(scatter);
    if (changed_mode)
        fesetmode(&callers_mode);
    return all_fit;
}
