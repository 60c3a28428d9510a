/* plait's scans, filters and reductions, and what the driver asks about the library. */
#include "subject.h"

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

const char *argmin(bench_job *job) {
    return error_of(PLAIT_RUN(job->context, "x |> argmin", plait_in("x", INPUT(job, float, 0)),
                              plait_out("out", TOTAL(job, int64_t), NULL)));
}

const char *affine_scan(bench_job *job) {
    const char *text =
        "(a, b) |> scan((left.0 * right.0, left.1 * right.0 + right.1), (1, 0)) |> map(it.1)";
    return error_of(PLAIT_RUN(job->context, text, plait_in("a", INPUT(job, int32_t, 0)),
                              plait_in("b", INPUT(job, int32_t, 1)),
                              plait_out("out", OUTPUT(job, int32_t), NULL)));
}
