/* Where a pass should run. */
#ifndef PLAIT_PLACE_PLACE_H
#define PLAIT_PLACE_PLACE_H

#include "lang/ir.h"

/* How many of `threads` repay starting them. */
int pl_place_threads(const pl_pass *pass, const pl_job *job, int threads, int vector_bytes);

#endif
