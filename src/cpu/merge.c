/* A float sum's tree leaves room to multiply and compare on the way in. Done as steps of their
 * own, those would double the time of a dot product or a filtered sum. */
#include "core/error.h"
#include "cpu/program.h"

#include <stdlib.h>

typedef struct usage {
    pl_step *producer;
    int readers, writers;
} usage;

/* The step that makes `value` for this sum alone by an operation from `first` to `last`. */
static pl_step *take_over(const pl_cpu_program *program, const usage *usages, const pl_step *sum,
                          int value, pl_op first, pl_op last) {
    pl_step *step = usages[value].producer;
    if (!value || usages[value].readers != 1 || usages[value].writers != 1 ||
        step->kind != PL_STEP_MAP || step->phase != sum->phase || step->node->op < first ||
        step->node->op > last ||
        program->pass->nodes[step->node->operands[0]].type != sum->node->type)
        return NULL;
    step->is_merged = true;
    return step;
}

static void merge(const pl_cpu_program *program, const usage *usages, pl_step *step) {
    int value = step->in[PL_VALUE], mask = step->in[PL_MASK];
    const pl_step *product = take_over(program, usages, step, value, PL_MUL, PL_MUL);
    const pl_step *test = take_over(program, usages, step, mask, PL_EQUAL, PL_AT_MOST);
    if (!product && !test)
        return;
    int kind = test ? test->node->op - PL_EQUAL : mask ? PL_SUM_BITS : PL_SUM_ALL;
    step->sum = program->loops->sum[step->node->type == PLAIT_F64][product != NULL][kind];
    step->merged[0] = product ? product->in[0] : value;
    step->merged[1] = product ? product->in[1] : 0;
    step->merged[2] = test ? test->in[0] : mask;
    step->merged[3] = test ? test->in[1] : 0;
    for (int i = 0; i < PL_SUM_OPERANDS; i++)
        step->merged_varying |=
            (uint8_t)((program->registers[step->merged[i]].lifetime != PL_UNIFORM) << i);
}

plait_status pl_merge_sums(pl_cpu_program *program) {
    usage *usages = calloc((size_t)program->register_count, sizeof *usages);
    if (!usages)
        return pl_no_memory();
    pl_step *end = program->steps + program->step_count;
    for (pl_step *step = program->steps; step < end; step++) {
        usages[step->out].producer = step;
        usages[step->out].writers++;
        for (int i = 0; i < PL_OPERANDS; i++)
            usages[step->in[i]].readers++;
    }
    for (pl_step *step = program->steps; step < end; step++) {
        const pl_node *node = step->node;
        if (step->kind == PL_STEP_FOLD && node->op == PL_REDUCE && node->combine == PL_ADD &&
            pl_is_float(node->type))
            merge(program, usages, step);
    }
    free(usages);
    return PLAIT_OK;
}
