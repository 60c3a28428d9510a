#include "lang/parse.h"

#include "core/error.h"
#include "core/util.h"

#include <stdlib.h>

enum { MAX_ARGUMENTS = 64 };

typedef struct parser {
    pl_source *source;
    pl_token token;
    int consumed; /* where the last token ended */
    int nesting, open_operators;
    pl_tree *free_tree;
} parser;

static void advance(parser *p) {
    p->consumed = p->token.place.at + p->token.place.length;
    p->token = pl_lex(p->source, p->consumed);
}

static bool accept(parser *p, pl_token_kind kind) {
    bool found = p->token.kind == kind && p->source->status == PLAIT_OK;
    if (found)
        advance(p);
    return found;
}

/* As in `filter(it = 0)`, but not `+=` or `=>`. */
static bool is_stray_assignment(const parser *p) {
    const char *at = p->source->text + p->token.place.at;
    return p->token.kind == PL_TOKEN_ASSIGN && p->nesting > 0 && at[1] != '>' &&
           !strchr("+-*/%&|^", at[-1]);
}

static void reject_token(parser *p, const char *expected) {
    pl_place place = p->token.place;
    if (p->token.kind == PL_TOKEN_END)
        pl_reject(p->source, (pl_place){p->consumed, 0}, "expected %s, but the program ends",
                  expected);
    else if (p->token.kind == PL_TOKEN_PIPE && p->nesting > 0)
        pl_reject(p->source, place,
                  "expected %s; a pipeline cannot be inside an expression, so give it a name in a "
                  "statement of its own",
                  expected);
    else
        pl_reject(p->source, place, "expected %s, not '%.*s'%s", expected,
                  PL_TEXT(pl_word_at(p->source->text, place)),
                  is_stray_assignment(p) ? "; did you mean '=='? The only named argument is 'by'"
                                         : "");
}

static void expect(parser *p, pl_token_kind kind, const char *expected) {
    if (!accept(p, kind))
        reject_token(p, expected);
}

/* Every tree but a last, failed one consumes a token, which bounds how many there are. */
static pl_tree *start_tree(parser *p, pl_syntax syntax) {
    pl_tree *tree = p->free_tree;
    *tree = (pl_tree){.syntax = syntax, .token = p->token, .whole = p->token.place};
    if (p->source->status == PLAIT_OK) {
        p->free_tree++;
        advance(p);
    }
    return tree;
}

static void reject_depth(parser *p, pl_place place) {
    pl_reject(p->source, place, "expressions may be at most %d deep", PL_MAX_DEPTH);
}

static void extend(parser *p, pl_tree *tree, int start) {
    start = PL_MIN_OF(start, tree->whole.at);
    tree->whole = (pl_place){start, p->consumed - start};
}

static void adopt(parser *p, pl_tree *tree, pl_tree *child) {
    if (tree->child_count == MAX_ARGUMENTS)
        pl_reject(p->source, child->whole, "nothing takes this many arguments");
    if (p->source->status != PLAIT_OK)
        return;
    pl_tree **link = &tree->child;
    while (*link)
        link = &(*link)->next;
    *link = child;
    tree->child_count++;
    tree->depth = PL_MAX_OF(tree->depth, child->depth + 1);
    extend(p, tree, child->whole.at);
    if (tree->depth > PL_MAX_DEPTH)
        reject_depth(p, tree->token.place);
}

static pl_tree *parse_expression(parser *p);

/* Bounds the recursion, so that no text can overflow the stack. */
static pl_tree *parse_nested(parser *p, pl_tree *(*parse)(parser *)) {
    if (PL_MAX_OF(p->nesting, p->open_operators) >= PL_MAX_DEPTH)
        reject_depth(p, p->token.place);
    if (p->source->status != PLAIT_OK)
        return start_tree(p, PL_SYNTAX_NAME);
    p->nesting++;
    pl_tree *tree = parse(p);
    p->nesting--;
    return tree;
}

static void close_nested(parser *p, pl_token_kind kind, const char *expected) {
    p->nesting++;
    expect(p, kind, expected);
    p->nesting--;
}

static bool is_at_assignment(parser *p) {
    pl_place name = p->token.place;
    return p->token.kind == PL_TOKEN_NAME &&
           pl_lex(p->source, name.at + name.length).kind == PL_TOKEN_ASSIGN;
}

static pl_tree *parse_argument(parser *p) {
    if (!pl_same_word(pl_word_at(p->source->text, p->token.place), pl_word_of("by")) ||
        !is_at_assignment(p))
        return parse_expression(p);
    pl_tree *tree = start_tree(p, PL_SYNTAX_BY);
    advance(p);
    adopt(p, tree, parse_expression(p));
    return tree;
}

static pl_tree *parse_name(parser *p) {
    pl_tree *tree = start_tree(p, PL_SYNTAX_NAME);
    if (accept(p, PL_TOKEN_OPEN)) {
        tree->syntax = PL_SYNTAX_CALL;
        if (p->token.kind != PL_TOKEN_CLOSE) {
            do
                adopt(p, tree, parse_nested(p, parse_argument));
            while (accept(p, PL_TOKEN_COMMA));
        }
        close_nested(p, PL_TOKEN_CLOSE, "')'");
    } else if (accept(p, PL_TOKEN_OPEN_BRACKET)) {
        tree->syntax = PL_SYNTAX_GATHER;
        adopt(p, tree, parse_nested(p, parse_expression));
        close_nested(p, PL_TOKEN_CLOSE_BRACKET, "']'");
    }
    extend(p, tree, tree->whole.at);
    return tree;
}

static pl_tree *parse_parentheses(parser *p) {
    int start = p->token.place.at;
    advance(p);
    pl_tree *tree = parse_nested(p, parse_expression);
    if (p->token.kind == PL_TOKEN_COMMA) {
        pl_tree *first = tree;
        tree = start_tree(p, PL_SYNTAX_TUPLE);
        adopt(p, tree, first);
        do
            adopt(p, tree, parse_nested(p, parse_expression));
        while (accept(p, PL_TOKEN_COMMA));
    }
    close_nested(p, PL_TOKEN_CLOSE, "')'");
    extend(p, tree, start);
    return tree;
}

static pl_tree *parse_parts(parser *p, pl_tree *tree) {
    while (p->token.kind == PL_TOKEN_PART && p->source->status == PLAIT_OK) {
        pl_tree *tuple = tree;
        tree = start_tree(p, PL_SYNTAX_PART);
        adopt(p, tree, tuple);
    }
    return tree;
}

static pl_tree *parse_operand(parser *p) {
    pl_tree *tree;
    switch (p->token.kind) {
    case PL_TOKEN_NAME:
        return parse_parts(p, parse_name(p));
    case PL_TOKEN_OPEN:
        return parse_parts(p, parse_parentheses(p));
    case PL_TOKEN_PLUS:
    case PL_TOKEN_MINUS:
    case PL_TOKEN_NOT:
    case PL_TOKEN_TILDE:
        tree = start_tree(p, PL_SYNTAX_PREFIX);
        adopt(p, tree, parse_nested(p, parse_operand));
        return tree;
    default:
        if (p->token.kind != PL_TOKEN_LITERAL)
            reject_token(p, "a value");
        return start_tree(p, PL_SYNTAX_LITERAL);
    }
}

#define PRECEDENCE(constant, spelling, precedence) precedence,

static pl_tree *parse_binary(parser *p, int above) {
    static const int precedences[PL_TOKEN_END + 1] = {PL_SYMBOLS(PRECEDENCE)};
    pl_tree *left = parse_operand(p);
    while (precedences[p->token.kind] > above && p->source->status == PLAIT_OK) {
        pl_tree *tree = start_tree(p, PL_SYNTAX_BINARY);
        adopt(p, tree, left);
        p->open_operators++;
        adopt(p, tree, parse_binary(p, precedences[tree->token.kind]));
        p->open_operators--;
        left = tree;
    }
    return left;
}

static pl_tree *parse_expression(parser *p) {
    pl_tree *condition = parse_binary(p, 0);
    if (p->token.kind != PL_TOKEN_QUESTION)
        return condition;
    pl_tree *tree = start_tree(p, PL_SYNTAX_CHOICE);
    adopt(p, tree, condition);
    adopt(p, tree, parse_nested(p, parse_expression));
    close_nested(p, PL_TOKEN_COLON, "':'");
    adopt(p, tree, parse_nested(p, parse_expression));
    return tree;
}

static void assign(parser *p, pl_program *program, pl_word name, pl_place place) {
    if (program->assigned_count == PL_MAX_ASSIGNED)
        pl_reject(p->source, place, "a program may assign at most %d names", PL_MAX_ASSIGNED);
    else
        program->assigned[program->assigned_count++] = (pl_assigned){name, place};
}

static void assign_target(parser *p, pl_program *program, int first, const pl_tree *target) {
    if (target->syntax == PL_SYNTAX_TUPLE) {
        for (const pl_tree *part = target->child; part; part = part->next)
            assign_target(p, program, first, part);
        return;
    }
    pl_word name = pl_word_at(p->source->text, target->token.place);
    if (target->syntax != PL_SYNTAX_NAME)
        pl_reject(p->source, target->whole, "only names can be assigned to");
    for (int i = first; i < program->assigned_count; i++) {
        if (pl_same_word(name, program->assigned[i].name))
            pl_reject(p->source, target->whole, "'%.*s' is assigned twice in one statement",
                      PL_TEXT(name));
    }
    assign(p, program, name, target->token.place);
}

static void parse_statement(parser *p, pl_program *program) {
    pl_statement *statement = &program->statements[program->statement_count++];
    *statement = (pl_statement){.first_assigned = program->assigned_count};
    bool is_named = is_at_assignment(p);
    pl_tree *last = parse_expression(p);
    is_named |= last->syntax == PL_SYNTAX_TUPLE && p->token.kind == PL_TOKEN_ASSIGN;
    if (is_named) {
        statement->pattern = last->syntax == PL_SYNTAX_TUPLE ? last : NULL;
        assign_target(p, program, statement->first_assigned, last);
        advance(p);
        last = parse_expression(p);
    } else {
        assign(p, program, pl_word_of("out"), last->whole);
    }
    statement->head = last;
    while (accept(p, PL_TOKEN_PIPE)) {
        if (p->token.kind != PL_TOKEN_NAME)
            reject_token(p, "a stage such as map(...)");
        last = last->next = parse_name(p);
    }
    if (p->token.kind == PL_TOKEN_COMMA)
        pl_reject(p->source, p->token.place,
                  "expected ';', not ','; a tuple is in parentheses, as in (a, b) = (x, y)");
    if (p->token.kind != PL_TOKEN_END)
        expect(p, PL_TOKEN_SEMICOLON,
               last == statement->head ? "an operator, '|>' or ';'" : "'|>' or ';'");
    if (!is_named && p->token.kind != PL_TOKEN_END)
        pl_reject(p->source, statement->head->whole,
                  "only the last statement may have no name; write 'name = ...'");
}

void pl_parse(pl_source *source, pl_program *program) {
    program->statement_count = program->assigned_count = 0;
    program->trees = NULL;
    size_t length = strnlen(source->text, PL_MAX_TEXT + 1);
    if (length > PL_MAX_TEXT) {
        source->status =
            pl_fail(PLAIT_ERROR_PROGRAM, "a program may be at most %d bytes long", PL_MAX_TEXT);
        return;
    }
    program->trees = reallocarray(NULL, length + 1, sizeof *program->trees);
    if (!program->trees) {
        source->status = pl_no_memory();
        return;
    }
    parser p = {.source = source, .free_tree = program->trees};
    advance(&p);
    do {
        if (program->statement_count == PL_MAX_STATEMENTS)
            pl_reject(source, p.token.place, "a program may have at most %d statements",
                      PL_MAX_STATEMENTS);
        else
            parse_statement(&p, program);
    } while (p.token.kind != PL_TOKEN_END && source->status == PLAIT_OK);
}
