/* What the driver hands to a contender. bench/job.py mirrors the struct. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <plait/plait.h>

typedef struct bench_job {
    size_t count; /* elements in each input, and room in `out` */
    const void *in[2];
    size_t in_bytes; /* of each input */
    void *out;
    size_t kept; /* set by work that filters */
    void *total; /* host memory for the result of a reduction */
    void *spare; /* working memory for peers that ask for it, larger than an input */
    size_t spare_bytes;
    plait_context *context;
    bool on_gpu; /* `in` and `out` are CUDA pointers */
    void *queue; /* for the OpenCL peers, to whom they are cl_mem handles */
} bench_job;

/* Does the work once and waits for it. Returns NULL, or what went wrong. */
typedef const char *bench_contender(bench_job *job);

/* Peers add i32 as unsigned: the same instructions, and overflow wraps as it does in plait. */
typedef uint32_t wrapping_i32;

#endif
