#include "oracle/column.h"

#include "support/harness.h"

static unsigned char true_byte = 1;
const column all_rows = {PLAIT_BOOL, true, 1, &true_byte};

column zeros(plait_type type, size_t count) {
    return (column){type, false, count, test_memory(count * facts[type].size)};
}

column scalar(value v) {
    column result = zeros(v.type, 1);
    result.is_scalar = true;
    set_value(result, 0, v);
    return result;
}

column integer_scalar(plait_type type, exact_integer integer) {
    return scalar(from_integer(type, integer));
}

column real_scalar(plait_type type, double real) {
    return scalar(from_real(type, real));
}

column i32(int32_t integer) {
    return integer_scalar(PLAIT_I32, integer);
}

column i64(int64_t integer) {
    return integer_scalar(PLAIT_I64, integer);
}

column f32(float real) {
    return real_scalar(PLAIT_F32, real);
}

column row_numbers(size_t count) {
    column result = zeros(PLAIT_I64, count);
    for (size_t row = 0; row < count; row++)
        set_integer(result, row, row);
    return result;
}

column slice(column c, size_t first, size_t count) {
    assert_true(first + count <= c.count);
    return (column){c.type, false, count, address_of(c, first)};
}

column cast(plait_type type, column c) {
    column result = zeros(type, c.count);
    result.is_scalar = c.is_scalar;
    for (size_t row = 0; row < c.count; row++)
        set_value(result, row, value_at(c, row));
    return result;
}

column gather(column table, column positions) {
    column result = zeros(table.type, positions.count);
    result.is_scalar = positions.is_scalar;
    for (size_t row = 0; row < positions.count; row++) {
        size_t position = value_at(positions, row).bits;
        assert_true(position < table.count);
        set_value(result, row, value_at(table, position));
    }
    return result;
}

column kept_rows(column c, column condition) {
    if (condition.is_scalar)
        return slice(c, 0, count_kept(condition, c.count));
    column result = zeros(c.type, c.count);
    result.count = 0;
    for (size_t row = 0; row < c.count; row++)
        if (is_true(value_at(condition, row)))
            set_value(result, result.count++, value_at(c, row));
    return result;
}

size_t count_kept(column condition, size_t rows) {
    if (condition.is_scalar)
        return is_true(value_at(condition, 0)) ? rows : 0;
    size_t kept = 0;
    for (size_t row = 0; row < rows; row++)
        kept += condition.type == PLAIT_BOOL ? condition.bytes[row] != 0
                                             : is_true(value_at(condition, row));
    return kept;
}
