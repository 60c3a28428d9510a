// What the OpenCL peers share.
#pragma once

#include "catching.hpp"
#include "job.h"

#include <boost/compute/buffer.hpp>
#include <boost/compute/command_queue.hpp>

namespace compute = boost::compute;

inline compute::buffer buffer_of(const void *handle) {
    return compute::buffer(static_cast<cl_mem>(const_cast<void *>(handle)));
}

// Gives `work` the queue that open_queue made, and waits for what it puts there.
template <class Work> const char *finishing(void *handle, Work work) {
    return catching([=] {
        auto &queue = *static_cast<compute::command_queue *>(handle);
        work(queue);
        queue.finish();
    });
}
