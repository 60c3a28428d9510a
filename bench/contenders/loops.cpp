// Peers that need only the compiler: loops, OpenMP and copies.
#include "job.h"
#include "simd_loops.hpp"

#include <algorithm>
#include <cstring>
#include <omp.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

namespace {

template <class T> const char *scan(bench_job *job) {
    simd_scan(static_cast<const T *>(job->in[0]), static_cast<T *>(job->out[0]), job->count, T{});
    return nullptr;
}

#if defined(__AVX512F__)
using vector = __m512i;
void stream(vector *to, vector value) {
    _mm512_stream_si512(to, value);
}
#elif defined(__AVX__)
using vector = __m256i;
void stream(vector *to, vector value) {
    _mm256_stream_si256(to, value);
}
#elif defined(__SSE2__)
using vector = __m128i;
void stream(vector *to, vector value) {
    _mm_stream_si128(to, value);
}
#else
// Arm cores notice a run of stores and stream it unasked.
using vector = int __attribute__((vector_size(16)));
void stream(vector *to, vector value) {
    *to = value;
}
#endif

// Both ends must be aligned to a vector.
void *streaming_memcpy(void *to, const void *from, size_t bytes) {
    auto *out = static_cast<vector *>(to);
    const auto *in = static_cast<const vector *>(from);
    const size_t vectors = bytes / sizeof(vector);
#pragma GCC unroll 4
    for (size_t i = 0; i < vectors; i++)
        stream(out + i, in[i]);
    std::memcpy(out + vectors, in + vectors, bytes % sizeof(vector));
#ifdef __SSE2__
    _mm_sfence();
#endif
    return to;
}

// Gives each thread a run of whole pages.
const char *copy_on_all_threads(bench_job *job, void *(*copy)(void *, const void *, size_t)) {
    constexpr size_t page = 4096;
#pragma omp parallel
    {
        const size_t share = (job->in_bytes / omp_get_num_threads() / page + 1) * page;
        const size_t begin = std::min(share * omp_get_thread_num(), job->in_bytes);
        copy(static_cast<char *>(job->out[0]) + begin,
             static_cast<const char *>(job->in[0]) + begin, std::min(share, job->in_bytes - begin));
    }
    return nullptr;
}

} // namespace

extern "C" {

const char *version() {
    return "C++ compiler " __VERSION__ ", -O3 -march=" BENCH_MARCH;
}

const char *copy_streaming(bench_job *job) {
    return copy_on_all_threads(job, streaming_memcpy);
}

const char *copy_threaded(bench_job *job) {
    return copy_on_all_threads(job, std::memcpy);
}

const char *copy_serial(bench_job *job) {
    std::memcpy(job->out[0], job->in[0], job->in_bytes);
    return nullptr;
}

const char *simd_scan_i32(bench_job *job) {
    return scan<wrapping_i32>(job);
}

const char *simd_scan_f32(bench_job *job) {
    return scan<float>(job);
}

const char *simd_reduce(bench_job *job) {
    *static_cast<wrapping_i32 *>(job->total) =
        simd_sum(static_cast<const wrapping_i32 *>(job->in[0]), job->count, wrapping_i32{});
    return nullptr;
}

const char *threaded_reduce(bench_job *job) {
    const auto *in = static_cast<const wrapping_i32 *>(job->in[0]);
    const size_t count = job->count;
    wrapping_i32 sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += in[i];
    *static_cast<wrapping_i32 *>(job->total) = sum;
    return nullptr;
}

// Stores every row and advances only past those kept, since a branch would miss half the time.
const char *branchless_map_filter_scan(bench_job *job) {
    const auto *in = static_cast<const wrapping_i32 *>(job->in[0]);
    auto *out = static_cast<wrapping_i32 *>(job->out[0]);
    size_t kept = 0;
    wrapping_i32 sum = 0;
    for (size_t i = 0; i < job->count; i++) {
        const wrapping_i32 mapped = 3 * in[i] + 1;
        const wrapping_i32 keep = static_cast<int32_t>(mapped) > 0;
        sum += mapped & -keep;
        out[kept] = sum;
        kept += keep;
    }
    job->kept = kept;
    return nullptr;
}

} // extern "C"
