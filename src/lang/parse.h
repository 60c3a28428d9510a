#ifndef PLAIT_LANG_PARSE_H
#define PLAIT_LANG_PARSE_H

#include "lang/lex.h"

enum { PL_MAX_TEXT = 65536, PL_MAX_DEPTH = 500, PL_MAX_STATEMENTS = 256, PL_MAX_ASSIGNED = 512 };

typedef enum pl_syntax {
    PL_SYNTAX_LITERAL,
    PL_SYNTAX_NAME,
    PL_SYNTAX_CALL,   /* the token is the name; the children are the arguments */
    PL_SYNTAX_GATHER, /* likewise, with the position as the only child */
    PL_SYNTAX_PREFIX,
    PL_SYNTAX_BINARY,
    PL_SYNTAX_CHOICE,
    PL_SYNTAX_TUPLE,
    PL_SYNTAX_PART, /* of its child; the token has the number */
    PL_SYNTAX_BY    /* the argument `by = child` */
} pl_syntax;

typedef struct pl_tree {
    pl_syntax syntax;
    pl_token token;
    pl_place whole; /* the token and all children */
    struct pl_tree *child, *next;
    int child_count, depth;
} pl_tree;

typedef struct pl_assigned {
    pl_word name;
    pl_place place; /* of the name; of the pipeline's head if it has none */
} pl_assigned;

typedef struct pl_statement {
    pl_tree *pattern;   /* a tuple of names and such tuples; NULL if there is one name */
    int first_assigned; /* its names follow each other, from left to right */
    pl_tree *head;      /* its `next` is the first stage, a name or a call */
} pl_statement;

typedef struct pl_program {
    pl_tree *trees; /* for the caller to free, whatever the status */
    int statement_count, assigned_count;
    pl_statement statements[PL_MAX_STATEMENTS];
    pl_assigned assigned[PL_MAX_ASSIGNED];
} pl_program;

void pl_parse(pl_source *source, pl_program *program);

#endif
