/* Vendors' libraries are opened on first use, so that one build runs on every machine. */
#ifndef PLAIT_GPU_SYMBOLS_H
#define PLAIT_GPU_SYMBOLS_H

#include "core/error.h"

#include <dlfcn.h>

/* For a list of X(symbol, parameters) whose functions all return an int. */
#define PL_FUNCTION_POINTER(symbol, ...) int (*symbol)(__VA_ARGS__);
#define PL_FUNCTION_NAME(symbol, ...) #symbol,

/* Fills a struct of function pointers, in the order of `names`. */
static inline plait_status pl_find_symbols(void *library, const char *const *names, size_t count,
                                           void *table) {
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return pl_fail(PLAIT_ERROR_DEVICE, "a library is too old: %s", dlerror());
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return PLAIT_OK;
}

#endif
