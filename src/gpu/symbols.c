#include "gpu/symbols.h"

#include "core/process.h"

#include <stdio.h>

plait_status pl_find_symbols(void *library, const char *const *names, size_t count, void *table) {
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return pl_fail(PLAIT_ERROR_DEVICE, "a library is too old: %s", dlerror());
        memcpy((char *)table + i * sizeof function, &function, sizeof function);
    }
    return PLAIT_OK;
}

plait_status pl_start_once(pl_once *once, plait_status (*start)(void), const char *driver) {
    /* Tested first, as a child may have inherited the lock from a thread that it does not have. */
    if (once->has_begun && once->fork_depth != pl_fork_depth())
        return pl_fail(PLAIT_ERROR_DEVICE,
                       "%s was started before a fork, so the child cannot use it", driver);
    pthread_mutex_lock(&once->lock);
    if (!once->has_begun) {
        once->fork_depth = pl_fork_depth();
        once->has_begun = true;
        if (start() != PLAIT_OK)
            snprintf(once->failure, sizeof once->failure, "%s", plait_error());
    }
    pthread_mutex_unlock(&once->lock);
    return once->failure[0] ? pl_fail(PLAIT_ERROR_DEVICE, "%s", once->failure) : PLAIT_OK;
}
