/* The emitted functions that load, compute and store rows. */
#include "gpu/emitter.h"

static void write_call(const pl_emitter *e, const pl_node *node) {
    plait_type type = e->pass->nodes[node->operands[0]].type;
    if (node->op == PL_CAST)
        pl_put(e, "%s_from_%s(", pl_type_of(node), pl_types[type].name);
    else
        /* Through the macro, as some OpenCL compilers have macros that rename `min` or `sqrt`. */
        pl_put(e, "JOIN(%s, %s)(", pl_function_of(node->op),
               pl_types[type == PLAIT_BOOL ? PLAIT_U32 : type].name);
    for (int i = 0; i < PL_OPERANDS && node->operands[i] != PL_NONE; i++)
        pl_put(e, "%s%s", i ? ", " : "", pl_value_of(e, node->operands[i]).text);
    pl_put(e, ")");
}

static void write_expression(const pl_emitter *e, const pl_node *node) {
    const int32_t *operands = node->operands;
    switch (node->op) {
    case PL_SELECT:
        pl_put(e, "%s ? %s : %s", pl_value_of(e, operands[0]).text,
               pl_value_of(e, operands[1]).text, pl_value_of(e, operands[2]).text);
        break;
    case PL_CONSTANT:
        pl_put(e, "%s", pl_constant_of(node).text);
        break;
    case PL_SLOT:
        pl_put(e, "%s", pl_from_bits(node->type, pl_format("inputs->s%d", node->ref)).text);
        break;
    case PL_INDEX:
        pl_put(e, PL_ROW_NUMBER);
        break;
    case PL_FIRST:
        pl_put(e, "i == 0 && inputs->first_row + part.first == 0");
        break;
    case PL_SEARCH:
        pl_put(e, "search_%s_%s(inputs->gathered%d, %s, %s, %d)", pl_stored_type_of(node),
               pl_type_of(&e->pass->nodes[operands[0]]), node->ref,
               pl_value_of(e, operands[0]).text, pl_value_of(e, operands[1]).text, (int)node->bits);
        break;
    case PL_NEXT:
        pl_put(e, "%s", pl_value_of(e, operands[1]).text);
        break;
    case PL_GATHER:
        pl_put(e, "gather_%s(inputs->gathered%d, inputs->gathered%d_count, %s)",
               pl_stored_type_of(node), node->ref, node->ref, pl_value_of(e, operands[0]).text);
        break;
    case PL_VARIABLE:
    case PL_FINAL:
    case PL_STORE:
        pl_put(e, "%s", pl_value_of(e, operands[0]).text);
        break;
    default:
        write_call(e, node);
    }
}

void pl_write_assignment(const pl_emitter *e, const pl_node *node, int number) {
    bool is_local = !node->uniform && !e->is_kept[number];
    pl_put(e, "        %s %s = ", is_local ? pl_type_of(node) : "", pl_value_of(e, number).text);
    write_expression(e, node);
    pl_put(e, ";\n");
}

static void write_repeat(const pl_emitter *e, const pl_node *repeat) {
    const pl_node *nodes = e->pass->nodes;
    for (int next = repeat->operands[1]; next != PL_NONE; next = nodes[next].operands[PL_LINK])
        pl_put(e, "        %s = %s;\n", pl_value_of(e, nodes[next].operands[0]).text,
               pl_value_of(e, next).text);
    pl_put(e, "        }\n");
}

static void write_tally(const pl_emitter *e, const pl_node *node, int number) {
    int position = node->operands[PL_POSITION];
    pl_put(e, "        rows->v%d[i] = %s;\n        rows->position%d[i] = (u%d)%s;\n", number,
           pl_value_of(e, node->operands[PL_VALUE]).text, number,
           8 * pl_types[e->pass->nodes[position].type].size, pl_value_of(e, position).text);
}

static void write_evaluation(const pl_emitter *e, const pl_node *node, int number) {
    const int32_t *operands = node->operands;
    if (node->op == PL_LOAD || node->op == PL_EARLIER ||
        (node->op >= PL_PART && node->op <= PL_EXSCAN))
        return;
    switch (node->op) {
    case PL_CHECK:
        pl_put(e, "        if (%s && exists(part, i))\n", pl_value_of(e, operands[PL_MASK]).text);
        pl_put(e, "            note_fault(fault, part.first + offset_of(i), %d, %s);\n", node->ref,
               operands[PL_VALUE] == PL_NONE ? "0" : pl_value_of(e, operands[PL_VALUE]).text);
        break;
    case PL_LOOP:
        pl_put(e, "        for (u64 left = inputs->s%d; left > 0; left--) {\n", node->ref);
        break;
    case PL_REPEAT:
        write_repeat(e, node);
        break;
    case PL_TALLY:
        write_tally(e, node, number);
        break;
    default:
        pl_write_assignment(e, node, number);
    }
    if (pl_packs_rows(node) || node->op == PL_TALLY)
        pl_put(e, "        rows->is_kept%d[i] = %s && exists(part, i);\n", number,
               operands[PL_MASK] == PL_NONE ? "true" : pl_value_of(e, operands[PL_MASK]).text);
}

static int tallies_before(const pl_emitter *e, const pl_node *tally) {
    int count = 0;
    for (const pl_node *node = e->pass->nodes; node < tally; node++)
        count += node->op == PL_TALLY;
    return count;
}

static int packed_before(const pl_emitter *e, const pl_node *store) {
    int bytes = 0;
    for (const pl_node *node = e->pass->nodes; node < store; node++)
        bytes += pl_packs_rows(node) ? pl_types[node->stored].size : 0;
    return bytes;
}

static void write_store(const pl_emitter *e, const pl_node *node, int number) {
    if (node->op == PL_TALLY)
        pl_put(e,
               "        tally_run(tally_at(inputs, %d), run, rows->v%d, rows->position%d, "
               "rows->is_kept%d);\n",
               tallies_before(e, node), number, number, number);
    if (node->op != PL_STORE)
        return;
    bool is_masked = pl_packs_rows(node);
    pl_put(e, "        store_%s%s(inputs->buffer%d, ", is_masked ? "kept_" : "",
           pl_stored_type_of(node), node->ref);
    /* In a later chunk only the host knows whether a row is the first to be kept. */
    if (is_masked)
        pl_put(
            e,
            "inputs->buffer%d_count, %s, run, rows->v%d, rows->is_kept%d, rows->v%d, warp, %d);\n",
            node->ref, node->bits ? "inputs->first_row == 0" : "0", number, number,
            node->operands[PL_FOLD], packed_before(e, node));
    else
        pl_put(e, "part, run, rows->v%d);\n", number);
}

static void emit_tallies(const pl_emitter *e) {
    static const char *const operators[] = {
        [PL_ADD] = "ADD", [PL_MAX] = "MAX", [PL_OR] = "OR", [PL_XOR] = "XOR"};
    const pl_node *nodes = e->pass->nodes;
    pl_put(e, "INLINE tally_t tally_at(const inputs_t *inputs, int number) {\n    tally_t tally;\n"
              "    tally.table = (LOCAL u32 *)(inputs->tables + number * TABLE_SIZE);\n");
    for (const pl_node *node = nodes; node < nodes + e->pass->node_count; node++) {
        if (node->op != PL_TALLY)
            continue;
        const pl_node *value = &nodes[node->operands[PL_VALUE]];
        int words = pl_types[node->type].size / 4;
        pl_put(e,
               "    if (number == %d) {\n        tally.slots = (GLOBAL u32 *)inputs->buffer%d;\n"
               "        tally.count = inputs->buffer%d_count;\n        tally.op = BY_%s;\n"
               "        tally.words = %d;\n        tally.table_words = %d;\n    }\n",
               tallies_before(e, node), node->ref, node->ref, operators[node->combine], words,
               value->op == PL_CONSTANT && value->bits == 1 ? 1 : words);
    }
    pl_put(e, "    return tally;\n}\n");
}

#define ROW_PARAMETERS "rows_t *rows, part_t part"

void pl_emit_rows(const pl_emitter *e) {
    const pl_node *nodes = e->pass->nodes;
    pl_put(e, "INLINE void compute_uniforms(inputs_t *inputs) {\n");
    for (int i = 0; i < e->pass->node_count && nodes[i].uniform; i++)
        pl_write_assignment(e, &nodes[i], i);
    pl_put(e,
           "}\nINLINE void load(const inputs_t *inputs, " ROW_PARAMETERS ", bool is_last_use) {\n");
    for (int i = 0; i < e->pass->node_count; i++) {
        if (nodes[i].op == PL_LOAD)
            pl_put(e, "    load_%s(inputs->buffer%d, part, is_last_use, rows->v%d);\n",
                   pl_stored_type_of(&nodes[i]), nodes[i].ref, i);
    }
    for (int i = 0; i < e->pass->node_count; i++) {
        if (nodes[i].op == PL_EARLIER)
            pl_put(e,
                   "    load_earlier_%s(inputs->buffer%d, part, inputs->first_row > 0, rows->v%d, "
                   "rows->v%d);\n",
                   pl_stored_type_of(&nodes[i]), nodes[i].ref, nodes[i].operands[0], i);
    }
    pl_put(e, "}\n#define EACH_LOADED(X)");
    for (int i = 0; i < e->pass->node_count; i++) {
        if (nodes[i].op == PL_LOAD)
            pl_put(e, " X(buffer%d)", nodes[i].ref);
    }
    pl_put(e, "\n");
    emit_tallies(e);
    pl_emit_by_phase(e, "void evaluate(phase_t phase, " ROW_PARAMETERS ", int i, fault_t *fault) {",
                     write_evaluation, "");
    pl_emit_by_phase(e, "void store(phase_t phase, " ROW_PARAMETERS ", int run, warp_t warp) {",
                     write_store, "");
}
