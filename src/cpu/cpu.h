/* Runs a pass on the host's cores, with no compiler. */
#ifndef PLAIT_CPU_CPU_H
#define PLAIT_CPU_CPU_H

#include "cpu/loops.h"

#include <stdatomic.h>

/* So few rows are never shared between threads. */
enum { PL_LEAST_TILE = 256 };

typedef struct pl_cpu {
    pl_loops loops;
    int threads;
    _Atomic(struct pl_scratch *) spare; /* the last call's working memory */
} pl_cpu;

typedef struct pl_cpu_program pl_cpu_program;

/* With `threads` 0, takes $PLAIT_THREADS or else OpenMP's default. */
plait_status pl_cpu_open(pl_cpu *cpu, int threads);
void pl_cpu_close(pl_cpu *cpu);

/* Working memory, or NULL. Its address and `bytes` are multiples of a cache line. Once given back,
 * it is kept for the next call. */
void *pl_take_scratch(pl_cpu *cpu, size_t bytes);
void pl_keep_scratch(pl_cpu *cpu, void *memory);

/* The pass must outlive the program. */
plait_status pl_cpu_translate(const pl_cpu *cpu, const pl_pass *pass, pl_cpu_program **result);
void pl_cpu_program_free(pl_cpu_program *program);

/* Uses at most `threads` threads. All the pass's buffers are on the host. */
plait_status pl_cpu_run(pl_cpu *cpu, const pl_cpu_program *program, pl_job *job, int threads);

#endif
