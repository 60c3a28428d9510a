// Thrust's scans, filters and reductions. Under the default policy, each call allocates what it
// needs and waits.
#include "cuda_common.cuh"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

namespace {

template <class T> const char *scan(bench_job *job) {
    const auto *in = static_cast<const T *>(job->in[0]);
    auto *out = static_cast<T *>(job->out[0]);
    return catching([=] { thrust::inclusive_scan(thrust::device, in, in + job->count, out); });
}

// Does `work` on host data, by way of three device buffers carved from the spare memory.
const char *with_copies(bench_contender *work, bench_job *job) {
    auto *buffers = static_cast<wrapping_i32 *>(job->spare);
    bench_job on_gpu = *job;
    on_gpu.in[0] = buffers;
    on_gpu.out[0] = buffers + job->count;
    on_gpu.spare = buffers + 2 * job->count;
    on_gpu.kept = job->count;
    if (const char *error =
            error_of(cudaMemcpy(buffers, job->in[0], job->in_bytes, cudaMemcpyHostToDevice)))
        return error;
    if (const char *error = work(&on_gpu))
        return error;
    job->kept = on_gpu.kept;
    return error_of(cudaMemcpy(job->out[0], on_gpu.out[0], job->kept * sizeof *buffers,
                               cudaMemcpyDeviceToHost));
}

} // namespace

extern "C" {

const char *thrust_scan_i32(bench_job *job) {
    return scan<wrapping_i32>(job);
}

const char *thrust_scan_f32(bench_job *job) {
    return scan<float>(job);
}

const char *thrust_compact(bench_job *job) {
    const auto *in = static_cast<const wrapping_i32 *>(job->in[0]);
    auto *out = static_cast<wrapping_i32 *>(job->out[0]);
    return catching([=] {
        job->kept = thrust::copy_if(thrust::device, in, in + job->count, out, is_nonzero()) - out;
    });
}

const char *thrust_reduce(bench_job *job) {
    const auto *in = static_cast<const wrapping_i32 *>(job->in[0]);
    auto *total = static_cast<wrapping_i32 *>(job->total);
    return catching([=] { *total = thrust::reduce(thrust::device, in, in + job->count); });
}

const char *thrust_map_filter_scan(bench_job *job) {
    const auto *in = static_cast<const wrapping_i32 *>(job->in[0]);
    auto *mapped = static_cast<wrapping_i32 *>(job->spare);
    auto *out = static_cast<wrapping_i32 *>(job->out[0]);
    return catching([=] {
        thrust::transform(thrust::device, in, in + job->count, mapped, triple_plus_one());
        auto *end =
            thrust::copy_if(thrust::device, mapped, mapped + job->count, out, is_positive());
        thrust::inclusive_scan(thrust::device, out, end, out);
        job->kept = end - out;
    });
}

const char *thrust_argmin(bench_job *job) {
    const float *in = input<float>(job);
    auto *position = static_cast<int64_t *>(job->total);
    return catching(
        [=] { *position = thrust::min_element(thrust::device, in, in + job->count) - in; });
}

const char *thrust_affine_scan(bench_job *job) {
    const auto in = affine_input(job);
    return catching([=] {
        thrust::inclusive_scan(thrust::device, in, in + job->count, affine_output(job), compose());
    });
}

const char *thrust_host_scan_i32(bench_job *job) {
    return with_copies(thrust_scan_i32, job);
}

const char *thrust_host_map_filter_scan(bench_job *job) {
    return with_copies(thrust_map_filter_scan, job);
}

} // extern "C"
