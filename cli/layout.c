#include "layout.h"

/* Each caller passes a constant size, so that the copies below become single moves. */
#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void swap_words(unsigned char *to, const unsigned char *from, size_t byte_count,
                            size_t word_size) {
    for (size_t at = 0; at < byte_count; at += word_size) {
        union {
            uint16_t u16;
            uint32_t u32;
            uint64_t u64;
        } word;
        memcpy(&word, from + at, word_size);
        if (word_size == 2)
            word.u16 = __builtin_bswap16(word.u16);
        else if (word_size == 4)
            word.u32 = __builtin_bswap32(word.u32);
        else
            word.u64 = __builtin_bswap64(word.u64);
        memcpy(to + at, &word, word_size);
    }
}

void swap_bytes(void *to, const void *from, size_t byte_count, size_t word_size) {
    if (word_size == 2)
        swap_words(to, from, byte_count, 2);
    else if (word_size == 4)
        swap_words(to, from, byte_count, 4);
    else
        swap_words(to, from, byte_count, 8);
}

bool orders_differ(const array_shape *shape) {
    int long_axes = 0;
    for (int i = 0; i < shape->rank; i++)
        long_axes += shape->extent[i] > 1;
    return long_axes > 1;
}

enum {
    TILE_BYTES = 16384, /* half the L1 cache */
    SHORT_LINE = 16     /* below this many elements, starting a line costs more than copying it */
};

typedef struct axis {
    size_t extent;
    size_t from_stride; /* in bytes */
    size_t to_stride;
} axis;

/* A box within the array. */
typedef struct block {
    size_t element_size;
    int rank;
    axis axes[SHAPE_MAX_RANK];
} block;

SPECIALISED void copy_elements(unsigned char *to, const unsigned char *from, axis along,
                               size_t element_size) {
    for (size_t i = 0; i < along.extent; i++)
        memcpy(to + i * along.to_stride, from + i * along.from_stride, element_size);
}

static void copy_line(unsigned char *to, const unsigned char *from, axis along,
                      size_t element_size) {
    if (along.from_stride == element_size && along.to_stride == element_size) {
        memcpy(to, from, along.extent * element_size);
        return;
    }
    switch (element_size) {
    case 1:
        copy_elements(to, from, along, 1);
        break;
    case 2:
        copy_elements(to, from, along, 2);
        break;
    case 4:
        copy_elements(to, from, along, 4);
        break;
    case 8:
        copy_elements(to, from, along, 8);
        break;
    default:
        copy_elements(to, from, along, element_size);
    }
}

static int line_axis(const block *tile, int preferred) {
    int longest = preferred;
    for (int i = 0; i < tile->rank; i++)
        if (tile->axes[i].extent > tile->axes[longest].extent)
            longest = i;
    return tile->axes[preferred].extent < SHORT_LINE ? longest : preferred;
}

/* Copies line after line, stepping through the other axes like an odometer. */
static void copy_lines(unsigned char *to, const unsigned char *from, const block *tile,
                       int preferred_axis) {
    int along = line_axis(tile, preferred_axis);
    size_t position[SHAPE_MAX_RANK] = {0};
    for (int i = 0; i < tile->rank;) {
        copy_line(to, from, tile->axes[along], tile->element_size);
        for (i = 0; i < tile->rank; i++) {
            const axis *step = &tile->axes[i];
            if (i != along && position[i] + 1 < step->extent) {
                position[i]++;
                to += step->to_stride;
                from += step->from_stride;
                break;
            }
            to -= position[i] * step->to_stride;
            from -= position[i] * step->from_stride;
            position[i] = 0;
        }
    }
}

/* Goes through a dense copy, so that both arrays are visited along their contiguous axes. Walking
 * across rows whose length is a power of two would use only a few sets of the cache. */
static void copy_tile(unsigned char *to, const unsigned char *from, const block *tile) {
    unsigned char dense[TILE_BYTES];
    block load = *tile;
    block store = *tile;
    size_t stride = tile->element_size;
    for (int i = 0; i < tile->rank; i++) {
        load.axes[i].to_stride = stride;
        store.axes[i].from_stride = stride;
        stride *= tile->axes[i].extent;
    }
    copy_lines(dense, from, &load, 0);
    copy_lines(to, dense, &store, tile->rank - 1);
}

/* The bytes that an axis spans on the side where it is denser. Halving the axis with the most
 * leaves long contiguous runs on both sides. */
static size_t spread(axis a) {
    size_t stride = a.from_stride < a.to_stride ? a.from_stride : a.to_stride;
    return a.extent > 1 ? a.extent * stride : 0;
}

static size_t bytes_in(const block *box) {
    size_t bytes = box->element_size;
    for (int i = 0; i < box->rank; i++)
        bytes *= box->axes[i].extent;
    return bytes;
}

static void copy_block(unsigned char *to, const unsigned char *from, block *box) {
    if (bytes_in(box) <= TILE_BYTES) {
        copy_tile(to, from, box);
        return;
    }
    axis *cut = &box->axes[0];
    for (int i = 1; i < box->rank; i++)
        if (spread(box->axes[i]) > spread(*cut))
            cut = &box->axes[i];

    size_t extent = cut->extent;
    size_t half = extent / 2;
    cut->extent = half;
    copy_block(to, from, box);
    cut->extent = extent - half;
    copy_block(to + half * cut->to_stride, from + half * cut->from_stride, box);
    cut->extent = extent;
}

void fortran_to_c_order(void *to, const void *from, const array_shape *shape, size_t element_size) {
    block whole = {.element_size = element_size, .rank = shape->rank};
    size_t from_stride = element_size;
    size_t to_stride = shape_count(shape) * element_size;
    for (int i = 0; i < shape->rank; i++) {
        to_stride /= shape->extent[i];
        whole.axes[i] = (axis){shape->extent[i], from_stride, to_stride};
        from_stride *= shape->extent[i];
    }
    copy_block(to, from, &whole);
}
