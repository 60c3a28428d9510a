/* Where a pass should run. */
#ifndef PLAIT_PLACE_PLACE_H
#define PLAIT_PLACE_PLACE_H

#include "lang/ir.h"

#include <stdatomic.h>

typedef struct pl_placer {
    int threads, vector_bytes;
    _Atomic int64_t crowded_until; /* in pl_nanoseconds */
} pl_placer;

typedef struct pl_placement {
    int threads;        /* as many as repay starting them */
    double serial_time; /* predicted, in nanoseconds */
    int64_t started;    /* set if there are several threads */
} pl_placement;

pl_placement pl_place_pass(pl_placer *placer, const pl_pass *pass, const pl_job *job);
/* Learns from how long a pass on several threads took. */
void pl_placement_ended(pl_placer *placer, const pl_placement *placement, int64_t now);

#endif
