/* The CUDA driver, for tests that act as a CUDA program of their own. */
#ifndef TESTS_CUDA_DRIVER_H
#define TESTS_CUDA_DRIVER_H

#include "support/devices.h"

/* Device addresses are 64-bit integers to the driver, and are passed just as pointers are. */
extern struct cuda_driver {
    int (*init)(unsigned flags);
    int (*get_device)(int *device, int ordinal);
    int (*retain_primary)(void **context, int device);
    int (*release_primary)(int device);
    int (*push_context)(void *context);
    int (*pop_context)(void **context);
    int (*synchronize)(void);
    int (*current_context)(void **context);
    int (*create_context)(void **context, unsigned flags, int device);
    int (*destroy_context)(void *context);
    int (*create_stream)(void **stream, unsigned flags);
    int (*destroy_stream)(void *stream);
    int (*fill_later)(void *address, unsigned value, size_t count, void *stream);
    int (*allocate)(void **address, size_t bytes);
    int (*free)(void *address);
    int (*upload)(void *to, const void *from, size_t bytes);
    int (*download)(void *to, const void *from, size_t bytes);
} cuda;

/* Fills `cuda`, takes a hold on the device's primary context and makes it current. */
void enter_primary_context(const test_device *device);
/* Keeps the hold. Tests leave before calling plait, so that it has to find the context itself. */
void leave_context(void);
int cuda_handle(const test_device *device);

#endif
