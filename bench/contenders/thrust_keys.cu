// Thrust's sorts, and its work on runs of keys, under the default policy.
#include "cuda_common.cuh"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

namespace {

template <class Value>
void reduce_runs(bench_job *job, const int32_t *keys, const Value *values, size_t count) {
    int32_t *run_keys = output<int32_t>(job, 0);
    const auto ends = thrust::reduce_by_key(thrust::device, keys, keys + count, values, run_keys,
                                            output<Value>(job, 1));
    job->kept = ends.first - run_keys;
}

template <class Value>
void scan_runs(bench_job *job, const int32_t *keys, const Value *values, size_t count) {
    thrust::inclusive_scan_by_key(thrust::device, keys, keys + count, values, output<Value>(job));
    job->kept = count;
}

void first_of_runs(bench_job *job, const int32_t *keys, size_t count) {
    int32_t *out = output<int32_t>(job);
    job->kept = thrust::unique_copy(thrust::device, keys, keys + count, out) - out;
}

struct has_positive_value {
    __host__ __device__ bool operator()(thrust::tuple<int32_t, wrapping_i32> row) const {
        return is_positive()(thrust::get<1>(row));
    }
};

auto mapped(const bench_job *job, int which) {
    return thrust::make_transform_iterator(input<wrapping_i32>(job, which), triple_plus_one());
}

// Maps and filters into the spare memory in one call, and gives `work` what is kept. No iterator
// can do without that copy, as dropping a whole run may join its neighbours.
template <class Work> const char *on_kept_rows(bench_job *job, Work work) {
    int32_t *keys = static_cast<int32_t *>(job->spare), *values = keys + job->count;
    const auto in = thrust::make_zip_iterator(input<int32_t>(job, 0), mapped(job, 1));
    const auto out = thrust::make_zip_iterator(keys, values);
    return catching([=] {
        const auto end =
            thrust::copy_if(thrust::device, in, in + job->count, out, has_positive_value());
        work(job, keys, values, end - out);
    });
}

} // namespace

extern "C" {

const char *thrust_sort(bench_job *job) {
    uint32_t *keys = output<uint32_t>(job);
    return catching([=] { thrust::sort(thrust::device, keys, keys + job->count); });
}

const char *thrust_sort_pairs(bench_job *job) {
    uint32_t *keys = output<uint32_t>(job, 0), *values = output<uint32_t>(job, 1);
    return catching(
        [=] { thrust::stable_sort_by_key(thrust::device, keys, keys + job->count, values); });
}

const char *thrust_keyed_reduce(bench_job *job) {
    return with_type<int32_t, float>(job->in_types[1], [=](auto value) {
        const auto *values = input<decltype(value)>(job, 1);
        return catching([=] { reduce_runs(job, input<int32_t>(job), values, job->count); });
    });
}

const char *thrust_keyed_scan(bench_job *job) {
    return with_type<int32_t, float>(job->in_types[1], [=](auto value) {
        const auto *values = input<decltype(value)>(job, 1);
        return catching([=] { scan_runs(job, input<int32_t>(job), values, job->count); });
    });
}

const char *thrust_unique(bench_job *job) {
    return catching([=] { first_of_runs(job, input<int32_t>(job), job->count); });
}

const char *thrust_filtered_keyed_reduce(bench_job *job) {
    return on_kept_rows(job, reduce_runs<int32_t>);
}

const char *thrust_filtered_keyed_scan(bench_job *job) {
    return on_kept_rows(job, scan_runs<int32_t>);
}

const char *thrust_filtered_unique(bench_job *job) {
    const auto in = mapped(job, 0);
    auto *kept = static_cast<int32_t *>(job->spare);
    return catching([=] {
        const auto *end = thrust::copy_if(thrust::device, in, in + job->count, kept, is_positive());
        first_of_runs(job, kept, end - kept);
    });
}

const char *thrust_search(bench_job *job) {
    const int32_t *sorted = input<int32_t>(job, 0), *sought = input<int32_t>(job, 1);
    return catching([=] {
        thrust::lower_bound(thrust::device, sorted, sorted + job->count, sought,
                            sought + job->count, output<int64_t>(job));
    });
}

} // extern "C"
