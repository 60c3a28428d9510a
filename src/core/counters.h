#ifndef PLAIT_CORE_COUNTERS_H
#define PLAIT_CORE_COUNTERS_H

#include <plait/plait.h>
#include <stdatomic.h>

typedef struct pl_counters {
    _Atomic uint64_t values[PLAIT_COUNTER_COUNT];
} pl_counters;

static inline void pl_count(pl_counters *counters, plait_counter counter, uint64_t amount) {
    atomic_fetch_add_explicit(&counters->values[counter], amount, memory_order_relaxed);
}

static inline void pl_count_peak(pl_counters *counters, plait_counter counter, uint64_t value) {
    uint64_t peak = atomic_load_explicit(&counters->values[counter], memory_order_relaxed);
    while (peak < value && !atomic_compare_exchange_weak(&counters->values[counter], &peak, value))
        continue;
}

#endif
