/* A context's programs, each planned and translated once for each signature it is called with. */
#ifndef PLAIT_API_CACHE_H
#define PLAIT_API_CACHE_H

#include "cpu/cpu.h"
#include "gpu/gpu.h"
#include "lang/plan.h"

enum { PL_CACHED_PROGRAMS = 256, PL_CACHED_NODES = 1 << 18 };

/* One of the two is set, if the pass is over rows. */
typedef struct pl_compiled_pass {
    pl_cpu_program *on_cpu;
    pl_gpu_kernels *on_gpu;
} pl_compiled_pass;

typedef struct pl_compiled {
    pl_plan *plan;
    pl_compiled_pass *passes;
    struct pl_compiled *next; /* in its bucket */
    uint64_t last_used;
    _Atomic size_t users; /* the cache, and each call or prepared program */
    pl_binding bindings[];
} pl_compiled;

typedef struct pl_cache {
    pl_compiled *buckets[2 * PL_CACHED_PROGRAMS];
    pl_compiled *latest; /* tried before hashing, as loops tend to repeat one call */
    size_t count, nodes;
    uint64_t clock;
} pl_cache;

/* Finds or builds the program, for the caller to release. */
plait_status pl_cache_get(plait_context *context, const char *text, const pl_binding *bindings,
                          int count, pl_compiled **compiled);
void pl_compiled_release(plait_context *context, pl_compiled *compiled);
bool pl_compiled_fits(const pl_compiled *compiled, const pl_binding *bindings, int count);
void pl_cache_clear(plait_context *context);

#endif
