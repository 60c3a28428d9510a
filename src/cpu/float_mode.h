/* A caller may flush denormals, round another way or trap. Passes run in the default mode. */
#ifndef PLAIT_CPU_FLOAT_MODE_H
#define PLAIT_CPU_FLOAT_MODE_H

#include <fenv.h>
#include <stdbool.h>

static inline bool pl_is_surely_default_mode(void) {
#ifdef __x86_64__
    enum { FLAGS = 0x3f, DEFAULT_CONTROL = 0x1f80 };
    return (__builtin_ia32_stmxcsr() & ~(unsigned)FLAGS) == DEFAULT_CONTROL;
#else
    return false;
#endif
}

/* Returns whether `callers` was filled, for fesetmode to restore. Setting a mode costs a tenth of
 * a small call, so it is skipped where a look is cheaper. */
static inline bool pl_enter_default_mode(femode_t *callers) {
    if (pl_is_surely_default_mode())
        return false;
    fegetmode(callers);
    fesetmode(FE_DFL_MODE);
    return true;
}

#endif
