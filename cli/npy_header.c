#include "npy_header.h"

#include <ctype.h>
#include <stdio.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = 6, MAJOR_AT = 6, MINOR_AT = 7, LENGTH_AT = 8, DATA_ALIGNMENT = 64 };

#define NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>')

/* NumPy's letter for a kind of number is also the first of plait's name for the type. */
static char kind_of(plait_type type) {
    return plait_type_name(type)[0];
}

static size_t dictionary_offset(int major_version) {
    return LENGTH_AT + (major_version == 1 ? 2 : 4);
}

exit_status npy_header_size(const char *path, const char *prefix, size_t prefix_size,
                            size_t *size) {
    if (prefix_size == 0)
        return FAIL("%s: is empty, not a .npy file", path);
    if (prefix_size >= 4 && (!memcmp(prefix, "PK\3\4", 4) || !memcmp(prefix, "PK\5\6", 4)))
        return FAIL("%s: is a .npz or zip archive; unzip it and name a .npy file from it", path);
    if (memcmp(prefix, magic, prefix_size < MAGIC_SIZE ? prefix_size : MAGIC_SIZE) != 0)
        return FAIL("%s: is not a .npy file", path);
    if (prefix_size < NPY_PREFIX_SIZE)
        return FAIL("%s: is truncated: it ends inside its header", path);

    const unsigned char *bytes = (const unsigned char *)prefix;
    int major = bytes[MAJOR_AT];
    int minor = bytes[MINOR_AT];
    if (major < 1 || major > 3 || minor != 0)
        return FAIL("%s: has .npy version %d.%d; plait reads 1.0, 2.0 and 3.0", path, major, minor);

    size_t length = 0;
    for (size_t at = dictionary_offset(major); at > LENGTH_AT; at--)
        length = length << 8 | bytes[at - 1];
    *size = dictionary_offset(major) + length;
    if (*size < NPY_PREFIX_SIZE || *size > NPY_MAX_HEADER_SIZE)
        return FAIL("%s: has a header of %zu bytes; plait reads %d to %d", path, *size,
                    NPY_PREFIX_SIZE, NPY_MAX_HEADER_SIZE);
    return STATUS_OK;
}

/* ---- The dictionary, a Python literal ---- */

typedef struct scanner {
    const char *path;
    const char *at;
    const char *end;
} scanner;

static exit_status malformed(const scanner *text, const char *expected) {
    return FAIL("%s: has a malformed .npy header: expected %s", text->path, expected);
}

static void skip_space(scanner *text) {
    while (text->at < text->end && isspace((unsigned char)*text->at))
        text->at++;
}

static bool take(scanner *text, const char *token) {
    skip_space(text);
    size_t length = strlen(token);
    if ((size_t)(text->end - text->at) < length || memcmp(text->at, token, length) != 0)
        return false;
    text->at += length;
    return true;
}

/* Takes only printable text, as it may be quoted in a message. */
static bool take_string(scanner *text, char *string, size_t capacity) {
    if (!take(text, "'") && !take(text, "\""))
        return false;
    char quote = text->at[-1];
    for (size_t length = 0; length < capacity && text->at < text->end; length++) {
        char next = *text->at++;
        if (next == quote) {
            string[length] = '\0';
            return true;
        }
        if (!isprint((unsigned char)next))
            return false;
        string[length] = next;
    }
    return false;
}

/* Saturates, so that a number too large fails the checks on size. */
static bool take_number(scanner *text, size_t *number) {
    skip_space(text);
    const char *first = text->at;
    for (*number = 0; text->at < text->end && isdigit((unsigned char)*text->at); text->at++)
        *number = *number < SIZE_MAX / 10 ? *number * 10 + (size_t)(*text->at - '0') : SIZE_MAX;
    return text->at > first;
}

static const char *non_numeric_contents(char kind) {
    switch (kind) {
    case 'O':
        return "pickled Python objects";
    case 'S':
    case 'U':
        return "strings";
    case 'M':
        return "datetimes";
    case 'm':
        return "timedeltas";
    case 'V':
        return "raw records";
    default:
        return "an unknown type";
    }
}

static exit_status parse_descr(scanner *text, npy_header *header) {
    if (take(text, "["))
        return FAIL("%s: holds a structured array; save each field as a plain array", text->path);
    char descr[32] = "";
    if (!take_string(text, descr, sizeof descr))
        return malformed(text, "a type such as '<f8' for 'descr'");

    const char *kind = descr + (strspn(descr, "<>|=") > 0);
    scanner digits = {text->path, *kind ? kind + 1 : kind, descr + strlen(descr)};
    size_t size = 0;
    if (take_number(&digits, &size) && digits.at == digits.end) {
        for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++) {
            if (kind_of(type) != *kind || plait_type_size(type) != size)
                continue;
            bool is_foreign = size > 1 && strchr("<>", descr[0]) && descr[0] != NATIVE_ORDER;
            size_t word_size = *kind == 'c' ? size / 2 : size;
            header->type = type;
            header->swap_size = is_foreign ? word_size : 0;
            return STATUS_OK;
        }
        if (*kind == 'f' || *kind == 'c')
            return FAIL("%s: holds %s%zu ('%s'), a type that plait does not have", text->path,
                        *kind == 'f' ? "float" : "complex", size * 8, descr);
    }
    return FAIL("%s: holds %s ('%s'); plait reads only plain numbers", text->path,
                non_numeric_contents(*kind), descr);
}

static exit_status parse_fortran_order(scanner *text, npy_header *header) {
    header->fortran_order = take(text, "True");
    if (!header->fortran_order && !take(text, "False"))
        return malformed(text, "True or False for 'fortran_order'");
    return STATUS_OK;
}

static exit_status parse_shape(scanner *text, npy_header *header) {
    array_shape *shape = &header->shape;
    if (!take(text, "("))
        return malformed(text, "a tuple for 'shape'");
    shape->rank = 0;
    for (bool more = true; !take(text, ")"); more = take(text, ",")) {
        if (shape->rank == SHAPE_MAX_RANK)
            return FAIL("%s: has more than %d dimensions", text->path, SHAPE_MAX_RANK);
        if (!more || !take_number(text, &shape->extent[shape->rank++]))
            return malformed(text, "whole numbers, 0 or more, in 'shape'");
        take(text, "L"); /* Python 2's long integers */
    }
    return STATUS_OK;
}

static const struct {
    const char *key;
    exit_status (*parse)(scanner *text, npy_header *header);
} entries[] = {
    {"descr", parse_descr}, {"fortran_order", parse_fortran_order}, {"shape", parse_shape}};
enum { ENTRY_COUNT = sizeof entries / sizeof *entries };

static exit_status parse_entry(scanner *text, npy_header *header, bool seen[ENTRY_COUNT]) {
    char key[16];
    if (take_string(text, key, sizeof key) && take(text, ":")) {
        for (size_t i = 0; i < ENTRY_COUNT; i++) {
            if (!seen[i] && strcmp(key, entries[i].key) == 0) {
                seen[i] = true;
                return entries[i].parse(text, header);
            }
        }
    }
    return malformed(text, "the keys 'descr', 'fortran_order' and 'shape', once each");
}

static exit_status parse_dictionary(scanner *text, npy_header *header) {
    if (!take(text, "{"))
        return malformed(text, "a dictionary");
    bool seen[ENTRY_COUNT] = {false};
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        exit_status status = parse_entry(text, header, seen);
        if (status)
            return status;
        if (!take(text, ",") && i + 1 < ENTRY_COUNT)
            return malformed(text, "three entries with commas between them");
    }
    bool is_closed = take(text, "}");
    skip_space(text);
    return is_closed && text->at == text->end ? STATUS_OK
                                              : malformed(text, "it to end after three entries");
}

/* Like NumPy, refuses vast extents even beside a 0. */
static exit_status measure_data(const char *path, npy_header *header) {
    size_t element_size = plait_type_size(header->type);
    ptrdiff_t bound = (ptrdiff_t)element_size;
    for (int axis = 0; axis < header->shape.rank; axis++) {
        size_t extent = header->shape.extent[axis];
        if (extent > 0 && __builtin_mul_overflow(bound, extent, &bound))
            return FAIL("%s: has a shape too large for any memory", path);
    }
    header->data_size = shape_count(&header->shape) * element_size;
    return STATUS_OK;
}

exit_status npy_header_parse(const char *path, const char *bytes, size_t size, npy_header *header) {
    *header = (npy_header){0};
    scanner text = {path, bytes + dictionary_offset(bytes[MAJOR_AT]), bytes + size};
    exit_status status = parse_dictionary(&text, header);
    return status ? status : measure_data(path, header);
}

size_t npy_header_format(plait_type type, const array_shape *shape,
                         char bytes[NPY_MAX_HEADER_SIZE]) {
    char tuple[SHAPE_TEXT_SIZE];
    size_t element_size = plait_type_size(type);
    size_t start = dictionary_offset(1);
    size_t end =
        start + (size_t)snprintf(bytes + start, NPY_MAX_HEADER_SIZE - start,
                                 "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
                                 element_size == 1 ? '|' : NATIVE_ORDER, kind_of(type),
                                 element_size, shape_format(shape, tuple));
    size_t size = (end / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT;
    memset(bytes + end, ' ', size - end);
    bytes[size - 1] = '\n';

    memcpy(bytes, magic, MAGIC_SIZE);
    bytes[MAJOR_AT] = 1;
    bytes[MINOR_AT] = 0;
    bytes[LENGTH_AT] = (char)((size - start) & 0xff);
    bytes[LENGTH_AT + 1] = (char)((size - start) >> 8);
    return size;
}
