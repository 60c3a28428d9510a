// CUB, with its temporary storage allocated beforehand and 32-bit offsets.
#include "cuda_common.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/transform_iterator.h>

namespace {

// Has `launch` write one value straight to pinned host memory, which saves a copy, and waits.
template <class T, class Launch> const char *fetch(T *result, Launch launch) {
    static T *pinned;
    static const cudaError_t allocated = cudaMallocHost(&pinned, sizeof(T));
    if (const char *error = finish(allocated == cudaSuccess ? launch(pinned) : allocated))
        return error;
    *result = *pinned;
    return nullptr;
}

template <class T> const char *scan(bench_job *job, const void *in, size_t count) {
    return finish(
        cub::DeviceScan::InclusiveSum(job->spare, job->spare_bytes, static_cast<const T *>(in),
                                      static_cast<T *>(job->out), static_cast<int>(count)));
}

template <class Input, class Predicate>
const char *keep_if(bench_job *job, Input in, Predicate keep) {
    return fetch(&job->kept, [=](size_t *kept) {
        return cub::DeviceSelect::If(job->spare, job->spare_bytes, in,
                                     static_cast<wrapping_i32 *>(job->out), kept,
                                     static_cast<int>(job->count), keep);
    });
}

} // namespace

extern "C" {

const char *cub_scan_i32(bench_job *job) {
    return scan<wrapping_i32>(job, job->in[0], job->count);
}

const char *cub_scan_f32(bench_job *job) {
    return scan<float>(job, job->in[0], job->count);
}

const char *cub_compact(bench_job *job) {
    return keep_if(job, static_cast<const wrapping_i32 *>(job->in[0]), is_nonzero());
}

const char *cub_reduce(bench_job *job) {
    return fetch(static_cast<wrapping_i32 *>(job->total), [=](wrapping_i32 *total) {
        return cub::DeviceReduce::Sum(job->spare, job->spare_bytes,
                                      static_cast<const wrapping_i32 *>(job->in[0]), total,
                                      static_cast<int>(job->count));
    });
}

// The scan takes its length from the host, so the count has to come back in between.
const char *cub_map_filter_scan(bench_job *job) {
    const auto mapped = thrust::make_transform_iterator(
        static_cast<const wrapping_i32 *>(job->in[0]), triple_plus_one());
    if (const char *error = keep_if(job, mapped, is_positive()))
        return error;
    return scan<wrapping_i32>(job, job->out, job->kept);
}

} // extern "C"
