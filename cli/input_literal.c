#include "input_literal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

static const char blanks[] = " \t\r\n";

/* The text between two commas. */
typedef struct item {
    const char *text; /* without the blanks around it */
    int length;
    const char *next; /* the next item, or NULL; a last comma starts none */
    enum { NOT_A_NUMBER, OUT_OF_RANGE, VALID } validity;
    plait_type type; /* bool, i64, u64 or f64: the first that holds it */
    bool is_negative;
    uint64_t integer; /* in two's complement */
    double real;      /* set for every type */
} item;

static bool spells(const item *it, const char *word) {
    return (size_t)it->length == strlen(word) && strncasecmp(it->text, word, strlen(word)) == 0;
}

static bool read_bool(item *it) {
    if (!spells(it, "true") && !spells(it, "false"))
        return false;
    it->validity = VALID;
    it->type = PLAIT_BOOL;
    it->integer = spells(it, "true");
    it->real = (double)it->integer;
    return true;
}

static bool read_integer(item *it) {
    const char *digits = it->text + (*it->text == '-' || *it->text == '+');
    if (*digits < '0' || *digits > '9')
        return false;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
    if (end != it->text + it->length)
        return false;
    it->is_negative = *it->text == '-' && magnitude > 0;
    bool fits = errno != ERANGE && !(it->is_negative && magnitude - 1 > INT64_MAX);
    it->validity = fits ? VALID : OUT_OF_RANGE;
    it->type = it->is_negative || magnitude <= INT64_MAX ? PLAIT_I64 : PLAIT_U64;
    it->integer = it->is_negative ? -magnitude : magnitude;
    it->real = it->is_negative ? -(double)magnitude : (double)magnitude;
    return true;
}

static void read_real(item *it) {
    char *end;
    errno = 0;
    it->real = strtod(it->text, &end);
    it->type = PLAIT_F64;
    if (it->length > 0 && end == it->text + it->length)
        it->validity = errno == ERANGE && isinf(it->real) ? OUT_OF_RANGE : VALID;
}

static item read_item(const char *text) {
    item it = {.text = text + strspn(text, blanks)};
    const char *end = strchrnul(it.text, ',');
    if (*end && end[1 + strspn(end + 1, blanks)])
        it.next = end + 1;
    while (end > it.text && strchr(blanks, end[-1]))
        end--;
    it.length = (int)(end - it.text);
    if (!read_bool(&it) && !read_integer(&it))
        read_real(&it);
    return it;
}

bool is_literal_input(const char *text) {
    const char *extension = strrchr(text, '.');
    if (extension && strcmp(extension, ".npy") == 0)
        return false;
    return *text == ',' || read_item(text).validity != NOT_A_NUMBER;
}

/* Checks every item, and finds the type that holds them all. */
static exit_status survey(named_text argument, plait_type *type, size_t *count) {
    bool has_type[PLAIT_TYPE_COUNT] = {false};
    bool has_negative = false;
    for (const char *text = argument.text; text;) {
        item it = read_item(text);
        ++*count;
        if (it.validity == NOT_A_NUMBER)
            return FAIL_USAGE("input '%s': item %zu, '%.*s', is not a number", argument.name,
                              *count, it.length, it.text);
        if (it.validity == OUT_OF_RANGE)
            return FAIL_USAGE("input '%s': %.*s does not fit in %s", argument.name, it.length,
                              it.text, it.type == PLAIT_F64 ? "f64" : "i64 or u64");
        has_type[it.type] = true;
        has_negative |= it.is_negative;
        text = it.next;
    }
    *type = has_type[PLAIT_F64]   ? PLAIT_F64
            : has_type[PLAIT_U64] ? PLAIT_U64
            : has_type[PLAIT_I64] ? PLAIT_I64
                                  : PLAIT_BOOL;
    if (*type == PLAIT_U64 && has_negative)
        return FAIL_USAGE("input '%s': no integer type holds both a negative number and one of "
                          "2^63 or more; write one as a real number to get f64",
                          argument.name);
    return STATUS_OK;
}

static plait_data single_number(item it) {
    switch (it.type) {
    case PLAIT_BOOL:
        return PLAIT_SCALAR((bool)it.integer);
    case PLAIT_I64:
        return plait_integer((int64_t)it.integer);
    case PLAIT_U64:
        return plait_unsigned(it.integer);
    default:
        return plait_real(it.real);
    }
}

static void store_list(const char *text, plait_type type, void *elements) {
    for (size_t i = 0; text; i++) {
        item it = read_item(text);
        if (type == PLAIT_F64)
            ((double *)elements)[i] = it.real;
        else if (type == PLAIT_BOOL)
            ((bool *)elements)[i] = it.integer;
        else
            ((uint64_t *)elements)[i] = it.integer;
        text = it.next;
    }
}

exit_status load_literal_input(named_text argument, input *loaded) {
    plait_type type = PLAIT_BOOL;
    size_t count = 0;
    exit_status status = survey(argument, &type, &count);
    if (status)
        return status;
    if (!strchr(argument.text, ',')) {
        loaded->data = single_number(read_item(argument.text));
        return STATUS_OK;
    }
    if (!buffer_allocate(&loaded->memory, count * plait_type_size(type)))
        return FAIL("out of memory");
    store_list(argument.text, type, loaded->memory.bytes);
    loaded->shape = shape_flat(count);
    loaded->data = plait_span(type, loaded->memory.bytes, count);
    return STATUS_OK;
}
