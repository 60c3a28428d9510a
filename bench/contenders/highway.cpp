// Highway, compiled for the one instruction set that -march allows, so it pays for no dispatch.
#include "job.h"

#include <hwy/contrib/algo/copy-inl.h>
#include <hwy/highway.h>
#include <string>

namespace hn = hwy::HWY_NAMESPACE;

const auto is_nonzero = [](auto tag, auto values) { return hn::Ne(values, hn::Zero(tag)); };

extern "C" {

const char *version() {
    static const std::string text = "Highway " + std::to_string(HWY_MAJOR) + "." +
                                    std::to_string(HWY_MINOR) + " for " +
                                    hwy::TargetName(HWY_STATIC_TARGET);
    return text.c_str();
}

const char *copy_if(bench_job *job) {
    const auto *in = static_cast<const int32_t *>(job->in[0]);
    auto *out = static_cast<int32_t *>(job->out[0]);
    job->kept = hn::CopyIf(hn::ScalableTag<int32_t>(), in, job->count, out, is_nonzero) - out;
    return nullptr;
}

// CopyIf masks its stores, which is slow on some processors. Where the output is as long as the
// input, whole vectors can be stored instead.
const char *compress_store(bench_job *job) {
    const hn::ScalableTag<int32_t> tag;
    const auto *in = static_cast<const int32_t *>(job->in[0]);
    auto *out = static_cast<int32_t *>(job->out[0]);
    const size_t rest = job->count % hn::Lanes(tag);
    for (const auto *end = in + job->count - rest; in < end; in += hn::Lanes(tag)) {
        const auto values = hn::LoadU(tag, in);
        out += hn::CompressStore(values, is_nonzero(tag, values), tag, out);
    }
    job->kept = hn::CopyIf(tag, in, rest, out, is_nonzero) - static_cast<int32_t *>(job->out[0]);
    return nullptr;
}

} // extern "C"
