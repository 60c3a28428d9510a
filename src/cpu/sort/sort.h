/* Sorts on the host's cores. */
#ifndef PLAIT_CPU_SORT_SORT_H
#define PLAIT_CPU_SORT_SORT_H

#include "cpu/cpu.h"
#include "lang/whole.h"

/* All the views are on the host. Uses at most `threads` threads, and fewer where that is faster.
 * Sets `*scratch` to the bytes of working memory that it used. */
plait_status pl_cpu_sort(pl_cpu *cpu, const pl_sort *sort, int threads, size_t *scratch);

#endif
