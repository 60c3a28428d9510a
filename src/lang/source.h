/* Messages that point into a program's text. */
#ifndef PLAIT_LANG_SOURCE_H
#define PLAIT_LANG_SOURCE_H

#include "lang/plan.h"

/* A piece of any string; print it with "%.*s" and PL_TEXT. */
typedef struct pl_word {
    const char *start;
    int length;
} pl_word;
#define PL_TEXT(word) (word).length, (word).start

/* Keeps the first error. Later steps carry on with harmless values and test `status` at the end. */
typedef struct pl_source {
    const char *text;
    plait_status status;
} pl_source;

/* Adds the line and a caret to this thread's message. */
void pl_point_at(const char *text, pl_place place);

__attribute__((cold, format(printf, 3, 4))) void pl_reject(pl_source *source, pl_place place,
                                                           const char *format, ...);

static inline pl_word pl_word_at(const char *text, pl_place place) {
    return (pl_word){text + place.at, place.length};
}

static inline pl_word pl_word_of(const char *string) {
    return (pl_word){string, (int)strlen(string)};
}

static inline bool pl_same_word(pl_word a, pl_word b) {
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

/* Finds, among the names offered, the nearest to one that is unknown. */
typedef struct pl_hint {
    pl_word unknown;
    int distance;
    char text[PLAIT_MAX_NAME + 24]; /* "; did you mean 'x'?", or empty if none is near */
} pl_hint;

pl_hint pl_hint_for(pl_word unknown);
void pl_hint_offer(pl_hint *hint, pl_word name);

#endif
