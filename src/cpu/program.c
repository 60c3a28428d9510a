#include "cpu/program.h"

#include "core/error.h"
#include "core/util.h"
#include "cpu/cpu.h"

#include <stdlib.h>

/* A node takes at most: a copy of each operand, an identity, a select, and itself. */
enum { STEPS_PER_NODE = 5, TILE_BYTES = 20 << 10 };

typedef struct translator {
    pl_cpu_program *program;
    const pl_node *node; /* the one at hand */
    int *values;         /* each node's register; for a fold, the register that it folds */
    int *folds;          /* each fold node's fold; each loop node's step */
} translator;

static plait_type unsigned_twin(plait_type type) {
    return type == PLAIT_I32 ? PLAIT_U32 : type == PLAIT_I64 ? PLAIT_U64 : type;
}

static bool is_varying(const translator *t, int value) {
    return t->program->registers[value].lifetime != PL_UNIFORM;
}

static int new_register(translator *t, plait_type type, bool uniform) {
    t->program->registers[t->program->register_count] =
        (pl_register){.lifetime = uniform ? PL_UNIFORM : PL_IN_TILE,
                      .bits = type == PLAIT_BOOL ? 1 : 8U * pl_types[type].size,
                      .buffer = PL_NONE};
    return t->program->register_count++;
}

static pl_step *add_step(translator *t, pl_step_kind kind, int out, const int in[PL_OPERANDS]) {
    pl_step *step = &t->program->steps[t->program->step_count++];
    *step = (pl_step){.kind = (uint8_t)kind, .node = t->node, .out = out};
    step->phase = out && !is_varying(t, out) ? -1 : t->node->phase;
    for (int i = 0; i < PL_OPERANDS; i++) {
        step->in[i] = in[i];
        step->varying |= (uint8_t)(is_varying(t, in[i]) << i);
    }
    return step;
}

static int add_map(translator *t, pl_map_loop *loop, int out, const int in[PL_OPERANDS]) {
    add_step(t, PL_STEP_MAP, out, in)->loop = loop;
    return out;
}

static int add_copy(translator *t, plait_type type, int to, int from) {
    return add_map(t, t->program->loops->move[type].copy, to, (int[PL_OPERANDS]){from});
}

/* Only maps take uniform operands; for other steps they are spread over the tile. */
static void spread_operands(translator *t, int in[PL_OPERANDS]) {
    for (int i = PL_VALUE; i <= PL_MASK; i++) {
        if (!in[i] || is_varying(t, in[i]))
            continue;
        plait_type type = t->program->pass->nodes[t->node->operands[i]].type;
        in[i] = add_copy(t, type, new_register(t, type, false), in[i]);
    }
}

static int translate_map(translator *t, const int in[PL_OPERANDS]) {
    const pl_node *node = t->node;
    const pl_loops *loops = t->program->loops;
    plait_type from = t->program->pass->nodes[node->operands[0]].type;
    pl_map_loop *loop;
    if (node->op == PL_CAST && unsigned_twin(from) == unsigned_twin(node->type))
        return in[0];
    if (node->op == PL_CAST)
        loop = loops->cast[node->type][from];
    else if (node->op == PL_SELECT)
        loop = loops->move[node->type].select;
    else
        loop = loops->map[node->op][loops->map[node->op][from] ? from : unsigned_twin(from)];
    return add_map(t, loop, new_register(t, node->type, node->uniform), in);
}

static int translate_fold(translator *t, int in[PL_OPERANDS]) {
    pl_cpu_program *program = t->program;
    const pl_node *node = t->node;
    spread_operands(t, in);
    if (node->op == PL_PREFIX && in[PL_MASK]) {
        int identity = new_register(t, node->type, true);
        add_step(t, PL_STEP_FILL, identity, (int[PL_OPERANDS]){0});
        in[PL_VALUE] =
            add_map(t, program->loops->move[node->type].select, new_register(t, node->type, false),
                    (int[]){in[PL_MASK], in[PL_VALUE], identity});
        in[PL_MASK] = 0;
    }
    const pl_fold_loops *loops = program->loops->fold[node->combine];
    loops += loops[node->type].combine ? node->type : unsigned_twin(node->type);
    pl_fold *fold = &program->folds[program->fold_count];
    *fold = (pl_fold){.node = node, .loops = loops, .is_waited_for = node->op == PL_PREFIX};
    if (node->op == PL_PREFIX && loops->up)
        fold->tree = (unsigned)program->tree_count++;
    t->folds[node - program->pass->nodes] = program->fold_count;
    add_step(t, PL_STEP_FOLD, 0, in)->fold = program->fold_count++;
    return in[PL_VALUE];
}

static void translate_store(translator *t, int in[PL_OPERANDS]) {
    pl_cpu_program *program = t->program;
    const pl_node *node = t->node;
    in[PL_FOLD] = 0;
    spread_operands(t, in);
    pl_step *step = add_step(t, PL_STEP_STORE, 0, in);
    step->other = program->store_count++;
    program->written_bytes += pl_types[node->stored].size;
    pl_register *value = &program->registers[in[PL_VALUE]];
    if (in[PL_MASK]) {
        step->fold = t->folds[node->operands[PL_FOLD]];
        program->folds[step->fold].is_waited_for = true;
    } else if (value->buffer == PL_NONE && node->stored == node->type) {
        value->buffer = node->ref;
        value->is_output = step->may_be_direct = true;
    }
}

static int translate_repeat(translator *t, const int in[PL_OPERANDS]) {
    pl_cpu_program *program = t->program;
    int opening = t->folds[t->node->operands[0]];
    pl_step *last = &program->steps[program->step_count - 1];
    if (last->kind == PL_STEP_MAP && last->out == in[1] && last->out != in[0])
        last->out = in[0];
    else
        add_copy(t, t->node->type, in[0], in[1]);
    pl_step *closing = add_step(t, PL_STEP_REPEAT, 0, (int[PL_OPERANDS]){in[0]});
    closing->other = program->steps[opening].other = program->step_count - 1 - opening;
    return in[0];
}

static int translate_node(translator *t) {
    const pl_node *node = t->node;
    int in[PL_OPERANDS];
    for (int i = 0; i < PL_OPERANDS; i++)
        in[i] = node->operands[i] == PL_NONE ? 0 : t->values[node->operands[i]];
    if (node->op <= PL_CAST)
        return translate_map(t, in);
    if (pl_is_fold(node))
        return translate_fold(t, in);
    if (node->op == PL_REPEAT)
        return translate_repeat(t, in);
    if (node->op == PL_STORE)
        translate_store(t, in);
    if (node->op == PL_CHECK)
        add_step(t, PL_STEP_CHECK, 0, in);
    if (node->op >= PL_STORE)
        return 0;

    int out = new_register(t, node->type, node->uniform);
    switch (node->op) {
    case PL_LOOP:
        add_copy(t, node->type, out, in[0]);
        t->folds[node - t->program->pass->nodes] = t->program->step_count;
        add_step(t, PL_STEP_LOOP, 0, (int[PL_OPERANDS]){out});
        break;
    case PL_SCAN:
    case PL_EXSCAN:
        add_step(t, PL_STEP_SCAN, out, (int[PL_OPERANDS]){in[PL_FOLD]})->fold =
            t->folds[node->operands[PL_FOLD]];
        break;
    case PL_LOAD:
        t->program->registers[out].buffer = node->ref;
        t->program->registers[out].is_narrow = node->stored != node->type;
        t->program->read_bytes += pl_types[node->stored].size;
        add_step(t, PL_STEP_LOAD, out, in);
        break;
    default:
        add_step(t,
                 node->op == PL_INDEX    ? PL_STEP_INDEX
                 : node->op == PL_GATHER ? PL_STEP_GATHER
                                         : PL_STEP_FILL,
                 out, in);
    }
    return out;
}

/* Moves the uniform steps to the front, which changes no distance inside a loop. */
static void order_steps(pl_cpu_program *program, pl_step *ordered) {
    int count = 0;
    for (int i = 0; i < program->step_count; i++) {
        if (program->steps[i].phase < 0)
            ordered[count++] = program->steps[i];
    }
    program->phase_starts[0] = count;
    for (int i = 0; i < program->step_count; i++) {
        if (program->steps[i].phase >= 0) {
            ordered[count++] = program->steps[i];
            program->phase_starts[program->steps[i].phase + 1] = count;
        }
    }
    free(program->steps);
    program->steps = ordered;
}

static plait_status translate_nodes(pl_cpu_program *program) {
    const pl_pass *pass = program->pass;
    size_t nodes = (size_t)pass->node_count;
    translator t = {program, NULL, calloc(nodes, sizeof(int)), calloc(nodes, sizeof(int))};
    pl_step *ordered = NULL;
    if (t.values && t.folds) {
        new_register(&t, PLAIT_U64, true);
        for (size_t i = 0; i < nodes; i++) {
            t.node = &pass->nodes[i];
            t.values[i] = translate_node(&t);
            program->uses_floats |= pl_is_float(t.node->type);
        }
        ordered = calloc((size_t)program->step_count + 1, sizeof *ordered);
    }
    free(t.values);
    free(t.folds);
    if (!ordered)
        return pl_no_memory();
    order_steps(program, ordered);
    PL_TRY(pl_merge_sums(program));
    return pl_assign_registers(program);
}

plait_status pl_cpu_translate(const pl_cpu *cpu, const pl_pass *pass, pl_cpu_program **result) {
    pl_cpu_program *program = malloc(sizeof *program);
    if (!program)
        return pl_no_memory();
    size_t nodes = (size_t)pass->node_count;
    *program = (pl_cpu_program){.pass = pass,
                                .loops = &cpu->loops,
                                .steps = calloc(nodes * STEPS_PER_NODE, sizeof(pl_step)),
                                .phase_starts = calloc((size_t)pass->phase_count + 1, sizeof(int)),
                                .registers = calloc(nodes * STEPS_PER_NODE, sizeof(pl_register)),
                                .folds = calloc(nodes, sizeof(pl_fold))};
    plait_status status =
        program->steps && program->phase_starts && program->registers && program->folds
            ? translate_nodes(program)
            : pl_no_memory();
    if (status != PLAIT_OK) {
        pl_cpu_program_free(program);
        return status;
    }
    size_t fitting =
        (size_t)8 * TILE_BYTES / (program->row_bits[PL_IN_TILE] + 8 * program->written_bytes + 1);
    program->tile = pl_floor_power(PL_MAX_OF(PL_MIN_OF(fitting, PL_MAX_TILE), PL_LEAST_TILE));
    *result = program;
    return PLAIT_OK;
}

void pl_cpu_program_free(pl_cpu_program *program) {
    if (!program)
        return;
    free(program->steps);
    free(program->phase_starts);
    free(program->registers);
    free(program->folds);
    free(program);
}
