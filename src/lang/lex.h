#ifndef PLAIT_LANG_LEX_H
#define PLAIT_LANG_LEX_H

#include "lang/source.h"

/* Constant, spelling, and precedence as a binary operator. Longer spellings come first. */
#define PL_SYMBOLS(X)        \
    X(PIPE, "|>", 0)         \
    X(OR_ELSE, "||", 1)      \
    X(AND_THEN, "&&", 2)     \
    X(EQUAL, "==", 6)        \
    X(UNEQUAL, "!=", 6)      \
    X(AT_MOST, "<=", 7)      \
    X(AT_LEAST, ">=", 7)     \
    X(SHIFT_LEFT, "<<", 8)   \
    X(SHIFT_RIGHT, ">>", 8)  \
    X(BAR, "|", 3)           \
    X(CARET, "^", 4)         \
    X(AMPERSAND, "&", 5)     \
    X(LESS, "<", 7)          \
    X(GREATER, ">", 7)       \
    X(PLUS, "+", 9)          \
    X(MINUS, "-", 9)         \
    X(STAR, "*", 10)         \
    X(SLASH, "/", 10)        \
    X(PERCENT, "%", 10)      \
    X(NOT, "!", 0)           \
    X(TILDE, "~", 0)         \
    X(QUESTION, "?", 0)      \
    X(COLON, ":", 0)         \
    X(OPEN, "(", 0)          \
    X(CLOSE, ")", 0)         \
    X(OPEN_BRACKET, "[", 0)  \
    X(CLOSE_BRACKET, "]", 0) \
    X(COMMA, ",", 0)         \
    X(SEMICOLON, ";", 0)     \
    X(ASSIGN, "=", 0)

#define PL_TOKEN_CONSTANT(constant, spelling, precedence) PL_TOKEN_##constant,

typedef enum pl_token_kind {
    PL_SYMBOLS(PL_TOKEN_CONSTANT) /* first, so that they can index tables */
    PL_TOKEN_NAME,
    PL_TOKEN_LITERAL,
    PL_TOKEN_PART, /* as in `it.0`; `bits` is the number */
    PL_TOKEN_END
} pl_token_kind;

typedef struct pl_token {
    pl_token_kind kind;
    pl_place place;
    /* A literal: */
    uint64_t bits;
    plait_type type; /* without a suffix, u64 or f64 */
    bool has_suffix;
} pl_token;

/* The token that starts at or after `at`. After an error, the end. */
pl_token pl_lex(pl_source *source, int at);

/* How many bytes at the start of `text` make a name. */
int pl_name_length(const char *text);

#endif
