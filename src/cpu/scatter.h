/* Sends values to slots, one row after another. */
#ifndef PLAIT_CPU_SCATTER_H
#define PLAIT_CPU_SCATTER_H

#include "lang/whole.h"

/* Skips positions that are out of range as unsigned integers, and returns false if there were any.
 */
bool pl_cpu_scatter(const pl_scatter *scatter);

/* Its two halves. The second also takes a tally's operators. */
void pl_fill_slots(const pl_scatter *scatter);
bool pl_scatter_rows(const pl_scatter *scatter);

#endif
