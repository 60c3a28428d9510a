/* Vendors' libraries are opened on first use, so that one build runs on every machine. */
#ifndef PLAIT_GPU_SYMBOLS_H
#define PLAIT_GPU_SYMBOLS_H

#include "core/error.h"

#include <dlfcn.h>
#include <pthread.h>

/* For a list of X(symbol, parameters) whose functions all return an int. */
#define PL_FUNCTION_POINTER(symbol, ...) int (*symbol)(__VA_ARGS__);
#define PL_FUNCTION_NAME(symbol, ...) #symbol,

/* Fills a struct of function pointers, in the order of `names`. */
plait_status pl_find_symbols(void *library, const char *const *names, size_t count, void *table);

typedef struct pl_once {
    pthread_mutex_t lock;
    _Atomic bool has_begun;
    unsigned fork_depth;
    char failure[256];
} pl_once;
#define PL_ONCE_INITIALIZER \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

/* Starts a driver the first time, and gives that outcome ever after. No driver survives a fork. */
plait_status pl_start_once(pl_once *once, plait_status (*start)(void), const char *driver);

#endif
