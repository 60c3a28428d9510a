// What the CUDA peers share.
#pragma once

#include "catching.hpp"
#include "job.h"

#include <cuda_runtime.h>

inline const char *error_of(cudaError_t status) {
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

// Waits for work that was queued on the default stream with this status.
inline const char *finish(cudaError_t queued) {
    return error_of(queued == cudaSuccess ? cudaStreamSynchronize(nullptr) : queued);
}

struct is_nonzero {
    __host__ __device__ bool operator()(wrapping_i32 x) const {
        return x != 0;
    }
};

struct is_positive {
    __host__ __device__ bool operator()(wrapping_i32 x) const {
        return static_cast<int32_t>(x) > 0;
    }
};

struct triple_plus_one {
    __host__ __device__ wrapping_i32 operator()(wrapping_i32 x) const {
        return 3 * x + 1;
    }
};
