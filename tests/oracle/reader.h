/* Reads expressions. It knows only as much of the language as the tests' programs use, takes them
 * to be right, and fails the test at anything else. */
#ifndef TESTS_READER_H
#define TESTS_READER_H

#include "oracle/program.h"
#include "oracle/stages.h"

typedef struct reader {
    const char *at;
    scope *scope;
    pipeline pipeline;
    const combiner *combiner; /* while its expression is being read */
} reader;

/* Each of these first passes any white space. */
bool accept(reader *r, const char *symbol);
void require(reader *r, const char *symbol);
bool accept_word(reader *r, const char *word);
/* Empty if no word is next. */
const char *read_word(reader *r);
term *read_expression(reader *r);
size_t read_count(reader *r);

_Noreturn void fail_reading(const reader *r);

#endif
