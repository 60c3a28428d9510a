/* What the driver hands to a contender. bench/job.py mirrors the struct. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <plait/plait.h>

enum { BENCH_COLUMNS = 2 };

/* Work that is done in place finds its input in `out`. */
typedef struct bench_job {
    size_t count; /* elements in each input */
    const void *in[BENCH_COLUMNS];
    plait_type in_types[BENCH_COLUMNS];
    size_t in_bytes; /* of the first input */
    size_t room;     /* elements in each output; the slots of a scatter or a histogram */
    void *out[BENCH_COLUMNS];
    plait_type out_types[BENCH_COLUMNS];
    size_t kept;  /* set by work that may not fill the room */
    void *total;  /* host memory for the result of a reduction */
    void *spare;  /* working memory for the peers, at least as large as all the inputs */
    bool untimed; /* the call is a check, as a contender's first always is */
    plait_context *context;
    bool on_gpu; /* `in` and `out` are CUDA pointers */
    void *queue; /* for the OpenCL peers, to whom they are cl_mem handles */
} bench_job;

/* Does the work once and waits for it. Returns NULL, or what went wrong. */
typedef const char *bench_contender(bench_job *job);

/* Peers add i32 as unsigned: the same instructions, and overflow wraps as it does in plait. */
typedef uint32_t wrapping_i32;

#endif
