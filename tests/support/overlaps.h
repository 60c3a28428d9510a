/* An input and an output that lie in one block. */
#ifndef TESTS_OVERLAPS_H
#define TESTS_OVERLAPS_H

#include "support/trial.h"

/* Shifted, interleaved and reversed. The trial binds `x` and then `y`, of one type. */
void check_every_overlap(plait_context *context, const trial *t);

#endif
