/* Columns of values in test memory, and the operations that only move values about. */
#ifndef TESTS_COLUMN_H
#define TESTS_COLUMN_H

#include "oracle/value.h"

typedef struct column {
    plait_type type;
    bool is_scalar; /* one value, the same in every row */
    size_t count;
    unsigned char *bytes;
} column;

/* In place of a filter's condition where there is no filter. */
extern const column all_rows;

static inline void *address_of(column c, size_t row) {
    return c.bytes + (c.is_scalar ? 0 : row * facts[c.type].size);
}
static inline value value_at(column c, size_t row) {
    return load_value(c.type, address_of(c, row));
}
static inline void set_value(column c, size_t row, value v) {
    store_value(cast_value(c.type, v), address_of(c, row));
}
static inline void set_integer(column c, size_t row, exact_integer integer) {
    set_value(c, row, from_integer(c.type, integer));
}

static inline plait_data span_of(column c) {
    return plait_span(c.type, c.bytes, c.count);
}
static inline size_t size_of(column c) {
    return c.count * facts[c.type].size;
}

column zeros(plait_type type, size_t count);
column scalar(value v);
column integer_scalar(plait_type type, exact_integer integer);
column real_scalar(plait_type type, double real);
column i32(int32_t integer);
column i64(int64_t integer);
column f32(float real);
/* 0 to count - 1, as i64. */
column row_numbers(size_t count);

/* Shares the bytes of `c`. */
column slice(column c, size_t first, size_t count);
column cast(plait_type type, column c);
column gather(column table, column positions);
column kept_rows(column c, column condition);
size_t count_kept(column condition, size_t rows);

#endif
