/* Reads and writes the columns of a short piece, whatever their strides. */
#include "cpu/sort/sorter.h"

#include <string.h>

static bool is_dense(const pl_sorter *sorter, const pl_table *table, int column) {
    return table->columns[column].stride == (ptrdiff_t)sorter->sizes[column];
}

const void *pl_read_column(const pl_sorter *sorter, pl_piece piece, int column, uint64_t *staging) {
    const pl_view *view = &piece.table->columns[column];
    if (!view->memory) {
#pragma omp simd
        for (size_t i = 0; i < piece.count; i++)
            staging[i] = piece.first + i;
        return staging;
    }
    const char *from = pl_element_at(piece.table, column, piece.first);
    if (is_dense(sorter, piece.table, column))
        return from;
    size_t size = sorter->sizes[column];
    pl_copy_elements(staging, (ptrdiff_t)size, from, view->stride, size, piece.count);
    return staging;
}

void pl_rank_keys(const pl_sorter *sorter, pl_piece piece, void *ranks, uint64_t *staging) {
    const void *keys = pl_read_column(sorter, piece, PL_KEYS, staging);
    sorter->loops->rank(ranks, keys, piece.count, sorter->flip);
}

/* Where to put elements side by side on their way to `write_column`. */
static void *place_for(const pl_sorter *sorter, pl_piece piece, int column, void *staging) {
    const pl_table *output = &sorter->output;
    return is_dense(sorter, output, column) ? pl_element_at(output, column, piece.first) : staging;
}

static void write_column(const pl_sorter *sorter, pl_piece piece, int column, const void *from) {
    char *to = pl_element_at(&sorter->output, column, piece.first);
    ptrdiff_t stride = sorter->output.columns[column].stride;
    size_t size = sorter->sizes[column];
    if (to != from)
        pl_copy_elements(to, stride, from, (ptrdiff_t)size, size, piece.count);
}

void pl_output_as_is(const pl_sorter *sorter, pl_piece piece, uint64_t *staging) {
    for (int column = 0; column < sorter->columns; column++) {
        if (piece.table->columns[column].memory != sorter->output.columns[column].memory)
            write_column(sorter, piece, column, pl_read_column(sorter, piece, column, staging));
    }
}

void pl_output_tags(const pl_sorter *sorter, pl_piece piece, const uint32_t *tags, uint64_t low,
                    uint64_t *staging) {
    void *keys = place_for(sorter, piece, PL_KEYS, staging);
    sorter->loops->unrank(keys, tags, piece.count, low, sorter->flip);
    write_column(sorter, piece, PL_KEYS, keys);
}

static inline void gather(char *to, const char *from, const uint32_t *order, size_t count,
                          size_t size) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + order[i] * size, size);
}

void pl_output_in_order(const pl_sorter *sorter, pl_piece piece, const uint32_t *order,
                        uint64_t *staging, uint64_t *spare) {
    for (int column = 0; column < sorter->columns; column++) {
        const void *from = pl_read_column(sorter, piece, column, staging);
        void *to = place_for(sorter, piece, column, spare);
        if (to == from)
            to = spare;
        /* A constant size turns each memcpy into one move. */
        if (sorter->sizes[column] == 1)
            gather(to, from, order, piece.count, 1);
        else if (sorter->sizes[column] == 2)
            gather(to, from, order, piece.count, 2);
        else if (sorter->sizes[column] == 4)
            gather(to, from, order, piece.count, 4);
        else
            gather(to, from, order, piece.count, 8);
        write_column(sorter, piece, column, to);
    }
}
