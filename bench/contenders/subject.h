/* A job's buffers as plait's data, so that plait is called as a user would call it. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "job.h"

/* Arrays get a module of their own, since choosing them at run time slows the shortest calls. */
#ifdef BENCH_ARRAYS
#define DATA(job, type, handle, count) plait_whole((plait_array *)(handle))
#define COLUMN DATA
#else
#define DATA(job, type, first, count) \
    ((job)->on_gpu ? PLAIT_DEVICE_SPAN((type *)(first), count) : PLAIT_SPAN((type *)(first), count))
#define COLUMN(job, type, first, count) \
    ((job)->on_gpu ? plait_device_span(type, first, count) : plait_span(type, first, count))
#endif

/* Of a C type. */
#define INPUT(job, type, which) DATA(job, const type, (job)->in[which], (job)->count)
#define OUTPUT(job, type) DATA(job, type, (job)->out[0], (job)->room)
#define TOTAL(job, type) PLAIT_SPAN((type *)(job)->total, 1)

/* Of the type that the job names, for calls that serve several. */
#define IN(job, which) COLUMN(job, (job)->in_types[which], (job)->in[which], (job)->count)
#define OUT(job, which) COLUMN(job, (job)->out_types[which], (job)->out[which], (job)->room)

static inline const char *error_of(plait_status status) {
    return status == PLAIT_OK ? NULL : plait_error();
}

#endif
