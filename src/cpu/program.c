#include "cpu/program.h"

#include "core/error.h"
#include "core/util.h"
#include "cpu/cpu.h"

#include <stdlib.h>

/* A node takes at most: a copy of each operand, an identity, a select, and itself. A part takes
 * a copy and a step of its own, for its value and again for its result. */
enum { STEPS_PER_NODE = 5, STEPS_PER_PART = 4, TILE_BYTES = 20 << 10 };

typedef struct translator {
    pl_cpu_program *program;
    const pl_node *node; /* the one at hand */
    int phase;           /* that its steps run in */
    int *values;         /* each node's register; for a fold, the register that it folds */
    int *folds;          /* each fold node's fold or joint; each loop node's step */
    bool *in_operator;   /* the one at hand */
} translator;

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

static int borrowed_register(translator *t, plait_type type) {
    int number = new_register(t, type, false);
    t->program->registers[number].lifetime = PL_BORROWED;
    return number;
}

static pl_step *add_step(translator *t, pl_step_kind kind, int out, const int in[PL_OPERANDS]) {
    pl_step *step = &t->program->steps[t->program->step_count++];
    *step = (pl_step){.kind = (uint8_t)kind, .node = t->node, .out = out};
    step->phase = out && !is_varying(t, out) ? -1 : t->phase;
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
static int spread(translator *t, int node) {
    int value = node == PL_NONE ? 0 : t->values[node];
    if (!value || is_varying(t, value))
        return value;
    plait_type type = t->program->pass->nodes[node].type;
    return add_copy(t, type, new_register(t, type, false), value);
}

static void spread_operands(translator *t, int in[PL_OPERANDS]) {
    for (int i = PL_VALUE; i <= PL_MASK; i++)
        in[i] = spread(t, t->node->operands[i]);
}

static int translate_map(translator *t, const int in[PL_OPERANDS]) {
    const pl_node *node = t->node;
    const pl_loops *loops = t->program->loops;
    plait_type from = t->program->pass->nodes[node->operands[0]].type;
    pl_map_loop *loop;
    if (node->op == PL_CAST && pl_unsigned_twin(from) == pl_unsigned_twin(node->type))
        return in[0];
    if (node->op == PL_CAST)
        loop = loops->cast[node->type][from];
    else if (node->op == PL_SELECT)
        loop = loops->move[node->type].select;
    else
        loop = pl_map_loop_for(loops, node->op, from);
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
    loops += loops[node->type].combine ? node->type : pl_unsigned_twin(node->type);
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
    } else if (value->buffer == PL_NONE && value->lifetime != PL_BORROWED &&
               node->stored == node->type) {
        value->buffer = node->ref;
        value->is_output = step->may_be_direct = true;
    }
}

static void translate_joint(translator *t) {
    pl_cpu_program *program = t->program;
    t->folds[t->node - program->pass->nodes] = program->joint_count;
    program->joints[program->joint_count++] =
        (pl_joint){t->node, .first_part = program->part_count};
    const pl_node *parts[PL_MAX_PARTS];
    for (int i = 0, count = pl_parts_of(program->pass, t->node, parts); i < count; i++) {
        size_t size = pl_types[parts[i]->type].size;
        program->parts[program->part_count] = (pl_joint_part){
            parts[i], &program->loops->move[parts[i]->type], size, program->part_bytes};
        program->part_bytes += size;
        if (!pl_locates(t->node))
            add_step(t, PL_STEP_GIVE_PART, 0,
                     (int[PL_OPERANDS]){spread(t, parts[i]->operands[PL_VALUE])})
                ->other = program->part_count;
        program->part_count++;
    }
    if (pl_locates(t->node)) {
        int value = spread(t, parts[0]->operands[PL_VALUE]),
            mask = spread(t, t->node->operands[PL_MASK]);
        add_step(t, PL_STEP_LOCATE, 0, (int[PL_OPERANDS]){value, mask})->other =
            program->joint_count - 1;
    }
}

static int translate_scan(translator *t, const int in[PL_OPERANDS]) {
    int fold = t->folds[t->node->operands[PL_FOLD]];
    if (t->program->pass->nodes[t->node->operands[PL_FOLD]].op != PL_JOINT) {
        int out = new_register(t, t->node->type, false);
        add_step(t, PL_STEP_SCAN, out, (int[PL_OPERANDS]){in[PL_FOLD]})->fold = fold;
        return out;
    }
    pl_joint *joint = &t->program->joints[fold];
    joint->is_scanned = true;
    int out = borrowed_register(t, t->node->type);
    add_step(t, PL_STEP_TAKE_PART, out, (int[PL_OPERANDS]){0})->other =
        joint->first_part + t->node->part;
    return out;
}

static void translate_tally(translator *t, int in[PL_OPERANDS]) {
    for (int i = PL_MASK; i <= PL_POSITION; i++)
        in[i] = spread(t, t->node->operands[i]);
    add_step(t, PL_STEP_TALLY, 0, in)->other = t->program->tally_count;
    t->program->tallies[t->program->tally_count++] = t->node;
}

/* All variables change at once, so one that another takes its value from is copied first. */
static int translate_next(translator *t, const int in[PL_OPERANDS]) {
    const pl_node *nodes = t->program->pass->nodes, *value = &nodes[t->node->operands[1]];
    while (value->op == PL_CAST) /* which may be no step at all */
        value = &nodes[value->operands[0]];
    plait_type type = t->node->type;
    return value->op == PL_VARIABLE ? add_copy(t, type, new_register(t, type, false), in[1])
                                    : in[1];
}

static void translate_repeat(translator *t) {
    pl_cpu_program *program = t->program;
    const pl_node *nodes = program->pass->nodes;
    int opening = t->folds[t->node->operands[0]], next = t->node->operands[1];
    pl_step *last = &program->steps[program->step_count - 1];
    bool is_alone = nodes[next].operands[PL_LINK] == PL_NONE;
    for (; next != PL_NONE; next = nodes[next].operands[PL_LINK]) {
        int variable = t->values[nodes[next].operands[0]];
        if (is_alone && last->kind == PL_STEP_MAP && last->out == t->values[next])
            last->out = variable;
        else
            add_copy(t, nodes[next].type, variable, t->values[next]);
    }
    pl_step *closing = add_step(t, PL_STEP_REPEAT, 0, (int[PL_OPERANDS]){0});
    closing->other = program->steps[opening].other = program->step_count - 1 - opening;
}

/* A node whose one step fills a new register. */
static int translate_source(translator *t, const int in[PL_OPERANDS]) {
    static const pl_step_kind kinds[] = {
        [PL_CONSTANT] = PL_STEP_FILL, [PL_SLOT] = PL_STEP_FILL,    [PL_INDEX] = PL_STEP_INDEX,
        [PL_FIRST] = PL_STEP_FIRST,   [PL_LOAD] = PL_STEP_LOAD,    [PL_EARLIER] = PL_STEP_EARLIER,
        [PL_GATHER] = PL_STEP_GATHER, [PL_SEARCH] = PL_STEP_SEARCH};
    const pl_node *node = t->node;
    int out = new_register(t, node->type, node->uniform);
    add_step(t, kinds[node->op], out, in);
    if (node->op == PL_LOAD) {
        t->program->registers[out].buffer = node->ref;
        t->program->registers[out].is_narrow = node->stored != node->type;
        t->program->read_bytes += pl_types[node->stored].size;
    }
    return out;
}

static int translate_node(translator *t) {
    const pl_node *node = t->node;
    int in[PL_OPERANDS];
    for (int i = 0; i < PL_OPERANDS; i++)
        in[i] = node->operands[i] == PL_NONE ? 0 : t->values[node->operands[i]];
    if (node->op <= PL_SEARCH)
        return node->op <= PL_CAST ? translate_map(t, in) : translate_source(t, in);
    switch (node->op) {
    case PL_VARIABLE:
        return add_copy(t, node->type, new_register(t, node->type, false), in[0]);
    case PL_LOOP:
        t->folds[node - t->program->pass->nodes] = t->program->step_count;
        add_step(t, PL_STEP_LOOP, 0, (int[PL_OPERANDS]){0});
        break;
    case PL_NEXT:
        return translate_next(t, in);
    case PL_REPEAT:
        translate_repeat(t);
        break;
    case PL_FINAL:
        return in[0];
    case PL_OPERAND:
        return add_step(t, PL_STEP_OPERAND, borrowed_register(t, node->type), in)->out;
    case PL_PART:
        break;
    case PL_JOINT:
        translate_joint(t);
        break;
    case PL_SCAN:
    case PL_EXSCAN:
        return translate_scan(t, in);
    case PL_STORE:
        translate_store(t, in);
        break;
    case PL_TALLY:
        translate_tally(t, in);
        break;
    case PL_CHECK:
        add_step(t, PL_STEP_CHECK, 0, in);
        break;
    default:
        return translate_fold(t, in);
    }
    return 0;
}

/* Its steps come last, so they keep their places when the uniform ones move to the front. */
static void translate_operator(translator *t, pl_joint *joint) {
    pl_cpu_program *program = t->program;
    const pl_pass *pass = program->pass;
    pl_mark_operator(pass, joint->node, t->in_operator);
    t->phase = pass->phase_count;
    joint->first_step = program->step_count;
    for (int i = 0; i < pass->node_count; i++) {
        if (!t->in_operator[i])
            continue;
        t->node = &pass->nodes[i];
        t->values[i] = translate_node(t);
        if (t->node->op == PL_OPERAND)
            program->steps[program->step_count - 1].other = joint->first_part + t->node->part;
    }
    for (int i = joint->first_part; i < joint->first_part + joint->node->part; i++) {
        t->node = program->parts[i].node;
        int result = spread(t, t->node->operands[PL_COMBINED]);
        add_step(t, PL_STEP_RESULT, 0, (int[PL_OPERANDS]){result})->other = i;
    }
    joint->end_step = program->step_count;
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
    translator t = {program, .values = calloc(nodes, sizeof(int)),
                    .folds = calloc(nodes, sizeof(int)),
                    .in_operator = calloc(nodes, sizeof(bool))};
    pl_step *ordered = NULL;
    if (t.values && t.folds && t.in_operator) {
        new_register(&t, PLAIT_U64, true);
        for (size_t i = 0; i < nodes; i++) {
            t.node = &pass->nodes[i];
            t.phase = t.node->phase;
            t.values[i] = t.node->in_operator ? 0 : translate_node(&t);
            program->uses_floats |= pl_is_float(t.node->type);
        }
        for (int i = 0; i < program->joint_count; i++)
            translate_operator(&t, &program->joints[i]);
        ordered = calloc((size_t)program->step_count + 1, sizeof *ordered);
    }
    free(t.values);
    free(t.folds);
    free(t.in_operator);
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
    size_t nodes = (size_t)pass->node_count, joints = 0, operator_nodes = 0;
    for (size_t i = 0; i < nodes; i++) {
        joints += pass->nodes[i].op == PL_JOINT;
        operator_nodes += pass->nodes[i].in_operator;
    }
    /* Joint folds may share nodes, which each translates for itself. */
    size_t steps =
        nodes * STEPS_PER_NODE + joints * (operator_nodes + (size_t)STEPS_PER_PART * PL_MAX_PARTS);
    *program = (pl_cpu_program){.pass = pass,
                                .loops = &cpu->loops,
                                .steps = calloc(steps, sizeof(pl_step)),
                                .phase_starts = calloc((size_t)pass->phase_count + 2, sizeof(int)),
                                .registers = calloc(steps, sizeof(pl_register)),
                                .folds = calloc(nodes, sizeof(pl_fold)),
                                .joints = calloc(joints + 1, sizeof(pl_joint)),
                                .parts = calloc(joints * PL_MAX_PARTS + 1, sizeof(pl_joint_part))};
    plait_status status = program->steps && program->phase_starts && program->registers &&
                                  program->folds && program->joints && program->parts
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
    free(program->joints);
    free(program->parts);
    free(program);
}
