/* The kernel's outline: its constants, its types, and the files around the emitted functions. */
#include "core/error.h"
#include "core/util.h"
#include "gpu/embedded.h"
#include "gpu/emitter.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

pl_snippet pl_format(const char *format, ...) {
    pl_snippet snippet;
    va_list args;
    va_start(args, format);
    vsnprintf(snippet.text, sizeof snippet.text, format, args);
    va_end(args);
    return snippet;
}

#define FUNCTION_NAME(constant, name) #name,

const char *pl_function_of(pl_op op) {
    static const char *const names[] = {PL_SCALAR_OPS(FUNCTION_NAME)};
    return names[op];
}

const char *pl_type_of(const pl_node *node) {
    /* A fold's flag stays a word, as turning it into a bool and back takes registers. */
    if (node->type == PLAIT_BOOL && (node->in_operator || node->op == PL_EXSCAN))
        return "u32";
    return node->op == PL_COUNT ? "count_t" : pl_types[node->type].name;
}

const char *pl_stored_type_of(const pl_node *node) {
    return pl_types[node->stored == PLAIT_BOOL ? PLAIT_U8 : node->stored].name;
}

pl_snippet pl_value_of(const pl_emitter *e, int node) {
    if (e->pass->nodes[node].uniform)
        return pl_format("inputs->v%d", node);
    return e->is_kept[node] ? pl_format("rows->v%d[i]", node) : pl_format("v%d", node);
}

pl_snippet pl_from_bits(plait_type type, pl_snippet bits) {
    if (type == PLAIT_F32)
        return pl_format("f32_of_bits((u32)%s)", bits.text);
    return pl_format(type == PLAIT_F64 ? "%s_of_bits(%s)" : "(%s)%s", pl_types[type].name,
                     bits.text);
}

pl_snippet pl_constant_of(const pl_node *node) {
    return pl_from_bits(node->type, pl_format("0x%" PRIx64 "UL", node->bits));
}

void pl_emit_by_phase(const pl_emitter *e, const char *head, pl_node_writer *write,
                      const char *tail) {
    pl_put(e,
           "INLINE %s\n    const inputs_t *inputs = phase.inputs;\n    if (phase.number == 0) {\n",
           head);
    for (int i = 0, phase = 0; i < e->pass->node_count; i++) {
        const pl_node *node = &e->pass->nodes[i];
        if (node->phase != phase)
            pl_put(e, "    }\n    if (phase.number == %d) {\n", phase = node->phase);
        if (!node->uniform && !node->in_operator)
            write(e, node, i);
    }
    pl_put(e, "    }\n    %s\n}\n", tail);
}

static int slot_read_by(const pl_node *node) {
    if (node->op == PL_SLOT || node->op == PL_LOOP)
        return node->ref;
    return node->op == PL_PART && node->combine == PL_SLOT ? (int)node->bits : PL_NONE;
}

pl_gpu_inputs pl_find_gpu_inputs(const pl_pass *pass) {
    pl_gpu_inputs inputs = {0};
    bool has_slot[PL_MAX_SLOTS] = {0};
    int use_after[2][PL_MAX_BUFFERS] = {0}; /* one more than the buffer's place */
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        int slot = slot_read_by(node);
        if (slot != PL_NONE && !has_slot[slot]) {
            has_slot[slot] = true;
            inputs.slots[inputs.slot_count++] = (uint8_t)slot;
        }
        if (!pl_uses_buffer(node))
            continue;
        int *after = &use_after[pl_looks_up(node)][node->ref];
        if (*after == 0) {
            inputs.uses[inputs.use_count] = node;
            *after = ++inputs.use_count;
        }
        inputs.looks_back[*after - 1] |= node->op == PL_EARLIER;
    }
    return inputs;
}

static pl_snippet buffer_of(const pl_node *use) {
    return pl_format("%s%d", pl_looks_up(use) ? "gathered" : "buffer", use->ref);
}

static void find_kept(const pl_emitter *e) {
    const pl_node *nodes = e->pass->nodes;
    for (int i = 0; i < e->pass->node_count; i++) {
        pl_op op = nodes[i].op;
        e->is_kept[i] |= op == PL_LOAD || op == PL_EARLIER || op == PL_COUNT ||
                         (op >= PL_SCAN && op <= PL_STORE);
        for (int j = 0; j < PL_OPERANDS; j++) {
            if (nodes[i].operands[j] == PL_NONE)
                continue;
            const pl_node *operand = &nodes[nodes[i].operands[j]];
            bool is_in_rows = !operand->uniform && !operand->in_operator &&
                              operand->op != PL_PART && operand->op != PL_PREFIX &&
                              operand->op != PL_JOINT;
            e->is_kept[nodes[i].operands[j]] |=
                is_in_rows &&
                (pl_is_fold(&nodes[i]) || op == PL_PART || operand->phase != nodes[i].phase);
        }
    }
}

static void place_folds(const pl_emitter *e) {
    for (int i = 0, phase = 0, used = 0; i < e->pass->node_count; i++) {
        const pl_node *node = &e->pass->nodes[i];
        if (!pl_is_fold(node))
            continue;
        e->words[i] = node->phase == phase ? used : 0;
        phase = node->phase;
        used = e->words[i] + pl_words_of_fold(e->pass, node, e->shape->variant);
    }
}

static void emit_constants(const pl_emitter *e, const pl_device_facts *facts) {
    const pl_gpu_shape *shape = e->shape;
    int tile_bits = e->has_wide_counts ? 31 : 32 - __builtin_ctzll(shape->tile_rows);
    const struct {
        const char *name;
        int value;
    } constants[] = {
        {"LANES", shape->lanes},
        {"THREADS", shape->threads},
        {"RUNS", shape->runs},
        {"SPAN", shape->span},
        {"RESIDENT_GROUPS", shape->resident_groups},
        {"LEVELS", tile_bits / PL_MAX_OF(__builtin_ctz((unsigned)shape->lanes), 1) + 1},
        {"PHASES", e->pass->phase_count},
        {"MAX_WORDS", shape->widest_fold},
        {"HAS_MASKED_STORE", shape->has_masked_store},
        {"PACKED_RUNS", shape->packed_runs},
        {"PACKED_BYTES", shape->packed_bytes},
        {"HAS_CHECKS", shape->has_checks},
        {"LOOKS_AHEAD", shape->lag > 0},
        {"PAUSE", shape->pause},
        {"LEAD", (int)shape->lead},
        {"HAS_VOTES", shape->lanes > 1 && facts->shuffles == PL_SHUFFLES_NVIDIA},
        {"TALLIES", shape->tallies},
        {"TABLE_SIZE", shape->table_size},
        {"TAKES_TILES", shape->takes_tiles},
        {"HAS_WIDE_ATOMICS", facts->has_wide_atomics},
        {"HAS_F64", facts->has_f64},
        {"HAS_SHUFFLES", shape->lanes == 1 ? PL_SHUFFLES_ALONE : (int)facts->shuffles},
    };
    for (size_t i = 0; i < PL_LENGTH(constants); i++)
        pl_put(e, "#define %s %d\n", constants[i].name, constants[i].value);
    pl_put(e, "#define count_t %s\n#define EACH_PHASE(X)", e->has_wide_counts ? "u64" : "u32");
    for (int phase = 0; phase < e->pass->phase_count; phase++)
        pl_put(e, " X(%d)", phase);
    pl_put(e, "\n");
}

static void emit_memory_templates(const pl_emitter *e) {
    static const char *const accesses[] = {[2] = "u16", [4] = "u32", [8] = "uint2", [16] = "uint4"};
    bool is_done[PLAIT_TYPE_COUNT] = {0};
    for (const pl_node *node = e->pass->nodes; node < e->pass->nodes + e->pass->node_count;
         node++) {
        bool *done = &is_done[node->stored == PLAIT_BOOL ? PLAIT_U8 : node->stored];
        if (!pl_uses_buffer(node) || *done)
            continue;
        *done = true;
        /* A buffer that is only gathered from or packed into may be wider than the span allows. */
        int size = pl_types[node->stored].size;
        int rows = e->shape->lanes == 1 ? 1 : PL_MIN_OF(e->shape->span, PL_WIDEST_ACCESS / size);
        pl_put(e,
               "#define STORED %s\n#define WORKING %s\n#define ACCESS %s\n#define ACCESS_ROWS %d\n",
               pl_stored_type_of(node), pl_types[pl_working_type(node->stored)].name,
               rows == 1 ? pl_stored_type_of(node) : accesses[size * rows], rows);
        pl_write_embedded(e->out, "gpu/kernels/memory.cl");
    }
}

static void emit_search_templates(const pl_emitter *e) {
    const pl_node *nodes = e->pass->nodes;
    bool is_done[PLAIT_TYPE_COUNT][PLAIT_TYPE_COUNT] = {0};
    for (const pl_node *node = nodes; node < nodes + e->pass->node_count; node++) {
        if (node->op != PL_SEARCH || is_done[node->stored][nodes[node->operands[0]].type])
            continue;
        is_done[node->stored][nodes[node->operands[0]].type] = true;
        pl_put(e, "#define STORED %s\n#define WANTED %s\n", pl_stored_type_of(node),
               pl_type_of(&nodes[node->operands[0]]));
        pl_write_embedded(e->out, "gpu/kernels/search.cl");
    }
}

static void emit_parameters(const pl_emitter *e, const pl_gpu_inputs *inputs) {
    pl_put(e, "#define INPUT_PARAMETERS ");
    for (int i = 0; i < inputs->use_count; i++) {
        pl_put(e, ", GLOBAL char *memory%d, u64 offset%d", i, i);
        if (!pl_moves_spans(inputs->uses[i]))
            pl_put(e, ", u64 count%d", i);
    }
    for (int i = 0; i < inputs->slot_count; i++)
        pl_put(e, ", u64 slot%d", inputs->slots[i]);
    pl_put(e, "\n#define READ_PARAMETERS(to)");
    for (int i = 0; i < inputs->use_count; i++) {
        const pl_node *use = inputs->uses[i];
        pl_put(e, " to.%s = (GLOBAL %s *)(memory%d + offset%d);", buffer_of(use).text,
               pl_stored_type_of(use), i, i);
        if (!pl_moves_spans(use))
            pl_put(e, " to.%s_count = count%d;", buffer_of(use).text, i);
    }
    for (int i = 0; i < inputs->slot_count; i++)
        pl_put(e, " to.s%d = slot%d;", inputs->slots[i], inputs->slots[i]);
    pl_put(e, "\n");
}

static void emit_types(const pl_emitter *e, const pl_gpu_inputs *inputs) {
    const pl_node *nodes = e->pass->nodes;
    pl_put(e, "typedef struct {\n    u64 first_row;\n    LOCAL u64 *tables;\n");
    for (int i = 0; i < inputs->use_count; i++) {
        pl_snippet name = buffer_of(inputs->uses[i]);
        pl_put(e, "    GLOBAL %s *%s;\n    u64 %s_count;\n", pl_stored_type_of(inputs->uses[i]),
               name.text, name.text);
    }
    for (int i = 0; i < inputs->slot_count; i++)
        pl_put(e, "    u64 s%d;\n", inputs->slots[i]);
    for (int i = 0; i < e->pass->node_count && nodes[i].uniform; i++)
        pl_put(e, "    %s v%d;\n", pl_type_of(&nodes[i]), i);
    pl_put(
        e,
        "} inputs_t;\ntypedef struct {\n    int number;\n    const inputs_t *inputs;\n} phase_t;\n"
        "typedef struct {\n    int never_empty;\n");
    for (int i = 0; i < e->pass->node_count; i++) {
        if (e->is_kept[i])
            pl_put(e, "    %s v%d[ROWS];\n", pl_type_of(&nodes[i]), i);
        if (nodes[i].op == PL_TALLY)
            pl_put(e, "    u64 v%d[ROWS], position%d[ROWS];\n", i, i);
        if (pl_packs_rows(&nodes[i]) || nodes[i].op == PL_TALLY)
            pl_put(e, "    bool is_kept%d[ROWS];\n", i);
    }
    pl_put(e, "} rows_t;\n");
}

plait_status pl_emit(const pl_pass *pass, const pl_gpu_shape *shape, const pl_device_facts *facts,
                     char **source) {
    size_t length;
    *source = NULL;
    pl_emitter e = {.out = open_memstream(source, &length),
                    .pass = pass,
                    .shape = shape,
                    .has_wide_counts = shape->variant & PL_WIDE_COUNTS,
                    .is_kept = calloc((size_t)pass->node_count, sizeof(bool)),
                    .in_operator = calloc((size_t)pass->node_count, sizeof(bool)),
                    .words = calloc((size_t)pass->node_count, sizeof(int))};
    bool succeeded = e.out && e.is_kept && e.in_operator && e.words;
    if (succeeded) {
        pl_gpu_inputs inputs = pl_find_gpu_inputs(pass);
        find_kept(&e);
        place_folds(&e);
        emit_constants(&e, facts);
        pl_write_embedded(e.out, facts->prelude);
        pl_write_embedded(e.out, "gpu/kernels/basics.cl");
        emit_memory_templates(&e);
        emit_search_templates(&e);
        emit_parameters(&e, &inputs);
        emit_types(&e, &inputs);
        pl_emit_rows(&e);
        pl_emit_folds(&e);
        pl_write_embedded(e.out, pl_is_stepped(shape) ? "gpu/kernels/stepped.cl"
                                                      : "gpu/kernels/chained.cl");
        succeeded = !ferror(e.out);
    }
    if (e.out && fclose(e.out) != 0)
        succeeded = false;
    free(e.is_kept);
    free(e.in_operator);
    free(e.words);
    if (!succeeded)
        free(*source);
    return succeeded ? PLAIT_OK : pl_no_memory();
}
