// Replaces a Thrust call with plait in an ordinary CUDA program, and compares the two results.
#include <plait/plait.h>

#include <cstdio>
#include <cstdlib>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

constexpr int EXIT_SKIPPED = 77;
constexpr unsigned COUNT = 10'000'019, BLOCK = 256;

static void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(EXIT_FAILURE);
    }
}

static void check(plait_status status) {
    if (status != PLAIT_OK) {
        std::fprintf(stderr, "plait: %s\n", plait_error());
        std::exit(EXIT_FAILURE);
    }
}

// The program's own work: the lengths of some records, from 1 to 100.
__global__ void measure_records(unsigned *lengths, unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        lengths[i] = i * 2654435761U % 100 + 1;
}

static bool offsets_agree(plait_context *context, cudaStream_t stream) {
    thrust::device_vector<unsigned> lengths(COUNT), by_plait(COUNT), by_thrust(COUNT);
    // The vectors are zeroed on the default stream, which a non-blocking stream does not wait for.
    check(cudaDeviceSynchronize());

    measure_records<<<(COUNT + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(lengths.data().get(), COUNT);
    check(cudaGetLastError());

    // No wait is needed, since plait's work joins the same stream. It is done when this returns.
    check(plait_exscan(context, PLAIT_SUM, PLAIT_DEVICE_SPAN(lengths.data().get(), COUNT),
                       PLAIT_DEVICE_SPAN(by_plait.data().get(), COUNT)));

    // The call that it replaces.
    const auto on_stream = thrust::cuda::par.on(stream);
    thrust::exclusive_scan(on_stream, lengths.begin(), lengths.end(), by_thrust.begin());

    return thrust::equal(on_stream, by_plait.begin(), by_plait.end(), by_thrust.begin());
}

int main() {
    int gpus;
    if (const cudaError_t status = cudaGetDeviceCount(&gpus); status != cudaSuccess) {
        std::printf("skipped, as there is no CUDA GPU: %s\n", cudaGetErrorString(status));
        return EXIT_SKIPPED;
    }

    cudaStream_t stream;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    plait_options options{};
    options.size = sizeof options;
    options.cuda_stream = stream;
    plait_context *context;
    check(plait_open_with("cuda", &options, &context));

    const bool agree = offsets_agree(context, stream);
    std::printf("plait and Thrust %s on %u offsets\n", agree ? "agree" : "DISAGREE", COUNT);

    plait_close(context);
    check(cudaStreamDestroy(stream));
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
