// CUB's sorts, its work on runs of keys, and its histogram.
#include "cub_common.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace {

template <class Key> const char *sort_keys(bench_job *job, Key) {
    return with_storage(job, [=](void *storage, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(storage, bytes, input<Key>(job), output<Key>(job),
                                              rows(job));
    });
}

template <class Value> const char *reduce_by_key(bench_job *job, Value) {
    return fetch(job, &job->kept, [=](void *storage, size_t &bytes, size_t *runs) {
        return cub::DeviceReduce::ReduceByKey(
            storage, bytes, input<int32_t>(job, 0), output<int32_t>(job, 0), input<Value>(job, 1),
            output<Value>(job, 1), runs, cuda::std::plus<>(), rows(job));
    });
}

template <class Value> const char *scan_by_key(bench_job *job, Value) {
    return with_storage(job, [=](void *storage, size_t &bytes) {
        return cub::DeviceScan::InclusiveSumByKey(storage, bytes, input<int32_t>(job, 0),
                                                  input<Value>(job, 1), output<Value>(job),
                                                  rows(job));
    });
}

// Samples outside the bins are dropped. The counters have 32 bits, for which atomics are fastest.
template <class Input> const char *count_samples(bench_job *job, Input samples) {
    const int bins = static_cast<int>(job->room);
    return with_storage(job, [=](void *storage, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(storage, bytes, samples, output<uint32_t>(job),
                                                   bins + 1, 0, bins, rows(job));
    });
}

} // namespace

extern "C" {

const char *cub_sort_into(bench_job *job) {
    return with_type<uint32_t, uint64_t, float>(job->in_types[0],
                                                [=](auto key) { return sort_keys(job, key); });
}

const char *cub_sort_pairs_into(bench_job *job) {
    return with_storage(job, [=](void *storage, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, input<uint32_t>(job, 0),
                                               output<uint32_t>(job, 0), input<uint32_t>(job, 1),
                                               output<uint32_t>(job, 1), rows(job));
    });
}

const char *cub_keyed_reduce(bench_job *job) {
    return with_type<int32_t, float>(job->in_types[1],
                                     [=](auto value) { return reduce_by_key(job, value); });
}

const char *cub_keyed_scan(bench_job *job) {
    return with_type<int32_t, float>(job->in_types[1],
                                     [=](auto value) { return scan_by_key(job, value); });
}

const char *cub_unique(bench_job *job) {
    return fetch(job, &job->kept, [=](void *storage, size_t &bytes, size_t *runs) {
        return cub::DeviceSelect::Unique(storage, bytes, input<int32_t>(job), output<int32_t>(job),
                                         runs, rows(job));
    });
}

const char *cub_histogram(bench_job *job) {
    return count_samples(job, input<int32_t>(job));
}

const char *cub_filtered_histogram(bench_job *job) {
    return count_samples(job,
                         thrust::make_transform_iterator(input<int32_t>(job), top_nine_bits()));
}

} // extern "C"
