/* Sends values to slots, one row after another. */
#ifndef PLAIT_CPU_SCATTER_H
#define PLAIT_CPU_SCATTER_H

#include "lang/whole.h"

void pl_cpu_scatter(const pl_scatter *scatter);

/* Its two halves. The second also takes a tally's operators, and skips positions out of range. */
void pl_fill_slots(const pl_scatter *scatter);
void pl_scatter_rows(const pl_scatter *scatter);

#endif
