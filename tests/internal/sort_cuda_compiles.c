/* With no GPU to run them on, the CUDA kernels for sorts and scatters can still be compiled. */
#include "gpu/cuda/nvrtc.h"
#include "gpu/sort/modules.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { NEWEST_DRIVER = 13000, HOPPER = 90, TURING = 75, SKIPPED = 77 };

static const pl_nvrtc *nvrtc;

static const pl_device_facts hopper = {.prelude = "gpu/cuda/prelude.cl",
                                       .shuffles = PL_SHUFFLES_NVIDIA,
                                       .lanes = 32,
                                       .max_threads = 1024,
                                       .room_bytes = 227 << 10,
                                       .groups_may_wait = true,
                                       .has_f64 = true};

static void compile(int architecture, pl_sort_shape shape, const char *entry) {
    char *source;
    void *binary;
    size_t size;
    assert_int_equal(pl_sort_source(&shape, &hopper, &source), PLAIT_OK);
    if (pl_nvrtc_compile(nvrtc, architecture, source, &binary, &size) != PLAIT_OK)
        fail_msg("%s", plait_error());
    assert_non_null(memmem(binary, size, entry, strlen(entry)));
    free(binary);
    free(source);
}

static void every_method_compiles(void **state) {
    (void)state;
    pl_device_facts turing = hopper;
    turing.room_bytes = 64 << 10;
    const pl_sort few = {.count = 100, .key_type = PLAIT_I16, .value_size = 1},
                  many = {.count = 1 << 24, .key_type = PLAIT_U32, .value_size = 4},
                  most = {.count = (size_t)1 << 33, .key_type = PLAIT_F64};
    const pl_scatter last = {.position_size = 4, .combine = PL_SELECT, .type = PLAIT_U8},
                     sum = {.position_size = 8, .combine = PL_ADD, .type = PLAIT_F32};
    compile(HOPPER, pl_shape_sort(&few, &hopper, 1024), "sort_tile");
    compile(HOPPER, pl_shape_sort(&many, &hopper, 1024), "move_rows");
    compile(TURING, pl_shape_sort(&most, &turing, 1024), "move_rows");
    compile(HOPPER, pl_shape_scatter(&last, &hopper, 1024), "claim_slots");
    compile(HOPPER, pl_shape_scatter(&sum, &hopper, 1024), "fold_runs");
}

int main(void) {
    if (pl_nvrtc_find(NEWEST_DRIVER, HOPPER, &nvrtc) != PLAIT_OK) {
        printf("Skipped compiling the CUDA kernels: %s\n", plait_error());
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_method_compiles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
