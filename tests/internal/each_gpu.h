/* Runs tests on every GPU, with arrays that have guards around and between their elements. */
#ifndef PLAIT_TESTS_INTERNAL_EACH_GPU_H
#define PLAIT_TESTS_INTERNAL_EACH_GPU_H

#include "core/util.h"
#include "gpu/device.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The one under test. Each test has a new context, and starts from the same seed. */
extern pl_gpu *gpu;

int open_device(void **state);
int close_device(void **state);
#define ON_A_NEW_CONTEXT(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)

/* The first argument, if any, picks tests by name, and the second a device. Returns main's result.
 */
int run_on_each_gpu(const struct CMUnitTest *tests, size_t count, int argc, char **argv);

/* As a lesser OpenCL GPU. Tests that do are named for Oclgrind, and are small enough for it. */
void pose(int warps, size_t local_bytes);

void assert_ok(plait_status status);
uint64_t random_bits(void);
/* Random ones, from test_malloc. */
uint64_t *new_numbers(size_t count);
double real_of(plait_type type, uint64_t bits);
uint64_t bits_of(plait_type type, double real);

typedef enum home { ON_DEVICE, ON_HOST, STRIDED, HOMES } home;

typedef struct array {
    pl_view view, whole, mirror; /* the last two include the guards; the last is on the host */
    size_t size, gap;
} array;

/* Somewhere at random, but mostly on the device. */
home any_home(void);
/* For both, no `elements` means nothing but guards. */
array new_array(home where, size_t size, const uint64_t *elements, size_t count);
void check_and_free(array *a, const uint64_t *elements, size_t count);

#endif
