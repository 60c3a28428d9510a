#ifndef PLAIT_CORE_THREADS_H
#define PLAIT_CORE_THREADS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

int pl_default_threads(void);

/* Calls `work` on each thread of a team of at most `threads`, and returns when all are done. */
void pl_in_parallel(int threads, void (*work)(void *shared, int thread, int team), void *shared);

int64_t pl_nanoseconds(void);

void pl_wait_for_turn(const _Atomic size_t *turn, size_t mine);

#endif
