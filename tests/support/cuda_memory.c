#include "support/cuda_memory.h"

#include "support/cuda_driver.h"

void *copy_to_cuda(const test_device *device, const void *host, size_t bytes) {
    void *on_device = NULL;
    enter_primary_context(device);
    assert_int_equal(cuda.allocate(&on_device, bytes), 0);
    assert_int_equal(cuda.upload(on_device, host, bytes), 0);
    /* An upload from pageable memory may return before it has landed. */
    assert_int_equal(cuda.synchronize(), 0);
    leave_context();
    return on_device;
}

void move_from_cuda(const test_device *device, void *host, void *on_device, size_t bytes) {
    enter_primary_context(device);
    assert_int_equal(cuda.download(host, on_device, bytes), 0);
    assert_int_equal(cuda.free(on_device), 0);
    leave_context();
    /* One hold is this call's, and one has kept the memory alive since copy_to_cuda. */
    for (int hold = 0; hold < 2; hold++)
        assert_int_equal(cuda.release_primary(cuda_handle(device)), 0);
}
