#include "element_text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct float_format {
    int safe_digits; /* any decimal this short survives a trip through a normal float */
    int full_digits; /* any float survives a trip through a decimal this long */
    double smallest_normal;
    double (*parse)(const char *text, char **end);
} float_format;

static double parse_f32(const char *text, char **end) {
    return strtof(text, end);
}

static const float_format f32_format = {FLT_DIG, FLT_DECIMAL_DIG, FLT_MIN, parse_f32};
static const float_format f64_format = {DBL_DIG, DBL_DECIMAL_DIG, DBL_MIN, strtod};

/* Writes "d.ddde+xx" with so many digits, and says whether it reads back as `magnitude`. */
static bool try_digits(double magnitude, int digits, const float_format *format,
                       char text[ELEMENT_TEXT_SIZE]) {
    snprintf(text, ELEMENT_TEXT_SIZE, "%#.*e", digits - 1, magnitude);
    double nearest = format->parse(text, NULL);
    if (nearest == magnitude)
        return true;
    /* Floats lie twice as far apart above a power of two as below it, so there the decimal above
     * can read back although the nearer one below does not. */
    int exponent;
    char *last_digit = &text[digits > 1 ? digits : 0];
    if (nearest > magnitude || frexp(magnitude, &exponent) != 0.5 || *last_digit == '9')
        return false;
    ++*last_digit;
    return format->parse(text, NULL) == magnitude;
}

/* Writes the significant digits, and returns the power of ten of the first. */
static int shortest_digits(double magnitude, const float_format *format,
                           char digits[DBL_DECIMAL_DIG + 1]) {
    char text[ELEMENT_TEXT_SIZE];
    int count = magnitude < format->smallest_normal ? 1 : format->safe_digits;
    while (!try_digits(magnitude, count, format, text) && count < format->full_digits)
        count++;
    digits[0] = text[0];
    memcpy(digits + 1, text + 2, (size_t)count - 1);
    int exponent = (int)strtol(text + count + 2, NULL, 10);
    while (count > 1 && digits[count - 1] == '0')
        count--;
    digits[count] = '\0';
    return exponent;
}

/* Lays the digits out as Python's repr does, so that a float never looks like an integer. */
static int format_float(double value, const float_format *format, char text[ELEMENT_TEXT_SIZE]) {
    static const char zeros[] = "000000000000000";
    const char *sign = signbit(value) ? "-" : "";
    if (isnan(value))
        return snprintf(text, ELEMENT_TEXT_SIZE, "nan");
    if (isinf(value))
        return snprintf(text, ELEMENT_TEXT_SIZE, "%sinf", sign);

    char digits[DBL_DECIMAL_DIG + 1];
    int exponent = shortest_digits(fabs(value), format, digits);
    int count = (int)strlen(digits);
    int whole_digits = exponent + 1;
    if (exponent < -4 || exponent >= 16)
        return snprintf(text, ELEMENT_TEXT_SIZE, "%s%c%s%se%+03d", sign, digits[0],
                        count > 1 ? "." : "", digits + 1, exponent);
    if (whole_digits <= 0)
        return snprintf(text, ELEMENT_TEXT_SIZE, "%s0.%.*s%s", sign, -whole_digits, zeros, digits);
    if (whole_digits >= count)
        return snprintf(text, ELEMENT_TEXT_SIZE, "%s%s%.*s.0", sign, digits, whole_digits - count,
                        zeros);
    return snprintf(text, ELEMENT_TEXT_SIZE, "%s%.*s.%s", sign, whole_digits, digits,
                    digits + whole_digits);
}

int format_element(plait_type type, const void *element, char text[ELEMENT_TEXT_SIZE]) {
    const size_t size = ELEMENT_TEXT_SIZE;
    switch (type) {
    case PLAIT_BOOL:
        return snprintf(text, size, "%s", *(const uint8_t *)element ? "true" : "false");
    case PLAIT_I8:
        return snprintf(text, size, "%" PRId8, *(const int8_t *)element);
    case PLAIT_I16:
        return snprintf(text, size, "%" PRId16, *(const int16_t *)element);
    case PLAIT_I32:
        return snprintf(text, size, "%" PRId32, *(const int32_t *)element);
    case PLAIT_I64:
        return snprintf(text, size, "%" PRId64, *(const int64_t *)element);
    case PLAIT_U8:
        return snprintf(text, size, "%" PRIu8, *(const uint8_t *)element);
    case PLAIT_U16:
        return snprintf(text, size, "%" PRIu16, *(const uint16_t *)element);
    case PLAIT_U32:
        return snprintf(text, size, "%" PRIu32, *(const uint32_t *)element);
    case PLAIT_U64:
        return snprintf(text, size, "%" PRIu64, *(const uint64_t *)element);
    case PLAIT_F32:
        return format_float(*(const float *)element, &f32_format, text);
    case PLAIT_F64:
        return format_float(*(const double *)element, &f64_format, text);
    case PLAIT_TYPE_COUNT: /* Not `default`, so that the compiler points out a new type. */
        break;
    }
    abort();
}
