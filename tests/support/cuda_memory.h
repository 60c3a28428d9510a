/* CUDA memory of the test's own, in the primary context, straight from the driver. */
#ifndef TESTS_CUDA_MEMORY_H
#define TESTS_CUDA_MEMORY_H

#include "support/devices.h"

void *copy_to_cuda(const test_device *device, const void *host, size_t bytes);
/* Copies back and frees. */
void move_from_cuda(const test_device *device, void *host, void *on_device, size_t bytes);

#endif
