#include "input_random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char prefix[] = "random:";

bool is_random_input(const char *text) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool parse_type(const char *name, size_t length, plait_type *type) {
    for (*type = 0; *type < PLAIT_TYPE_COUNT; ++*type) {
        const char *known = plait_type_name(*type);
        if (strlen(known) == length && memcmp(known, name, length) == 0)
            return true;
    }
    return false;
}

static exit_status unknown_type(const char *input_name, const char *name, size_t length) {
    char known[PLAIT_TYPE_COUNT * 8];
    size_t used = 0;
    for (plait_type type = 0; type < PLAIT_TYPE_COUNT; type++)
        used += (size_t)snprintf(known + used, sizeof known - used, " %s", plait_type_name(type));
    return FAIL_USAGE("input '%s': '%.*s' is not a type; the types are%s", input_name, (int)length,
                      name, known);
}

/* Takes 1000, 1e6, 2.5e6 or 2^20. Up to 2^53 a double holds every whole number. */
static bool parse_count(const char *text, size_t *count) {
    char *end;
    double value = strtod(text, &end);
    if (end == text || signbit(value))
        return false;
    if (*end == '^') {
        const char *exponent = end + 1;
        value = pow(value, (double)strtol(exponent, &end, 10));
        if (end == exponent)
            return false;
    }
    if (*end || value != floor(value) || value > 0x1p53)
        return false;
    *count = (size_t)value;
    return true;
}

/* FNV-1a, cut to fit an i64. */
static int64_t seed_of(const char *name) {
    uint64_t hash = 0xcbf29ce484222325;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001b3;
    return (int64_t)(hash >> 1);
}

static const char *generator_of(plait_type type) {
#define FROM_UNIFORM(expression) "range(n) |> map(random(seed, it)) |> map(" expression ")"
    switch (type) {
    case PLAIT_BOOL:
        return FROM_UNIFORM("it < 0.5");
    case PLAIT_F64:
        return FROM_UNIFORM("it");
    case PLAIT_F32: /* Truncates, as rounding could reach 1. */
        return FROM_UNIFORM("f32(i32(it * 16777216)) / 16777216");
    default:
        return plait_type_name(type)[0] == 'i' ? FROM_UNIFORM("i32(it * 201) - 100")
                                               : FROM_UNIFORM("i32(it * 201)");
    }
#undef FROM_UNIFORM
}

/* Always on the CPU, so that the data starts in host memory as a file's does. */
static exit_status generate(const char *name, plait_data elements) {
    plait_context *context = NULL;
    exit_status status = check_call(plait_open("cpu", &context));
    if (!status)
        status = check_call(PLAIT_RUN(
            context, generator_of(elements.type), plait_in("n", PLAIT_SCALAR(elements.count)),
            plait_in("seed", PLAIT_SCALAR(seed_of(name))), plait_out("out", elements, NULL)));
    plait_close(context);
    return status;
}

exit_status load_random_input(named_text argument, input *loaded) {
    const char *type_name = argument.text + strlen(prefix);
    const char *colon = strchr(type_name, ':');
    if (!colon)
        return FAIL_USAGE(
            "input '%s': expected random:TYPE:COUNT, such as random:f32:1e6, not '%s'",
            argument.name, argument.text);
    plait_type type;
    if (!parse_type(type_name, (size_t)(colon - type_name), &type))
        return unknown_type(argument.name, type_name, (size_t)(colon - type_name));
    size_t count;
    if (!parse_count(colon + 1, &count))
        return FAIL_USAGE("input '%s': '%s' is not a count from 0 to 2^53, such as 1000, 1e6 or "
                          "2^20",
                          argument.name, colon + 1);

    if (count > 0 && !buffer_allocate(&loaded->memory, count * plait_type_size(type)))
        return FAIL("input '%s': out of memory for %zu values of %s", argument.name, count,
                    plait_type_name(type));
    loaded->shape = shape_flat(count);
    loaded->data = plait_span(type, loaded->memory.bytes, count);
    return generate(argument.name, loaded->data);
}
