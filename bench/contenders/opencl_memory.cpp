// OpenCL devices and buffers for the driver, and the copy. Each returns NULL, or what went wrong.
#include "opencl_common.hpp"

#include <boost/compute/system.hpp>
#include <cstdio>
#include <stdexcept>

extern "C" {

const char *find_device(bool is_gpu, cl_device_id *found, char *name, size_t capacity) {
    return catching([=] {
        for (const compute::device &device : compute::system::devices()) {
            if (device.type() & (is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU)) {
                *found = device.id();
                std::snprintf(name, capacity, "%s", device.name().c_str());
                return;
            }
        }
        throw std::runtime_error(is_gpu ? "no OpenCL GPU" : "no OpenCL CPU device");
    });
}

// The queue lasts as long as the process.
const char *open_queue(cl_device_id id, void **queue) {
    return catching([=] {
        const compute::device device(id);
        *queue = new compute::command_queue(compute::context(device), device);
    });
}

const char *buffer_new(void *handle, size_t bytes, cl_mem *created) {
    return finishing(handle, [=](auto &queue) {
        const compute::buffer buffer(queue.get_context(), bytes);
        *created = buffer.get();
        clRetainMemObject(*created);
    });
}

const char *buffer_write(void *handle, void *buffer, const void *from, size_t bytes) {
    return finishing(handle, [=](auto &queue) {
        queue.enqueue_write_buffer(buffer_of(buffer), 0, bytes, from);
    });
}

const char *buffer_fill(void *handle, void *buffer, int byte, size_t bytes) {
    const auto pattern = static_cast<uint8_t>(byte);
    return finishing(handle, [=](auto &queue) {
        queue.enqueue_fill_buffer(buffer_of(buffer), &pattern, sizeof pattern, 0, bytes);
    });
}

const char *buffer_equal(void *handle, void *buffer, const void *expected, size_t bytes,
                         bool *equal) {
    *equal = true;
    if (bytes == 0)
        return nullptr; // OpenCL refuses to map nothing.
    return finishing(handle, [=](auto &queue) {
        void *mapped = queue.enqueue_map_buffer(buffer_of(buffer), CL_MAP_READ, 0, bytes);
        *equal = memcmp(mapped, expected, bytes) == 0;
        queue.enqueue_unmap_buffer(buffer_of(buffer), mapped);
    });
}

const char *buffer_copy_part(void *handle, void *to, const void *from, size_t offset,
                             size_t bytes) {
    return finishing(handle, [=](auto &queue) {
        queue.enqueue_copy_buffer(buffer_of(from), buffer_of(to), offset, 0, bytes);
    });
}

const char *buffer_copy(bench_job *job) {
    return buffer_copy_part(job->queue, job->out[0], job->in[0], 0, job->in_bytes);
}

} // extern "C"
