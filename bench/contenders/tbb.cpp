// oneTBB, and the standard library's parallel algorithms, which run on it.
#include "job.h"
#include "simd_loops.hpp"

#include <execution>
#include <functional>
#include <numeric>
#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/version.h>
#include <string>

namespace {

template <class T> const char *tbb_scan(bench_job *job) {
    using range = tbb::blocked_range<size_t>;
    // A task must be worth the microsecond that it takes to steal.
    constexpr size_t grain = 16384;
    const auto *in = static_cast<const T *>(job->in[0]);
    auto *out = static_cast<T *>(job->out[0]);
    const auto scan_part = [=](const range &part, T sum, bool is_final) {
        return is_final ? simd_scan(in + part.begin(), out + part.begin(), part.size(), sum)
                        : simd_sum(in + part.begin(), part.size(), sum);
    };
    tbb::parallel_scan(range(0, job->count, grain), T{}, scan_part, std::plus<T>());
    return nullptr;
}

// With std::plus<T> and a first value, libstdc++ takes its vectorised path.
template <class T> const char *std_scan(bench_job *job) {
    const auto *in = static_cast<const T *>(job->in[0]);
    std::inclusive_scan(std::execution::par_unseq, in, in + job->count,
                        static_cast<T *>(job->out[0]), std::plus<T>(), T{});
    return nullptr;
}

} // namespace

extern "C" {

const char *version() {
    static const std::string text = std::string("oneTBB ") + TBB_runtime_version();
    return text.c_str();
}

const char *tbb_scan_i32(bench_job *job) {
    return tbb_scan<wrapping_i32>(job);
}

const char *tbb_scan_f32(bench_job *job) {
    return tbb_scan<float>(job);
}

const char *std_scan_i32(bench_job *job) {
    return std_scan<wrapping_i32>(job);
}

const char *std_scan_f32(bench_job *job) {
    return std_scan<float>(job);
}

const char *std_reduce(bench_job *job) {
    const auto *in = static_cast<const wrapping_i32 *>(job->in[0]);
    *static_cast<wrapping_i32 *>(job->total) =
        std::reduce(std::execution::par_unseq, in, in + job->count);
    return nullptr;
}

} // extern "C"
