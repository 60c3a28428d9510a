// Highway's VQSort, from its library, which chooses an instruction set at run time.
#include "columns.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <string>

extern "C" {

const char *version() {
    static const std::string text =
        "VQSort of Highway " + std::to_string(HWY_MAJOR) + "." + std::to_string(HWY_MINOR);
    return text.c_str();
}

const char *vqsort(bench_job *job) {
    return with_type<uint32_t, uint64_t, float>(job->out_types[0], [=](auto key) -> const char * {
        hwy::VQSort(output<decltype(key)>(job), job->count, hwy::SortAscending());
        return nullptr;
    });
}

// VQSort is not stable, but with its row's number below it no key equals another.
const char *vqsort_packed(bench_job *job) {
    const size_t count = job->count;
    uint32_t *__restrict keys = output<uint32_t>(job, 0);
    uint32_t *__restrict values = output<uint32_t>(job, 1);
    auto *packed = static_cast<uint64_t *>(job->spare);
    auto *__restrict old_values = reinterpret_cast<uint32_t *>(packed + count);
    for (size_t i = 0; i < count; i++) {
        packed[i] = uint64_t{keys[i]} << 32 | i;
        old_values[i] = values[i];
    }
    hwy::VQSort(packed, count, hwy::SortAscending());
    for (size_t i = 0; i < count; i++) {
        keys[i] = static_cast<uint32_t>(packed[i] >> 32);
        values[i] = old_values[static_cast<uint32_t>(packed[i])];
    }
    return nullptr;
}

} // extern "C"
