#include "core/error.h"
#include "core/util.h"
#include "cpu/loops.h"

#include <stdlib.h>

/* Each includes the one before. A cap that this processor's family lacks caps nothing. */
static const char *const caps[] = {"baseline", "neon", "avx2", "avx512"};
enum { BASELINE, NEON, AVX2, AVX512 };

static void install_best(pl_loops *loops, size_t cap) {
#if defined(__x86_64__)
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
    bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl");
    void (*install)(pl_loops *) = cap >= AVX512 && has_avx512 ? pl_install_avx512
                                  : cap >= AVX2 && has_avx2   ? pl_install_avx2
                                                              : pl_install_baseline;
#elif defined(__aarch64__)
    void (*install)(pl_loops *) = cap >= NEON ? pl_install_neon : pl_install_baseline;
#else
    void (*install)(pl_loops *) = pl_install_baseline;
    (void)cap;
#endif
    *loops = (pl_loops){0};
    install(loops);
}

plait_status pl_choose_loops(pl_loops *loops) {
    const char *wanted = getenv("PLAIT_ISA");
    for (size_t cap = 0; cap < PL_LENGTH(caps); cap++) {
        if (wanted && *wanted ? strcmp(wanted, caps[cap]) == 0 : cap == AVX512) {
            install_best(loops, cap);
            return PLAIT_OK;
        }
    }
    return pl_fail(PLAIT_ERROR_ARGUMENT,
                   "PLAIT_ISA is '%.100s'; expected baseline, neon, avx2 or avx512", wanted);
}
