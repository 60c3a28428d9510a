#ifndef PLAIT_CORE_ERROR_H
#define PLAIT_CORE_ERROR_H

#include <plait/plait.h>

enum { PL_MESSAGE_SIZE = 2048 };

/* Sets this thread's message. The arguments may include plait_error(). */
__attribute__((cold, format(printf, 1, 2))) void pl_set_error(const char *format, ...);

/* The one way to report a failure: `return pl_fail(status, format, ...)`. */
#define pl_fail(status, ...) (pl_set_error(__VA_ARGS__), (status))
#define pl_no_memory() pl_fail(PLAIT_ERROR_MEMORY, "out of host memory")

#define PL_TRY(call)                  \
    do {                              \
        plait_status tried_ = (call); \
        if (tried_ != PLAIT_OK)       \
            return tried_;            \
    } while (0)

#endif
