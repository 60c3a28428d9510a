/* plait's sorts, and its work on runs of keys and on slots. */
#include "subject.h"

static const char *run_on_one(bench_job *job, const char *text) {
    return error_of(PLAIT_RUN(job->context, text, plait_in("k", IN(job, 0)),
                              plait_out("out", OUT(job, 0), &job->kept)));
}

static const char *run_on_two(bench_job *job, const char *text) {
    return error_of(PLAIT_RUN(job->context, text, plait_in("k", IN(job, 0)),
                              plait_in("v", IN(job, 1)),
                              plait_out("out", OUT(job, 0), &job->kept)));
}

static const char *run_giving_pairs(bench_job *job, const char *text) {
    return error_of(PLAIT_RUN(job->context, text, plait_in("k", IN(job, 0)),
                              plait_in("v", IN(job, 1)), plait_out("rk", OUT(job, 0), &job->kept),
                              plait_out("rv", OUT(job, 1), NULL)));
}

static const char *run_into_slots(bench_job *job, const char *text) {
    return error_of(PLAIT_RUN(job->context, text, plait_in("k", IN(job, 0)),
                              plait_in("v", IN(job, 1)), plait_in("n", PLAIT_SCALAR(job->room)),
                              plait_out("out", OUT(job, 0), &job->kept)));
}

const char *sort(bench_job *job) {
    return error_of(plait_sort(job->context, OUT(job, 0)));
}

const char *sort_pairs(bench_job *job) {
    return error_of(plait_sort_pairs(job->context, OUT(job, 0), OUT(job, 1)));
}

const char *sort_into(bench_job *job) {
    return run_on_one(job, "k |> sort");
}

const char *sort_pairs_into(bench_job *job) {
    return run_giving_pairs(job, "(rk, rv) = k |> sort |> map((it, v))");
}

/* Sums wrap, as the peers' do, only if nothing follows the reduction. The two make one pass. */
const char *keyed_reduce(bench_job *job) {
    return run_giving_pairs(job, "rv = v |> reduce(sum, by = k); rk = k |> unique");
}

const char *keyed_scan(bench_job *job) {
    return run_on_two(job, "v |> scan(sum, by = k)");
}

const char *unique(bench_job *job) {
    return run_on_one(job, "k |> unique");
}

const char *histogram(bench_job *job) {
    return error_of(PLAIT_RUN(job->context, "k |> histogram(n)", plait_in("k", IN(job, 0)),
                              plait_in("n", PLAIT_SCALAR(job->room)),
                              plait_out("out", OUT(job, 0), &job->kept)));
}

const char *filtered_keyed_reduce(bench_job *job) {
    return run_giving_pairs(job, "rv = 3*v + 1 |> filter(it > 0) |> reduce(sum, by = k); rk = k |> "
                                 "filter(3*v + 1 > 0) |> unique");
}

const char *filtered_keyed_scan(bench_job *job) {
    return run_on_two(job, "3*v + 1 |> filter(it > 0) |> scan(sum, by = k)");
}

const char *filtered_unique(bench_job *job) {
    return run_on_one(job, "3*k + 1 |> filter(it > 0) |> unique");
}

const char *filtered_histogram(bench_job *job) {
    return run_on_one(job, "k >> 23 |> filter(it >= 0) |> histogram(256)");
}

const char *group_sum(bench_job *job) {
    return run_into_slots(job, "v |> scatter(k, n, sum)");
}

const char *scatter(bench_job *job) {
    return run_into_slots(job, "v |> scatter(k, n)");
}

const char *expand(bench_job *job) {
    return run_on_two(job, "v |> expand(k)");
}

const char *search(bench_job *job) {
    return run_on_two(job, "search(k, v)");
}
