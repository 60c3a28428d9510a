// GPU memory for the driver, and the copy. Each function returns NULL, or what went wrong.
#include "cuda_common.cuh"

#include <cstdio>
#include <cuda/std/functional>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/version.h>

extern "C" {

const char *version() {
    static char text[64];
    std::snprintf(text, sizeof text, "CUDA %d.%d, CCCL %d.%d.%d", __CUDACC_VER_MAJOR__,
                  __CUDACC_VER_MINOR__, THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION,
                  THRUST_SUBMINOR_VERSION);
    return text;
}

const char *gpu_name(char *name, size_t capacity) {
    cudaDeviceProp properties{};
    const cudaError_t status = cudaGetDeviceProperties(&properties, 0);
    std::snprintf(name, capacity, "%s", properties.name);
    return error_of(status);
}

const char *gpu_allocate(void **address, size_t bytes) {
    return error_of(cudaMalloc(address, bytes));
}

const char *gpu_free(void *address) {
    return error_of(cudaFree(address));
}

const char *gpu_upload(void *to, const void *from, size_t bytes) {
    return finish(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

const char *gpu_fill(void *address, int byte, size_t bytes) {
    return finish(cudaMemset(address, byte, bytes));
}

// Compares on the GPU, as a download of each result would take longer than all the timing.
const char *gpu_equal(const uint8_t *a, const uint8_t *b, size_t bytes, bool *equal) {
    return catching([=] {
        *equal =
            thrust::inner_product(thrust::device, a, a + bytes, b, true,
                                  cuda::std::logical_and<bool>(), cuda::std::equal_to<uint8_t>());
    });
}

const char *gpu_copy_bytes(void *to, const void *from, size_t bytes) {
    return finish(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice));
}

const char *gpu_copy(bench_job *job) {
    return gpu_copy_bytes(job->out[0], job->in[0], job->in_bytes);
}

} // extern "C"
