/* The timed loop. It is in C so that no call pays for the way in from Python. */
#include "job.h"

#include <time.h>

const char *repeat(bench_contender *contender, bench_job *job, size_t calls, double *seconds) {
    const char *error = NULL;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t call = 0; call < calls && !error; call++)
        error = contender(job);
    clock_gettime(CLOCK_MONOTONIC, &end);
    *seconds = (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
    return error;
}
