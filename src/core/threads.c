#include "core/threads.h"

#include "core/process.h"

#include <omp.h>
#include <sched.h>
#include <time.h>

/* A few microseconds. After that the thread whose turn it is may be waiting for this core. */
enum { SPINS = 4000 };

int pl_default_threads(void) {
    return omp_get_max_threads();
}

void pl_in_parallel(int threads, void (*work)(void *shared, int thread, int team), void *shared) {
    /* A forked child has OpenMP's pool but none of its threads, and would wait for ever. */
    if (pl_fork_depth() > 0) {
        work(shared, 0, 1);
        return;
    }
#pragma omp parallel num_threads(threads)
    work(shared, omp_get_thread_num(), omp_get_num_threads());
}

int64_t pl_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

void pl_wait_for_turn(const _Atomic size_t *turn, size_t mine) {
    for (unsigned spins = 0; atomic_load_explicit(turn, memory_order_acquire) != mine; spins++) {
        if (spins >= SPINS)
            sched_yield();
    }
}
