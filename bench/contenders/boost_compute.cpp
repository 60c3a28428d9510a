// Boost.Compute, which compiles each kernel on first use and keeps it for later calls.
#include "opencl_common.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/version.hpp>

namespace {

// Gives `work` the start and end of the input, the start of the output, and the queue.
template <class Work> const char *on_ranges(bench_job *job, Work work) {
    return finishing(job->queue, [=](compute::command_queue &queue) {
        const compute::buffer in = buffer_of(job->in[0]), out = buffer_of(job->out[0]);
        using iterator = compute::buffer_iterator<wrapping_i32>;
        work(iterator(in, 0), iterator(in, job->count), iterator(out, 0), queue);
    });
}

} // namespace

extern "C" {

const char *version() {
    static const std::string text = "Boost " + std::to_string(BOOST_VERSION / 100000) + "." +
                                    std::to_string(BOOST_VERSION / 100 % 1000);
    return text.c_str();
}

const char *boost_scan_i32(bench_job *job) {
    return on_ranges(job, [](auto first, auto last, auto out, auto &queue) {
        compute::inclusive_scan(first, last, out, queue);
    });
}

const char *boost_compact(bench_job *job) {
    return on_ranges(job, [=](auto first, auto last, auto out, auto &queue) {
        job->kept = compute::copy_if(first, last, out, compute::lambda::_1 != 0U, queue) - out;
    });
}

const char *boost_reduce(bench_job *job) {
    return on_ranges(job, [=](auto first, auto last, auto, auto &queue) {
        compute::reduce(first, last, static_cast<wrapping_i32 *>(job->total), queue);
    });
}

const char *boost_sort(bench_job *job) {
    return on_ranges(job, [=](auto, auto, auto keys, auto &queue) {
        compute::sort(keys, keys + job->count, queue);
    });
}

const char *boost_sort_pairs(bench_job *job) {
    return on_ranges(job, [=](auto, auto, auto keys, auto &queue) {
        const compute::buffer values = buffer_of(job->out[1]);
        compute::stable_sort_by_key(keys, keys + job->count, decltype(keys)(values, 0), queue);
    });
}

} // extern "C"
