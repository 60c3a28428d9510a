// How CUB is called: with its temporary storage allocated beforehand, and 32-bit offsets.
#pragma once

#include "cuda_common.cuh"

// Shared by all of CUB's calls. It only grows.
inline void *cub_storage;
inline size_t cub_storage_bytes;

inline int rows(const bench_job *job) {
    return static_cast<int>(job->count);
}

// Gives `launch` storage and its size, and waits. Only a check asks CUB how much it needs.
template <class Launch> const char *with_storage(const bench_job *job, Launch launch) {
    size_t needed = 0;
    if (job->untimed) {
        if (const char *error = error_of(launch(nullptr, needed)))
            return error;
    }
    if (needed > cub_storage_bytes) {
        void *larger;
        if (const char *error = error_of(cudaMalloc(&larger, needed)))
            return error;
        cudaFree(cub_storage);
        cub_storage = larger;
        cub_storage_bytes = needed;
    }
    size_t bytes = cub_storage_bytes;
    return finish(launch(cub_storage, bytes));
}

// The same, with one value for `launch` to write straight to pinned host memory, which saves a
// copy.
template <class T, class Launch> const char *fetch(const bench_job *job, T *result, Launch launch) {
    static T *pinned;
    static const cudaError_t allocated = cudaMallocHost(&pinned, sizeof(T));
    if (allocated != cudaSuccess)
        return error_of(allocated);
    const char *error = with_storage(
        job, [=](void *storage, size_t &bytes) { return launch(storage, bytes, pinned); });
    *result = *pinned;
    return error;
}
