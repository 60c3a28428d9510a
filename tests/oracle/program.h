/* Works out what a program's text assigns, for programs that are too long to spell out column by
 * column. A pipeline must name an array in its first expression if it names any. */
#ifndef TESTS_PROGRAM_H
#define TESTS_PROGRAM_H

#include "oracle/term.h"

typedef struct definition {
    const char *name;
    term *meaning; /* a literal, or a tree of columns */
} definition;

typedef struct definitions {
    size_t count;
    definition at[2 * PLAIT_MAX_BINDINGS];
} definitions;

typedef struct scope {
    definitions inputs;
    definitions outputs; /* those with a type of the caller's choosing: any term of that type */
    definitions assigned;
    size_t longest_whole; /* of the arrays that are gathered from, searched or reordered */
    bool has_no_extreme;  /* argmin or argmax met no rows; any other fault fails the test */
} scope;

/* Replaces any earlier meaning. */
void define(definitions *list, const char *name, term *meaning);
/* These give NULL for an unknown name. */
term *meaning_in(const definitions *list, const char *name);
term *value_of(const scope *s, const char *name);
void note_whole_array(scope *s, size_t length);
/* Of the name or number that `text` starts with. */
size_t word_length(const char *text);

void interpret(const char *text, scope *s);

#endif
