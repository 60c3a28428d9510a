#include "support/buffer.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/cuda_memory.h"
#include "support/harness.h"

enum { GUARD_BYTES = 256, FILLER = 0xa5 };

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t element_size(const buffer *b) {
    return facts[b->contents.type].size;
}

static size_t extent_of(const buffer *b) {
    return b->contents.count ? (b->contents.count - 1) * b->step + element_size(b) : 0;
}

static bool is_dense(const buffer *b) {
    return b->step == element_size(b) && !b->layout.is_reversed;
}

static unsigned char *element_at(const buffer *b, size_t row) {
    bool from_top = b->layout.is_reversed && b->contents.count > 0;
    return b->lowest + (from_top ? b->contents.count - 1 - row : row) * b->step;
}

static void allocate_fenced(buffer *b) {
    size_t page = page_size();
    b->block_size = round_up(extent_of(b) + GUARD_BYTES, page);
    unsigned char *pages =
        mmap(NULL, b->block_size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    b->block = pages + page;
    assert_int_equal(mprotect(b->block, b->block_size, PROT_READ | PROT_WRITE), 0);
    b->lowest = b->block + (b->layout.fence == FENCE_AFTER ? b->block_size - extent_of(b) : 0);
}

static void allocate_guarded(buffer *b) {
    size_t lead = GUARD_BYTES + b->layout.shift_elements * element_size(b) + b->layout.shift_bytes;
    b->block_size = round_up(lead + extent_of(b) + GUARD_BYTES, GUARD_BYTES);
    b->block = aligned_alloc(GUARD_BYTES, b->block_size);
    if (!b->block)
        fail_test("no memory for %zu bytes", b->block_size);
    b->lowest = b->block + lead;
}

buffer buffer_new(column contents, layout shape) {
    buffer b = {.layout = shape, .contents = contents};
    b.step = element_size(&b) * (1 + shape.gap_elements) + shape.gap_bytes;
    if (shape.fence == NO_FENCE)
        allocate_guarded(&b);
    else
        allocate_fenced(&b);
    return b;
}

void buffer_free(buffer *b) {
    if (b->layout.fence == NO_FENCE)
        free(b->block);
    else
        munmap(b->block - page_size(), b->block_size + 2 * page_size());
}

static void fill(const buffer *b) {
    size_t size = element_size(b);
    memset(b->block, FILLER, b->block_size);
    if (!b->contents.bytes)
        return;
    if (is_dense(b))
        memcpy(b->lowest, b->contents.bytes, b->contents.count * size);
    else
        for (size_t row = 0; row < b->contents.count; row++)
            memcpy(element_at(b, row), address_of(b->contents, row), size);
}

static buffer_form form_on(const buffer *b, const test_device *device) {
    bool could_be_section = b->layout.form == AS_SPAN && is_dense(b) && !b->layout.shift_bytes;
    return device->way == RESIDENT && could_be_section ? AS_SECTION : b->layout.form;
}

plait_data buffer_lend(buffer *b, const test_device *device) {
    const plait_type type = b->contents.type;
    const size_t count = b->contents.count, lead = (size_t)(b->lowest - b->block);
    fill(b);
    switch (form_on(b, device)) {
    case AS_SECTION:
        assert_ok(plait_array_wrap(plait_span(type, b->block, b->block_size / element_size(b)),
                                   &b->array));
        return plait_part(b->array, lead / element_size(b), count);
    case AS_DEVICE_SPAN:
        b->on_device = copy_to_cuda(device, b->block, b->block_size);
        return plait_device_span(type, b->on_device + lead, count);
    default:
        return plait_strided(type, element_at(b, 0), count,
                             (ptrdiff_t)b->step * (b->layout.is_reversed ? -1 : 1));
    }
}

void buffer_take_back(buffer *b, const test_device *device) {
    if (form_on(b, device) == AS_SECTION)
        assert_ok(plait_array_free(b->array));
    else if (b->layout.form == AS_DEVICE_SPAN)
        move_from_cuda(device, b->block, b->on_device, b->block_size);
}

static bool is_filler(const unsigned char *bytes, size_t count) {
    return count == 0 || (bytes[0] == FILLER && memcmp(bytes, bytes + 1, count - 1) == 0);
}

static bool are_both_nan(plait_type type, const void *a, const void *b) {
    return facts[type].is_float && isnan(load_value(type, a).real) &&
           isnan(load_value(type, b).real);
}

static const char *element_text(plait_type type, const void *address) {
    value v = load_value(type == PLAIT_BOOL ? PLAIT_U8 : type, address);
    if (facts[type].is_float)
        return text_of("%.17g (%a)", v.real, v.real);
    return facts[type].is_signed ? text_of("%" PRId64, (int64_t)v.bits)
                                 : text_of("%" PRIu64, v.bits);
}

/* Compares the elements from `first` to the end of `expected`. */
static const char *first_difference(const buffer *b, column expected, size_t first) {
    const plait_type type = expected.type;
    const size_t size = element_size(b);
    if (is_dense(b) && memcmp(element_at(b, first), address_of(expected, first),
                              (expected.count - first) * size) == 0)
        return NULL;
    for (size_t row = first; row < expected.count; row++) {
        const void *got = element_at(b, row), *wanted = address_of(expected, row);
        if (memcmp(got, wanted, size) != 0 && !are_both_nan(type, got, wanted))
            return text_of("element %zu is %s, not %s", row, element_text(type, got),
                           element_text(type, wanted));
    }
    return NULL;
}

static const char *tail_problem(const buffer *b, size_t first) {
    const size_t count = b->contents.count, size = element_size(b);
    if (b->contents.bytes) {
        const char *difference = first_difference(b, b->contents, first);
        return difference ? text_of("%s as it was before the call", difference) : NULL;
    }
    if (is_dense(b) && is_filler(element_at(b, first), (count - first) * size))
        return NULL;
    for (size_t row = first; row < count; row++)
        if (!is_filler(element_at(b, row), size))
            return text_of("element %zu was written, past the %zu results", row, first);
    return NULL;
}

const char *buffer_problem(const buffer *b, column written) {
    const size_t size = element_size(b), lead = (size_t)(b->lowest - b->block);
    if (!is_filler(b->block, lead))
        return "the guard zone below it was written";
    if (!is_filler(b->lowest + extent_of(b), b->block_size - lead - extent_of(b)))
        return "the guard zone above it was written";
    for (size_t i = 0; b->step > size && i + 1 < b->contents.count; i++)
        if (!is_filler(b->lowest + i * b->step + size, b->step - size))
            return "a gap between its elements was written";
    const char *difference = written.bytes ? first_difference(b, written, 0) : NULL;
    return difference ? difference : tail_problem(b, written.count);
}
