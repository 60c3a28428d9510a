// CUB's scans, selections and reductions.
#include "cub_common.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace {

template <class T> const char *scan(bench_job *job, const T *in, size_t count) {
    return with_storage(job, [=](void *storage, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(storage, bytes, in, output<T>(job),
                                             static_cast<int>(count));
    });
}

template <class Input, class Predicate>
const char *keep_if(bench_job *job, Input in, Predicate keep) {
    return fetch(job, &job->kept, [=](void *storage, size_t &bytes, size_t *kept) {
        return cub::DeviceSelect::If(storage, bytes, in, output<wrapping_i32>(job), kept, rows(job),
                                     keep);
    });
}

} // namespace

extern "C" {

const char *cub_scan_i32(bench_job *job) {
    return scan(job, input<wrapping_i32>(job), job->count);
}

const char *cub_scan_f32(bench_job *job) {
    return scan(job, input<float>(job), job->count);
}

const char *cub_compact(bench_job *job) {
    return keep_if(job, input<wrapping_i32>(job), is_nonzero());
}

const char *cub_reduce(bench_job *job) {
    auto *result = static_cast<wrapping_i32 *>(job->total);
    return fetch(job, result, [=](void *storage, size_t &bytes, wrapping_i32 *total) {
        return cub::DeviceReduce::Sum(storage, bytes, input<wrapping_i32>(job), total, rows(job));
    });
}

// The scan takes its length from the host, so the count has to come back in between.
const char *cub_map_filter_scan(bench_job *job) {
    const auto mapped =
        thrust::make_transform_iterator(input<wrapping_i32>(job), triple_plus_one());
    if (const char *error = keep_if(job, mapped, is_positive()))
        return error;
    return scan(job, output<wrapping_i32>(job), job->kept);
}

const char *cub_argmin(bench_job *job) {
    auto *result = static_cast<int64_t *>(job->total);
    auto *least = static_cast<float *>(job->spare);
    return fetch(job, result, [=](void *storage, size_t &bytes, int64_t *position) {
        return cub::DeviceReduce::ArgMin(storage, bytes, input<float>(job), least, position,
                                         rows(job));
    });
}

const char *cub_affine_scan(bench_job *job) {
    return with_storage(job, [=](void *storage, size_t &bytes) {
        return cub::DeviceScan::InclusiveScan(storage, bytes, affine_input(job), affine_output(job),
                                              compose(), rows(job));
    });
}

} // extern "C"
