/* Values share tile registers when their lives do not overlap, so that a tile's work stays in L1.
 */
#include "core/error.h"
#include "core/util.h"
#include "cpu/program.h"

#include <stdlib.h>

/* Whole bytes per row keep every register aligned to a cache line. */
enum { MASK_ROOM = 8 };

typedef struct life {
    int first, last; /* steps; `first` is 1 more, so that 0 means not yet seen */
    int next_free;   /* in the list of free registers as wide as this one */
} life;

static void note_use(pl_cpu_program *program, life *lives, int value, int at, int loop_start) {
    life *own = &lives[value];
    pl_register *reg = &program->registers[value];
    if (own->first == 0)
        own->first = at + 1;
    /* What a loop reads from before it must survive until the loop ends. */
    bool enters_loop = loop_start >= 0 && own->first <= loop_start;
    int until = enters_loop ? loop_start + program->steps[loop_start].other : at;
    own->last = PL_MAX_OF(own->last, until);
    if (reg->lifetime == PL_IN_TILE &&
        program->steps[own->first - 1].phase != program->steps[at].phase)
        reg->lifetime = PL_IN_CHUNK;
}

static void find_lives(pl_cpu_program *program, life *lives) {
    for (int at = 0, loop_start = -1; at < program->step_count; at++) {
        const pl_step *step = &program->steps[at];
        loop_start = step->kind == PL_STEP_LOOP     ? at
                     : step->kind == PL_STEP_REPEAT ? -1
                                                    : loop_start;
        note_use(program, lives, step->out, at, loop_start);
        for (int i = 0; i < PL_OPERANDS; i++)
            note_use(program, lives, step->in[i], at, loop_start);
        for (int i = 0; i < PL_SUM_OPERANDS; i++)
            note_use(program, lives, step->merged[i], at, loop_start);
    }
}

static void take_fresh(pl_cpu_program *program, pl_register *reg) {
    reg->offset = program->row_bits[reg->lifetime];
    program->row_bits[reg->lifetime] += PL_MAX_OF(reg->bits, MASK_ROOM);
}

static void release(const pl_cpu_program *program, life *lives, int *free_lists, int value,
                    int at) {
    const pl_register *reg = &program->registers[value];
    if (reg->lifetime != PL_IN_TILE || lives[value].last != at)
        return;
    lives[value].last = -1;
    lives[value].next_free = free_lists[reg->bits / 32];
    free_lists[reg->bits / 32] = value;
}

plait_status pl_assign_registers(pl_cpu_program *program) {
    life *lives = calloc((size_t)program->register_count, sizeof *lives);
    if (!lives)
        return pl_no_memory();
    find_lives(program, lives);
    take_fresh(program, &program->registers[0]);
    int free_lists[3] = {0};
    for (int at = 0; at < program->step_count; at++) {
        const pl_step *step = &program->steps[at];
        /* Operands go first: every loop may write over one as wide as its result. */
        for (int i = 0; i < PL_OPERANDS; i++)
            release(program, lives, free_lists, step->in[i], at);
        for (int i = 0; i < PL_SUM_OPERANDS; i++)
            release(program, lives, free_lists, step->merged[i], at);
        if (!step->out || lives[step->out].first != at + 1)
            continue;
        pl_register *reg = &program->registers[step->out];
        int *free_list = &free_lists[reg->bits / 32];
        if (reg->lifetime == PL_IN_TILE && *free_list) {
            reg->offset = program->registers[*free_list].offset;
            *free_list = lives[*free_list].next_free;
        } else {
            take_fresh(program, reg);
        }
    }
    free(lives);
    return PLAIT_OK;
}
