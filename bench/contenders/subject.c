/* plait, called as a user would call it. */
#include "job.h"

#include <dlfcn.h>
#include <stdio.h>

/* Names the file too, since another build can be swapped in. */
const char *version(void) {
    static char text[PATH_MAX];
    Dl_info library;
    dladdr(plait_version(), &library);
    (void)snprintf(text, sizeof text, "plait %s (%s)", plait_version(), library.dli_fname);
    return text;
}

int has_compiled(const plait_context *context) {
    return plait_read_counter(context, PLAIT_KERNELS_COMPILED) > 0;
}

/* Arrays get a module of their own, since choosing them at run time slows the shortest calls. */
#ifdef BENCH_ARRAYS
#define DATA(job, type, handle) plait_whole((plait_array *)(handle))
#else
#define DATA(job, type, first)                                        \
    ((job)->on_gpu ? PLAIT_DEVICE_SPAN((type *)(first), (job)->count) \
                   : PLAIT_SPAN((type *)(first), (job)->count))
#endif
#define INPUT(job, type, which) DATA(job, const type, (job)->in[which])
#define OUTPUT(job, type) DATA(job, type, (job)->out)
#define TOTAL(job, type) PLAIT_SPAN((type *)(job)->total, 1)

static const char *error_of(plait_status status) {
    return status == PLAIT_OK ? NULL : plait_error();
}

const char *scan_i32(bench_job *job) {
    return error_of(
        plait_scan(job->context, PLAIT_SUM, INPUT(job, int32_t, 0), OUTPUT(job, int32_t)));
}

const char *scan_f32(bench_job *job) {
    return error_of(plait_scan(job->context, PLAIT_SUM, INPUT(job, float, 0), OUTPUT(job, float)));
}

const char *compact(bench_job *job) {
    return error_of(
        plait_compact(job->context, INPUT(job, int32_t, 0), OUTPUT(job, int32_t), &job->kept));
}

const char *reduce(bench_job *job) {
    return error_of(
        plait_reduce(job->context, PLAIT_SUM, INPUT(job, int32_t, 0), TOTAL(job, int32_t)));
}

const char *map_filter_scan(bench_job *job) {
    return error_of(PLAIT_RUN(job->context, "3*x + 1 |> filter(it > 0) |> scan(sum)",
                              plait_in("x", INPUT(job, int32_t, 0)),
                              plait_out("out", OUTPUT(job, int32_t), &job->kept)));
}

const char *filter_square_sum(bench_job *job) {
    return error_of(PLAIT_RUN(job->context, "x |> filter(it > 0) |> map(it * it) |> reduce(sum)",
                              plait_in("x", INPUT(job, float, 0)),
                              plait_out("out", TOTAL(job, float), NULL)));
}

const char *add(bench_job *job) {
    return error_of(PLAIT_RUN(job->context, "a + b", plait_in("a", INPUT(job, int32_t, 0)),
                              plait_in("b", INPUT(job, int32_t, 1)),
                              plait_out("out", OUTPUT(job, int32_t), NULL)));
}
