// Thrust's scatter, and two ways to the histogram that it lacks, under the default policy.
#include "cuda_common.cuh"

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/for_each.h>
#include <thrust/scatter.h>
#include <thrust/sort.h>

namespace {

struct is_not_negative {
    __host__ __device__ bool operator()(int32_t x) const {
        return x >= 0;
    }
};

struct count_if_not_negative {
    uint32_t *counts;
    __device__ void operator()(int32_t sample) const {
        if (sample >= 0)
            atomicAdd(counts + sample, 1U);
    }
};

auto mapped(const bench_job *job) {
    return thrust::make_transform_iterator(input<int32_t>(job), top_nine_bits());
}

template <class Input> const char *count_with_atomics(bench_job *job, Input samples) {
    uint32_t *counts = output<uint32_t>(job);
    return catching([=] {
        thrust::fill_n(thrust::device, counts, job->room, 0U);
        thrust::for_each_n(thrust::device, samples, job->count, count_if_not_negative{counts});
    });
}

template <class Sample> void count_by_sorting(bench_job *job, Sample *first, Sample *last) {
    uint32_t *counts = output<uint32_t>(job);
    const thrust::counting_iterator<uint32_t> bins(0);
    thrust::sort(thrust::device, first, last);
    thrust::upper_bound(thrust::device, first, last, bins, bins + job->room, counts);
    thrust::adjacent_difference(thrust::device, counts, counts + job->room, counts);
}

template <class Sample> const char *copy_and_count(bench_job *job) {
    const int32_t *in = input<int32_t>(job);
    auto *copy = static_cast<Sample *>(job->spare);
    return catching([=] {
        count_by_sorting(job, copy, thrust::copy(thrust::device, in, in + job->count, copy));
    });
}

} // namespace

extern "C" {

const char *thrust_atomic_histogram(bench_job *job) {
    return count_with_atomics(job, input<int32_t>(job));
}

const char *thrust_atomic_filtered_histogram(bench_job *job) {
    return count_with_atomics(job, mapped(job));
}

// Bytes sort in a quarter of the passes.
const char *thrust_sorting_histogram(bench_job *job) {
    return job->room <= 256 ? copy_and_count<uint8_t>(job) : copy_and_count<uint32_t>(job);
}

const char *thrust_sorting_filtered_histogram(bench_job *job) {
    const auto in = mapped(job);
    auto *kept = static_cast<uint8_t *>(job->spare);
    return catching([=] {
        auto *end = thrust::copy_if(thrust::device, in, in + job->count, kept, is_not_negative());
        count_by_sorting(job, kept, end);
    });
}

// Right only for a permutation: it clears no holes, and any of a slot's rows may win.
const char *thrust_scatter(bench_job *job) {
    const int32_t *places = input<int32_t>(job, 0), *values = input<int32_t>(job, 1);
    return catching([=] {
        thrust::scatter(thrust::device, values, values + job->count, places, output<int32_t>(job));
    });
}

} // extern "C"
