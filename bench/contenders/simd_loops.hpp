// `omp simd` loops over one range: peers by themselves, and the leaves of oneTBB's algorithms.
#pragma once

#include <cstddef>

template <class T> T simd_sum(const T *in, size_t count, T sum) {
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += in[i];
    return sum;
}

template <class T> T simd_scan(const T *in, T *out, size_t count, T sum) {
#pragma omp simd reduction(inscan, + : sum)
    for (size_t i = 0; i < count; i++) {
        sum += in[i];
#pragma omp scan inclusive(sum)
        out[i] = sum;
    }
    return sum;
}
