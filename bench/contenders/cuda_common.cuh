// What the CUDA peers share.
#pragma once

#include "catching.hpp"
#include "columns.hpp"

#include <cuda_runtime.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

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

// Gives -256 to 255.
struct top_nine_bits {
    __host__ __device__ int32_t operator()(int32_t x) const {
        return x >> 23;
    }
};

// The map from y to y * factor + offset.
struct affine {
    wrapping_i32 factor, offset;
};

struct compose {
    __host__ __device__ affine operator()(affine left, affine right) const {
        return {left.factor * right.factor, left.offset * right.factor + right.offset};
    }
};

struct affine_in_row {
    const wrapping_i32 *factors, *offsets;
    __host__ __device__ affine operator()(int row) const {
        return {factors[row], offsets[row]};
    }
};

struct offset_of {
    __host__ __device__ wrapping_i32 operator()(affine map) const {
        return map.offset;
    }
};

inline auto affine_input(const bench_job *job) {
    const affine_in_row load{input<wrapping_i32>(job, 0), input<wrapping_i32>(job, 1)};
    return thrust::make_transform_iterator(thrust::make_counting_iterator(0), load);
}

inline auto affine_output(const bench_job *job) {
    return thrust::make_transform_output_iterator(output<wrapping_i32>(job), offset_of());
}
