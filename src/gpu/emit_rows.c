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
        pl_put(e, "inputs->first_row + part.first + offset_of(i)");
        break;
    case PL_GATHER:
        pl_put(e, "gather_%s(inputs->gathered%d, inputs->gathered%d_count, %s)",
               pl_stored_type_of(node), node->ref, node->ref, pl_value_of(e, operands[0]).text);
        break;
    case PL_LOOP:
    case PL_REPEAT:
    case PL_STORE:
        pl_put(e, "%s", pl_value_of(e, operands[0]).text);
        break;
    default:
        write_call(e, node);
    }
}

static void write_assignment(const pl_emitter *e, const pl_node *node, int number) {
    bool is_local = !node->uniform && !e->is_kept[number];
    pl_put(e, "        %s %s = ", is_local ? pl_type_of(node) : "", pl_value_of(e, number).text);
    write_expression(e, node);
    pl_put(e, ";\n");
}

static void write_evaluation(const pl_emitter *e, const pl_node *node, int number) {
    const int32_t *operands = node->operands;
    if (node->op == PL_LOAD || (node->op >= PL_REDUCE && node->op <= PL_EXSCAN))
        return;
    if (node->op == PL_CHECK) {
        pl_put(e, "        if (%s && exists(part, i))\n", pl_value_of(e, operands[PL_MASK]).text);
        pl_put(e, "            note_fault(fault, part.first + offset_of(i), %d, %s);\n", node->ref,
               operands[PL_VALUE] == PL_NONE ? "0" : pl_value_of(e, operands[PL_VALUE]).text);
        return;
    }
    if (node->op == PL_REPEAT)
        pl_put(e, "        %s = %s;\n        }\n", pl_value_of(e, operands[0]).text,
               pl_value_of(e, operands[1]).text);
    write_assignment(e, node, number);
    if (node->op == PL_LOOP)
        pl_put(e, "        for (u64 left = inputs->s%d; left > 0; left--) {\n", node->ref);
    if (pl_packs_rows(node))
        pl_put(e, "        rows->is_kept%d[i] = %s && exists(part, i);\n", number,
               pl_value_of(e, operands[PL_MASK]).text);
}

static void write_store(const pl_emitter *e, const pl_node *node, int number) {
    if (node->op != PL_STORE)
        return;
    bool is_masked = pl_packs_rows(node);
    pl_put(e, "        store_%s%s(inputs->buffer%d, ", is_masked ? "kept_" : "",
           pl_stored_type_of(node), node->ref);
    if (is_masked)
        pl_put(e, "inputs->buffer%d_count, run, rows->v%d, rows->is_kept%d, rows->v%d, warp);\n",
               node->ref, number, number, node->operands[PL_FOLD]);
    else
        pl_put(e, "part, run, rows->v%d);\n", number);
}

#define ROW_PARAMETERS "const inputs_t *inputs, rows_t *rows, part_t part"

void pl_emit_rows(const pl_emitter *e) {
    const pl_node *nodes = e->pass->nodes;
    pl_put(e, "INLINE void compute_uniforms(inputs_t *inputs) {\n");
    for (int i = 0; i < e->pass->node_count && nodes[i].uniform; i++)
        write_assignment(e, &nodes[i], i);
    pl_put(e, "}\nINLINE void load(" ROW_PARAMETERS ", bool is_last_use) {\n");
    for (int i = 0; i < e->pass->node_count; i++) {
        if (nodes[i].op == PL_LOAD)
            pl_put(e, "    load_%s(inputs->buffer%d, part, is_last_use, rows->v%d);\n",
                   pl_stored_type_of(&nodes[i]), nodes[i].ref, i);
    }
    pl_put(e, "}\n");
    pl_emit_by_phase(e, "void evaluate(int phase, " ROW_PARAMETERS ", int i, fault_t *fault) {",
                     write_evaluation, "");
    pl_emit_by_phase(e, "void store(int phase, " ROW_PARAMETERS ", int run, warp_t warp) {",
                     write_store, "");
}
