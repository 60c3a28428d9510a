#include "npy_read.h"

#include "layout.h"
#include "npy_header.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static exit_status cannot_read(const char *path) {
    return FAIL("%s: cannot read: %s", path, strerror(errno));
}

static exit_status truncated_data(const char *path, const npy_header *header, size_t found) {
    char tuple[SHAPE_TEXT_SIZE];
    return FAIL("%s: is truncated: %s of shape %s needs %zu bytes of data, but it has %zu", path,
                plait_type_name(header->type), shape_format(&header->shape, tuple),
                header->data_size, found);
}

static exit_status read_header(const char *path, FILE *file, npy_header *header, size_t *size) {
    char bytes[NPY_MAX_HEADER_SIZE];
    size_t found = fread(bytes, 1, NPY_PREFIX_SIZE, file);
    if (ferror(file))
        return cannot_read(path);
    exit_status status = npy_header_size(path, bytes, found, size);
    if (status)
        return status;
    found += fread(bytes + found, 1, *size - found, file);
    if (ferror(file))
        return cannot_read(path);
    if (found < *size)
        return FAIL("%s: is truncated: its header needs %zu bytes, but it has %zu", path, *size,
                    found);
    return npy_header_parse(path, bytes, *size, header);
}

/* Leaves the data at the end of `memory`. A regular file is mapped, to save a copy. */
static exit_status read_data(const char *path, FILE *file, const npy_header *header,
                             size_t header_size, buffer *memory) {
    struct stat about;
    if (fstat(fileno(file), &about) != 0)
        return cannot_read(path);
    size_t found;
    if (S_ISREG(about.st_mode)) {
        found = (size_t)about.st_size - header_size;
        if (found >= header->data_size &&
            !buffer_map_file(memory, fileno(file), header_size + header->data_size))
            return cannot_read(path);
    } else {
        if (!buffer_allocate(memory, header->data_size))
            return cannot_read(path);
        found = fread(memory->bytes, 1, header->data_size, file);
        if (ferror(file))
            return cannot_read(path);
    }
    return found < header->data_size ? truncated_data(path, header, found) : STATUS_OK;
}

static const unsigned char *data_in(const buffer *memory, const npy_header *header) {
    return memory->bytes + (memory->size - header->data_size);
}

/* Replaces `memory` with a copy in C order and native byte order, unless it is so already. */
static exit_status make_native(const char *path, const npy_header *header, buffer *memory) {
    bool transposes = header->fortran_order && orders_differ(&header->shape);
    if (!transposes && !header->swap_size)
        return STATUS_OK;
    buffer copy;
    if (!buffer_allocate(&copy, header->data_size))
        return cannot_read(path);
    const unsigned char *data = data_in(memory, header);
    if (transposes)
        fortran_to_c_order(copy.bytes, data, &header->shape, plait_type_size(header->type));
    if (header->swap_size)
        swap_bytes(copy.bytes, transposes ? copy.bytes : data, copy.size, header->swap_size);
    buffer_free(memory);
    *memory = copy;
    return STATUS_OK;
}

static exit_status read_array(const char *path, FILE *file, array_view *array, buffer *memory) {
    npy_header header;
    size_t header_size = 0;
    exit_status status = read_header(path, file, &header, &header_size);
    if (status)
        return status;
    *array = (array_view){header.type, header.shape, NULL};
    if (header.data_size == 0)
        return STATUS_OK;
    status = read_data(path, file, &header, header_size, memory);
    if (!status)
        status = make_native(path, &header, memory);
    if (!status)
        array->elements = data_in(memory, &header);
    return status;
}

exit_status npy_read(const char *path, array_view *array, buffer *memory) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return cannot_read(path);
    /* Reading ahead would eat the next array of a stream that holds several. */
    setvbuf(file, NULL, _IONBF, 0);
    exit_status status = read_array(path, file, array, memory);
    fclose(file);
    return status;
}
