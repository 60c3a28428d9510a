/* The devices under test. Each keeps one context for the whole run, and so its compiled kernels. */
#ifndef TESTS_DEVICES_H
#define TESTS_DEVICES_H

#include "support/harness.h"

typedef struct test_device {
    char label[40];   /* for --device and for reports, such as "cuda:0/streamed" */
    const char *name; /* for plait_open */
    int threads;
    size_t memory_cap;
    test_way way;
    bool is_gpu;
    const char *description;
    plait_context *context; /* NULL if the device is unavailable */
} test_device;

/* A device answers to its label and to parts of it: "cuda", "cuda:0" and "streamed". */
typedef struct label_list {
    const char *labels[8];
    size_t count;
} label_list;

typedef struct device_filter {
    label_list only; /* none means all */
    label_list without;
} device_filter;

typedef enum opening { DEVICES_OPEN, DEVICE_MISSING, DEVICE_FAILED } opening;

/* Prints each device, and what is wrong if one is asked for by name but missing, or fails. */
opening open_devices(const device_filter *filter);
void close_devices(void);
size_t device_count(void);
const test_device *device_at(size_t position);

/* A context with fresh counters and caches, for the caller to close. */
plait_context *open_again(const test_device *device);
/* A serial context that lasts the whole run, for what does not depend on the device. */
plait_context *any_context(void);
bool is_cuda(const test_device *device);
/* NULL unless the device's context has ever held more memory than its cap. */
const char *cap_problem(const test_device *device);

#endif
