// A job's buffers as typed pointers.
#pragma once

#include "job.h"

template <class T> const T *input(const bench_job *job, int which = 0) {
    return static_cast<const T *>(job->in[which]);
}

template <class T> T *output(const bench_job *job, int which = 0) {
    return static_cast<T *>(job->out[which]);
}

// Gives `work` a value of whichever listed type is `type`.
template <class First, class... Others, class Work>
const char *with_type(plait_type type, Work work) {
    First value{};
    if (PLAIT_SPAN(&value, 1).type == type)
        return work(value);
    if constexpr (sizeof...(Others) > 0)
        return with_type<Others...>(type, work);
    else
        return "this peer is not built for that type";
}
