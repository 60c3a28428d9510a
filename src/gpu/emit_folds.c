/* The emitted functions that treat all of a phase's folds as one value, a fold_t. */
#include "core/util.h"
#include "gpu/emitter.h"

/* One value in a fold_t. */
typedef struct field {
    const pl_node *part;
    plait_type type;
    int word;
} field;

static int fields_of(const pl_emitter *e, const pl_node *node, field *fields) {
    const pl_node *parts[PL_MAX_PARTS];
    int count = pl_is_fold(node) ? pl_parts_of(e->pass, node, parts) : 0;
    for (int i = 0, word = e->words[node - e->pass->nodes]; i < count; i++) {
        plait_type type = node->op != PL_COUNT ? pl_working_type(parts[i]->type)
                          : e->has_wide_counts ? PLAIT_U64
                                               : PLAIT_U32;
        fields[i] = (field){parts[i], type, word};
        word += pl_words_of_part(parts[i], e->shape->variant);
    }
    return count;
}

static pl_snippet bits_in(const char *variable, field own) {
    return pl_format("get_%d(%s, %d)", 8 * pl_types[own.type].size, variable, own.word);
}

static pl_snippet value_in(const char *variable, field own) {
    return pl_from_bits(own.type, bits_in(variable, own));
}

static pl_snippet identity_of(field own) {
    return own.part->combine == PL_SLOT
               ? pl_from_bits(own.type, pl_format("inputs->s%d", (int)own.part->bits))
               : pl_constant_of(own.part);
}

/* Starts to set the field of `result`; the caller writes the value and "));". */
static void start_put(const pl_emitter *e, field own) {
    bool is_float = pl_is_float(own.type);
    pl_put(e, "        put_%d(&result, %d, %s%s(", 8 * pl_types[own.type].size, own.word,
           is_float ? "bits_of_" : "", is_float ? pl_types[own.type].name : "");
}

static void put(const pl_emitter *e, field own, pl_snippet value) {
    start_put(e, own);
    pl_put(e, "%s));\n", value.text);
}

static void write_words(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    if (pl_is_fold(node))
        pl_put(e, "        words += %d;\n", pl_words_of_fold(e->pass, node, e->shape->variant));
}

static void write_ordered(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    if (pl_is_ordered(node))
        pl_put(e, "        return true;\n");
}

/* Which of two equal floats wins shows, as -0.0 equals 0.0. */
static void write_commutes(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    if (node->op == PL_JOINT ? !(node->bits & PL_COMMUTES)
                             : pl_is_ordered(node) && node->combine >= PL_MIN)
        pl_put(e, "        return false;\n");
}

/* For a phase whose only joint fold restarts. */
static void write_flagged(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    field fields[PL_MAX_PARTS];
    if (node->op != PL_JOINT)
        return;
    int count = fields_of(e, node, fields);
    pl_put(e, "        joints++;\n");
    if (node->bits & PL_RESTARTS)
        pl_put(e, "        own.first = %d;\n        own.flag = %d;\n        own.forwards = %d;\n",
               fields[0].word, fields[count - 1].word, (node->bits & PL_FORWARDS) != 0);
}

static void write_identity(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    field fields[PL_MAX_PARTS];
    for (int i = fields_of(e, node, fields); i-- > 0;)
        put(e, fields[i], identity_of(fields[i]));
}

/* In a block of its own, as operators may share nodes. */
static void write_operator(const pl_emitter *e, const pl_node *joint, const field *fields) {
    pl_mark_operator(e->pass, joint, e->in_operator);
    pl_put(e, "        {\n");
    for (int i = 0; i < e->pass->node_count; i++) {
        const pl_node *node = &e->pass->nodes[i];
        if (e->in_operator[i] && node->op == PL_OPERAND)
            pl_put(e, "        %s v%d = %s;\n", pl_type_of(node), i,
                   value_in(node->ref ? "right" : "left", fields[node->part]).text);
        else if (e->in_operator[i])
            pl_write_assignment(e, node, i);
    }
    for (int i = 0; i < joint->part; i++)
        put(e, fields[i], pl_value_of(e, fields[i].part->operands[PL_COMBINED]));
    pl_put(e, "        }\n");
}

static void write_combine(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    field fields[PL_MAX_PARTS];
    if (fields_of(e, node, fields) == 0)
        return;
    if (node->op == PL_JOINT) {
        write_operator(e, node, fields);
        return;
    }
    start_put(e, fields[0]);
    pl_put(e, "JOIN(%s, %s)(%s, %s)));\n", pl_function_of(node->combine),
           pl_types[fields[0].type].name, value_in("left", fields[0]).text,
           value_in("right", fields[0]).text);
}

/* Rows past the end cannot spoil an earlier row's prefix, so a plain scan need not mask them. Nor
 * need a joint fold in the fixed order, whose total is the last row's prefix. */
static void write_term(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    field fields[PL_MAX_PARTS];
    int count = fields_of(e, node, fields);
    bool needs_end = node->op == PL_JOINT
                         ? !pl_is_ordered(node) && pl_total_count(node) > 0
                         : node->op != PL_PREFIX || node->operands[PL_MASK] != PL_NONE;
    for (int i = 0; i < count; i++) {
        int value = fields[i].part->operands[PL_VALUE], mask = node->operands[PL_MASK];
        start_put(e, fields[i]);
        pl_put(e, "%s && %s ? %s : %s));\n", mask == PL_NONE ? "true" : pl_value_of(e, mask).text,
               needs_end ? "exists(part, i)" : "true",
               value != PL_NONE       ? pl_value_of(e, value).text
               : node->op == PL_COUNT ? "1"
                                      : PL_ROW_NUMBER,
               identity_of(fields[i]).text);
    }
}

/* A fold's scans belong to the next phase, but take their values while its own is descended. */
static void write_prefixes(const pl_emitter *e, const pl_node *node, int number) {
    field fields[PL_MAX_PARTS];
    if (fields_of(e, node, fields) == 0)
        return;
    if (node->op == PL_COUNT)
        pl_put(e, "        %s = %s;\n", pl_value_of(e, number).text,
               value_in("before", fields[0]).text);
    for (int i = number; i < e->pass->node_count; i++) {
        const pl_node *scan = &e->pass->nodes[i];
        if ((scan->op == PL_SCAN || scan->op == PL_EXSCAN) && scan->operands[PL_FOLD] == number)
            pl_put(e, "        %s = %s;\n", pl_value_of(e, i).text,
                   value_in(scan->op == PL_SCAN ? "after" : "before", fields[scan->part]).text);
    }
}

/* The stores of this joint fold's scans that end with its total. */
static void write_last_elements(const pl_emitter *e, int joint, const field *fields) {
    const pl_node *nodes = e->pass->nodes;
    for (const pl_node *store = nodes; store < nodes + e->pass->node_count; store++) {
        if (!pl_skips_row(store) || nodes[store->operands[PL_VALUE]].operands[PL_FOLD] != joint)
            continue;
        field count[PL_MAX_PARTS];
        fields_of(e, &nodes[store->operands[PL_FOLD]], count);
        pl_snippet last = pl_format("%s - 1", bits_in("totals", count[0]).text);
        pl_put(e,
               "        if (%s < inputs->buffer%d_count)\n            inputs->buffer%d[%s] = %s;\n",
               last.text, store->ref, store->ref, last.text,
               value_in("totals", fields[nodes[store->operands[PL_VALUE]].part]).text);
    }
}

static void write_report(const pl_emitter *e, const pl_node *node, int number) {
    field fields[PL_MAX_PARTS];
    int count = fields_of(e, node, fields);
    if (node->op == PL_JOINT && e->shape->writes_last_elements)
        write_last_elements(e, number, fields);
    for (int i = 0; i < count && pl_total_count(node) > 0; i++)
        pl_put(e, "        results[%d] = %s;\n        has_totals = true;\n", node->ref + i,
               bits_in("totals", fields[i]).text);
}

static void write_counts(const pl_emitter *e, const pl_node *node, int number) {
    (void)number;
    field fields[PL_MAX_PARTS];
    if (node->op == PL_COUNT && fields_of(e, node, fields) > 0)
        put(e, fields[0], bits_in("counts", fields[0]));
}

#define NEW_RESULT "\n    fold_t result = {{0}};"

void pl_emit_folds(const pl_emitter *e) {
    static const struct {
        const char *head;
        pl_node_writer *write;
        const char *tail;
    } functions[] = {
        {"int words_in(phase_t phase) {\n    int words = 0;", write_words, "return words;"},
        {"bool is_ordered(phase_t phase) {", write_ordered, "return false;"},
        {"bool commutes(phase_t phase) {", write_commutes, "return true;"},
        {"flagged_t flagged_in(phase_t phase) {\n    flagged_t own = {0, 0, false};\n    int "
         "joints = 0;",
         write_flagged, "own.flag = joints == 1 ? own.flag : 0;\n    return own;"},
        {"fold_t identity(phase_t phase) {" NEW_RESULT, write_identity, "return result;"},
        {"fold_t combine(phase_t phase, fold_t left, fold_t right) {" NEW_RESULT, write_combine,
         "return result;"},
        {"fold_t term(phase_t phase, const rows_t *rows, part_t part, int i) "
         "{" NEW_RESULT,
         write_term, "return result;"},
        {"fold_t with_counts_of(phase_t phase, fold_t result, fold_t counts) {", write_counts,
         "return result;"},
        {"void take_prefixes(phase_t phase, rows_t *rows, int i, fold_t before, fold_t after) {",
         write_prefixes, ""},
        {"void report_totals(phase_t phase, GLOBAL u64 *results, fold_t totals) {\n    bool "
         "has_totals "
         "= false;",
         write_report, "if (has_totals) result_fence();"},
    };
    for (size_t i = 0; i < PL_LENGTH(functions); i++)
        pl_emit_by_phase(e, functions[i].head, functions[i].write, functions[i].tail);
}
