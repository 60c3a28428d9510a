// The loops that one would write by hand, on one thread. None checks its indices.
#include "columns.hpp"

#include <algorithm>

namespace {

// Clears the slots, then gives `update` each row's slot and number.
template <class Slot, class Update> const char *into_slots(bench_job *job, Update update) {
    return with_type<int32_t, int64_t>(job->in_types[0], [=](auto key) -> const char * {
        const auto *keys = input<decltype(key)>(job);
        Slot *slots = output<Slot>(job);
        std::fill_n(slots, job->room, Slot{});
        for (size_t i = 0, count = job->count; i < count; i++)
            update(slots[keys[i]], i);
        return nullptr;
    });
}

} // namespace

extern "C" {

// Stores every row and advances only at the start of a run, since a branch would miss there.
const char *loop_keyed_reduce(bench_job *job) {
    const int32_t *keys = input<int32_t>(job, 0), *values = input<int32_t>(job, 1);
    int32_t *run_keys = output<int32_t>(job, 0), *sums = output<int32_t>(job, 1);
    size_t run = 0;
    int32_t previous = keys[0], sum = 0;
    for (size_t i = 0; i < job->count; i++) {
        const int32_t starts = keys[i] != previous;
        run += starts;
        sum = (sum & (starts - 1)) + values[i];
        run_keys[run] = previous = keys[i];
        sums[run] = sum;
    }
    job->kept = run + 1;
    return nullptr;
}

const char *loop_unique(bench_job *job) {
    const int32_t *keys = input<int32_t>(job);
    int32_t *run_keys = output<int32_t>(job);
    size_t run = 0;
    int32_t previous = keys[0];
    for (size_t i = 0; i < job->count; i++) {
        run += keys[i] != previous;
        run_keys[run] = previous = keys[i];
    }
    job->kept = run + 1;
    return nullptr;
}

const char *loop_histogram(bench_job *job) {
    return into_slots<int64_t>(job, [](int64_t &slot, size_t) { slot++; });
}

const char *loop_group_sum(bench_job *job) {
    const double *values = input<double>(job, 1);
    return into_slots<double>(job, [=](double &slot, size_t i) { slot += values[i]; });
}

const char *loop_scatter(bench_job *job) {
    const int32_t *values = input<int32_t>(job, 1);
    return into_slots<int32_t>(job, [=](int32_t &slot, size_t i) { slot = values[i]; });
}

const char *loop_affine_scan(bench_job *job) {
    const wrapping_i32 *a = input<wrapping_i32>(job, 0), *b = input<wrapping_i32>(job, 1);
    wrapping_i32 *out = output<wrapping_i32>(job), y = 0;
    for (size_t i = 0; i < job->count; i++)
        out[i] = y = y * a[i] + b[i];
    return nullptr;
}

} // extern "C"
