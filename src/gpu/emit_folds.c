/* The emitted functions that treat all of a phase's folds as one value, a fold_t. */
#include "core/util.h"
#include "gpu/emitter.h"

static int bits_of(const pl_emitter *e, const pl_node *fold) {
    return 32 * pl_words_of_fold(fold, e->shape->variant);
}

static plait_type type_of(const pl_emitter *e, const pl_node *fold) {
    return fold->op != PL_COUNT ? fold->type : e->has_wide_counts ? PLAIT_U64 : PLAIT_U32;
}

static pl_snippet bits_in(const pl_emitter *e, const char *variable, int fold) {
    return pl_format("get_%d(%s, %d)", bits_of(e, &e->pass->nodes[fold]), variable, e->words[fold]);
}

static pl_snippet value_in(const pl_emitter *e, const char *variable, int fold) {
    return pl_from_bits(type_of(e, &e->pass->nodes[fold]), bits_in(e, variable, fold));
}

/* Starts to set the fold's part of `result`; the caller writes the value and "));". */
static void start_put(const pl_emitter *e, const pl_node *fold, int number) {
    pl_put(e, "        put_%d(&result, %d, %s%s(", bits_of(e, fold), e->words[number],
           pl_is_float(fold->type) ? "bits_of_" : "",
           pl_is_float(fold->type) ? pl_type_of(fold) : "");
}

static void write_words(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    if (pl_is_fold(node))
        pl_put(e, "        words += %d;\n", bits_of(e, node) / 32);
}

static void write_ordered(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    if (pl_is_fold(node) && pl_is_float(node->type))
        pl_put(e, "        return true;\n");
}

/* Which of two equal floats wins shows, as -0.0 equals 0.0. */
static void write_commutes(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    if (pl_is_fold(node) && pl_is_float(node->type) && node->combine >= PL_MIN)
        pl_put(e, "        return false;\n");
}

static void write_identity(const pl_emitter *e, const pl_node *node, int number) {
    if (!pl_is_fold(node))
        return;
    start_put(e, node, number);
    pl_put(e, "%s));\n", pl_constant_of(node).text);
}

static void write_combine(const pl_emitter *e, const pl_node *node, int number) {
    if (!pl_is_fold(node))
        return;
    start_put(e, node, number);
    pl_put(e, "JOIN(%s, %s)(%s, %s)));\n", pl_function_of(node->combine),
           pl_types[type_of(e, node)].name, value_in(e, "left", number).text,
           value_in(e, "right", number).text);
}

/* Rows past the end cannot spoil an earlier row's prefix, so a plain scan need not mask them. */
static void write_term(const pl_emitter *e, const pl_node *node, int number) {
    if (!pl_is_fold(node))
        return;
    int value = node->operands[PL_VALUE], mask = node->operands[PL_MASK];
    start_put(e, node, number);
    pl_put(e, "%s && %s ? %s : %s));\n", mask == PL_NONE ? "true" : pl_value_of(e, mask).text,
           mask == PL_NONE && node->op == PL_PREFIX ? "true" : "exists(part, i)",
           value == PL_NONE ? "1" : pl_value_of(e, value).text, pl_constant_of(node).text);
}

/* A fold's scans belong to the next phase, but take their values while its own is descended. */
static void write_prefixes(const pl_emitter *e, const pl_node *node, int number) {
    if (node->op == PL_COUNT)
        pl_put(e, "        %s = %s;\n", pl_value_of(e, number).text,
               value_in(e, "before", number).text);
    for (int i = number; node->op == PL_PREFIX && i < e->pass->node_count; i++) {
        const pl_node *scan = &e->pass->nodes[i];
        if ((scan->op == PL_SCAN || scan->op == PL_EXSCAN) && scan->operands[PL_FOLD] == number)
            pl_put(e, "        %s = %s;\n", pl_value_of(e, i).text,
                   value_in(e, scan->op == PL_SCAN ? "after" : "before", number).text);
    }
}

static void write_report(const pl_emitter *e, const pl_node *node, int number) {
    if (pl_has_total(node))
        pl_put(e, "        results[%d] = %s;\n        has_totals = true;\n", node->ref,
               bits_in(e, "totals", number).text);
}

static void write_counts(const pl_emitter *e, const pl_node *node, int number) {
    if (node->op != PL_COUNT)
        return;
    start_put(e, node, number);
    pl_put(e, "%s));\n", bits_in(e, "counts", number).text);
}

#define NEW_RESULT "\n    fold_t result = {{0}};"

void pl_emit_folds(const pl_emitter *e) {
    static const struct {
        const char *head;
        pl_node_writer *write;
        const char *tail;
    } functions[] = {
        {"int words_in(int phase) {\n    int words = 0;", write_words, "return words;"},
        {"bool is_ordered(int phase) {", write_ordered, "return false;"},
        {"bool commutes(int phase) {", write_commutes, "return true;"},
        {"fold_t identity(int phase) {" NEW_RESULT, write_identity, "return result;"},
        {"fold_t combine(int phase, fold_t left, fold_t right) {" NEW_RESULT, write_combine,
         "return result;"},
        {"fold_t term(int phase, const inputs_t *inputs, const rows_t *rows, part_t part, int i) "
         "{" NEW_RESULT,
         write_term, "return result;"},
        {"fold_t with_counts_of(int phase, fold_t result, fold_t counts) {", write_counts,
         "return result;"},
        {"void take_prefixes(int phase, rows_t *rows, int i, fold_t before, fold_t after) {",
         write_prefixes, ""},
        {"void report_totals(int phase, GLOBAL u64 *results, fold_t totals) {\n    bool has_totals "
         "= false;",
         write_report, "if (has_totals) result_fence();"},
    };
    for (size_t i = 0; i < PL_LENGTH(functions); i++)
        pl_emit_by_phase(e, functions[i].head, functions[i].write, functions[i].tail);
}
