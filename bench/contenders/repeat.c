/* The timed loop. It is in C so that no call pays for the way in from Python. */
#include "job.h"

const char *repeat(bench_contender *contender, bench_job *job, size_t calls) {
    const char *error = NULL;
    for (size_t call = 0; call < calls && !error; call++)
        error = contender(job);
    return error;
}
