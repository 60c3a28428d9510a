/* A radix sort, lowest byte first. */
#include "cpu/sort/sort.h"

#include "core/error.h"
#include "core/types.h"

static char *at(pl_view view, size_t row) {
    return pl_subview(view, row, 1).memory;
}

static size_t digit_of(const pl_sort *sort, const char *key, size_t byte) {
    const pl_type_info *type = &pl_types[sort->key_type];
    uint64_t bits = 0, sign = (uint64_t)1 << (8 * type->size - 1);
    memcpy(&bits, key, type->size);
    if (type->is_float) {
        uint64_t magnitude = bits & ~sign;
        if (magnitude > (type->size == 4 ? 0x7f800000 : 0x7ff0000000000000))
            return 255;
        bits = bits & sign ? sign - magnitude : sign + magnitude;
    } else if (type->is_signed) {
        bits ^= sign;
    }
    return (sort->descending ? ~bits : bits) >> 8 * byte & 255;
}

plait_status pl_cpu_sort(pl_cpu *cpu, const pl_sort *sort, int threads, size_t *scratch) {
    (void)cpu, (void)threads;
    size_t count = sort->count, key_size = pl_types[sort->key_type].size;
    size_t value_size = sort->value_size, row_size = key_size + value_size;
    char *memory = pl_allocate_elements(row_size, count);
    if (!memory)
        return pl_no_memory();
    *scratch = row_size * count;
    pl_view keys = sort->sorted_keys, values = sort->sorted_values;
    for (size_t byte = 0; byte < key_size; byte++) {
        pl_view from_keys = byte ? keys : sort->keys, from_values = byte ? values : sort->values;
        size_t next[257] = {0};
        for (size_t row = 0; row < count; row++)
            next[digit_of(sort, at(from_keys, row), byte) + 1]++;
        for (size_t digit = 1; digit < 256; digit++)
            next[digit] += next[digit - 1];
        for (size_t row = 0; row < count; row++) {
            char *to = memory + row_size * next[digit_of(sort, at(from_keys, row), byte)]++;
            memcpy(to, at(from_keys, row), key_size);
            if (value_size)
                memcpy(to + key_size,
                       byte == 0 && sort->numbers_rows ? (char *)&row : at(from_values, row),
                       value_size);
        }
        pl_copy_elements(keys.memory, keys.stride, memory, (ptrdiff_t)row_size, key_size, count);
        if (value_size)
            pl_copy_elements(values.memory, values.stride, memory + key_size, (ptrdiff_t)row_size,
                             value_size, count);
    }
    pl_free_elements(memory, row_size, count);
    return PLAIT_OK;
}
