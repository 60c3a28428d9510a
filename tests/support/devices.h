/* The devices under test. Each keeps one context for the whole run, and so its compiled kernels. */
#ifndef TESTS_DEVICES_H
#define TESTS_DEVICES_H

#include <plait/plait.h>

typedef struct test_device {
    const char *label; /* for --device and for reports */
    const char *name;  /* for plait_open */
    int threads;
    bool is_gpu;
    const char *description;
    plait_context *context; /* NULL if the device is unavailable */
} test_device;

typedef struct device_filter {
    const char *labels[8]; /* none means all; "cuda" also chooses "cuda:0" */
    size_t count;
} device_filter;

/* Says why and returns false if a device that was asked for by name cannot be opened. */
bool open_devices(const device_filter *filter);
void close_devices(void);
size_t device_count(void);
const test_device *device_at(size_t position);

/* A context with fresh counters and caches, for the caller to close. */
plait_context *open_again(const test_device *device);
/* A serial context that lasts the whole run, for what does not depend on the device. */
plait_context *any_context(void);
bool is_cuda(const test_device *device);

#endif
