#include "lang/lex.h"

#include "core/error.h"
#include "core/util.h"

#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

static bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c);
}

int pl_name_length(const char *text) {
    return is_one_of(*text, DIGITS) ? 0 : (int)strspn(text, NAME_CHARACTERS);
}

static bool is_hex(const char *number) {
    return number[0] == '0' && is_one_of(number[1], "xX");
}

/* As in C, a number runs on through letters and dots, so that `1x` is one bad token. */
static int number_length(const char *start) {
    const char *exponents = is_hex(start) ? "pP" : "eE";
    int length = 1;
    while (is_one_of(start[length], NAME_CHARACTERS ".") ||
           (is_one_of(start[length], "+-") && is_one_of(start[length - 1], exponents)))
        length++;
    return length;
}

/* These two return where the number ends, and set `too_large`. */
static const char *read_real(pl_source *source, const char *start, pl_token *token,
                             bool *too_large) {
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale) {
        source->status = pl_no_memory();
        return start;
    }
    int callers_rounding = fegetround();
    fesetround(FE_TONEAREST);
    char *end;
    double real = strtod_l(start, &end, c_locale);
    token->type = PLAIT_F64;
    memcpy(&token->bits, &real, sizeof real);
    if (is_one_of(*end, "fF")) {
        float narrow = strtof_l(start, NULL, c_locale);
        token->type = PLAIT_F32;
        token->bits = pl_read_scalar(PLAIT_F32, &narrow);
        token->has_suffix = true;
        real = narrow;
        end++;
    }
    fesetround(callers_rounding);
    freelocale(c_locale);
    *too_large = isinf(real);
    return end;
}

static const char *read_integer(const char *start, pl_token *token, bool *too_large) {
    bool is_binary = start[0] == '0' && is_one_of(start[1], "bB") && is_one_of(start[2], "01");
    char *end;
    errno = 0;
    token->bits = is_binary ? strtoull(start + 2, &end, 2) : strtoull(start, &end, 0);
    *too_large = errno == ERANGE;

    bool is_unsigned = is_one_of(*end, "uU");
    end += is_unsigned;
    size_t longs = PL_MIN_OF(strspn(end, "lL"), 2);
    end += longs;
    if (!is_unsigned && is_one_of(*end, "uU")) {
        is_unsigned = true;
        end++;
    }
    token->has_suffix = is_unsigned || longs > 0;
    token->type = PLAIT_U64;
    if (longs == 0 && is_unsigned && token->bits <= UINT32_MAX)
        token->type = PLAIT_U32;
    if (longs > 0 && !is_unsigned && token->bits <= INT64_MAX)
        token->type = PLAIT_I64;
    return end;
}

static void lex_number(pl_source *source, pl_token *token) {
    const char *start = source->text + token->place.at;
    token->place.length = number_length(start);
    bool is_real = strcspn(start, is_hex(start) ? ".pP" : ".eE") < (size_t)token->place.length;
    bool too_large = false;
    const char *end = is_real ? read_real(source, start, token, &too_large)
                              : read_integer(start, token, &too_large);
    if (end != start + token->place.length)
        pl_reject(source, token->place, "this is not a valid number");
    else if (too_large)
        pl_reject(source, token->place, "this number is too large for %s",
                  is_real ? pl_types[token->type].name : "64 bits");
}

static void lex_part(pl_source *source, pl_token *token) {
    const char *digits = source->text + token->place.at + 1;
    token->kind = PL_TOKEN_PART;
    token->place.length += (int)strspn(digits, DIGITS);
    token->bits = strtoull(digits, NULL, 10);
    if (token->place.length == 1)
        pl_reject(source, token->place,
                  "unexpected character '.'; the parts of a tuple are numbered, as in it.0");
}

/* Reads what follows a backslash; returns `start` if it is no escape. */
static const char *read_escape(const char *start, uint64_t *value) {
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    char *end = (char *)start;
    if (is_one_of(*start, letters))
        *value = (uint64_t)meanings[strchr(letters, *end++) - letters];
    else if (*start == 'x' && is_one_of(start[1], HEX_DIGITS))
        *value = strtoull(start + 1, &end, 16);
    else if (is_one_of(*start, "01234567"))
        *value = strtoull(start, &end, 8);
    return end;
}

static void lex_character(pl_source *source, pl_token *token) {
    const char *inside = source->text + token->place.at + 1, *end = inside;
    if (*inside == '\\')
        end = read_escape(inside + 1, &token->bits);
    else if (*inside != '\'' && *inside != '\0')
        token->bits = (unsigned char)*end++;
    token->type = PLAIT_U64;
    if (end == inside || *end != '\'' || token->bits > UINT8_MAX)
        pl_reject(source, token->place, "a character literal is one byte in single quotes");
    token->place.length = (int)(end - inside) + 2;
}

#define SPELLING(constant, spelling, precedence) spelling,

static void lex_symbol(pl_source *source, pl_token *token) {
    static const char *const spellings[] = {PL_SYMBOLS(SPELLING)};
    for (size_t i = 0; i < PL_LENGTH(spellings); i++) {
        size_t length = strlen(spellings[i]);
        if (strncmp(source->text + token->place.at, spellings[i], length) == 0) {
            token->kind = (pl_token_kind)i;
            token->place.length = (int)length;
            return;
        }
    }
    unsigned char c = (unsigned char)source->text[token->place.at];
    if (c > ' ' && c < 0x7f)
        pl_reject(source, token->place, "unexpected character '%c'", c);
    else
        pl_reject(source, token->place, "unexpected byte 0x%02x; programs are plain ASCII", c);
}

pl_token pl_lex(pl_source *source, int at) {
    at += (int)strspn(source->text + at, " \t\r\n\f\v");
    const char *start = source->text + at;
    pl_token token = {.kind = PL_TOKEN_LITERAL, .place = {at, 1}};
    int name_length = pl_name_length(start);
    if (name_length > 0) {
        token.kind = PL_TOKEN_NAME;
        token.place.length = name_length;
        if (name_length > PLAIT_MAX_NAME)
            pl_reject(source, token.place, "a name has at most %d characters", PLAIT_MAX_NAME);
    } else if (start[0] == '.' && at > 0 && is_one_of(start[-1], NAME_CHARACTERS ")]")) {
        lex_part(source, &token);
    } else if (is_one_of(start[start[0] == '.'], DIGITS)) {
        lex_number(source, &token);
    } else if (*start == '\'') {
        lex_character(source, &token);
    } else if (*start != '\0') {
        lex_symbol(source, &token);
    }
    if (*start == '\0' || source->status != PLAIT_OK)
        return (pl_token){.kind = PL_TOKEN_END, .place = {at, 0}};
    return token;
}
