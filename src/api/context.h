#ifndef PLAIT_API_CONTEXT_H
#define PLAIT_API_CONTEXT_H

#include "api/cache.h"
#include "cpu/cpu.h"
#include "gpu/gpu.h"
#include "place/place.h"

struct plait_context {
    pl_cpu cpu;
    pl_gpu *gpu;         /* or NULL */
    bool places_by_size; /* "auto" */
    pl_placer placer;
    pl_counters counters;
    pl_cache cache;
    _Atomic size_t users; /* the caller, and each prepared program */
};

void pl_context_drop(plait_context *context);

#endif
