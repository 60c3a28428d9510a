#include "each_gpu.h"

#include "api/context.h"

#include <stdio.h>

enum { GUARD = 0xa5, GUARD_ELEMENTS = 3, MOST_DEVICES = 16, SKIPPED = 77 };

pl_gpu *gpu;

static const char *device_name;
static plait_context *context;
static uint64_t seed;

void assert_ok(plait_status status) {
    if (status != PLAIT_OK)
        fail_msg("%s", plait_error());
}

uint64_t random_bits(void) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed ^ seed >> 32) * 0xd6e8feb86659fd93U ^ seed >> 29;
}

int open_device(void **state) {
    (void)state;
    seed = 1;
    assert_ok(plait_open(device_name, &context));
    gpu = context->gpu;
    return 0;
}

int close_device(void **state) {
    (void)state;
    plait_close(context);
    return 0;
}

void pose(int warps, size_t local_bytes) {
    if (gpu->facts.lanes == 1 || gpu->facts.groups_may_wait) {
        print_message("%s does not run stepped groups\n", device_name);
        skip();
    }
    gpu->facts.max_threads = PL_MAX_OF(warps * gpu->facts.lanes, 1);
    gpu->facts.local_bytes = gpu->facts.room_bytes = local_bytes;
    gpu->facts.processors = 1;
}

home any_home(void) {
    return random_bits() >> 63 ? ON_DEVICE : (home)(random_bits() % HOMES);
}

static char *element(const array *a, size_t i) {
    return (char *)a->mirror.memory + (i + GUARD_ELEMENTS) * a->gap;
}

array new_array(home where, size_t size, const uint64_t *elements, size_t count) {
    array a = {.size = size, .gap = where == STRIDED ? size + 3 : size};
    size_t bytes = (count + 2 * GUARD_ELEMENTS) * a.gap;
    a.whole = a.mirror = (pl_view){.memory = test_malloc(bytes), .stride = 1, .count = bytes};
    memset(a.mirror.memory, GUARD, bytes);
    for (size_t i = 0; elements && i < count; i++)
        memcpy(element(&a, i), &elements[i], size);
    if (where == ON_DEVICE) {
        a.whole.on_device = true;
        assert_ok(gpu->space.allocate(&gpu->space, bytes, &a.whole.memory));
        assert_ok(gpu->space.copy(&gpu->space, &a.whole, &a.mirror, 1));
    }
    a.view = a.whole;
    a.view.stride = (ptrdiff_t)a.gap;
    a.view = pl_subview(a.view, GUARD_ELEMENTS, count + 1);
    return a;
}

void check_and_free(array *a, const uint64_t *elements, size_t count) {
    if (a->whole.on_device) {
        assert_ok(gpu->space.copy(&gpu->space, &a->mirror, &a->whole, 1));
        gpu->space.release(&gpu->space, a->whole.memory, a->whole.count);
    }
    for (size_t i = 0; elements && i < count; i++) {
        if (memcmp(element(a, i), &elements[i], a->size) != 0)
            fail_msg("element %zu of %zu, of %zu bytes, is wrong", i, count, a->size);
        memset(element(a, i), GUARD, a->size);
    }
    for (size_t i = 0; i < a->mirror.count; i++) {
        if (((uint8_t *)a->mirror.memory)[i] != GUARD)
            fail_msg("a guard was overwritten");
    }
    test_free(a->mirror.memory);
}

uint64_t *new_numbers(size_t count) {
    uint64_t *numbers = test_malloc((count + 1) * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = random_bits();
    return numbers;
}

typedef union number {
    uint64_t bits;
    float f32;
    double f64;
} number;

double real_of(plait_type type, uint64_t bits) {
    return type == PLAIT_F32 ? (number){bits}.f32 : (number){bits}.f64;
}

uint64_t bits_of(plait_type type, double real) {
    number result = {0};
    if (type == PLAIT_F32)
        result.f32 = (float)real;
    else
        result.f64 = real;
    return result.bits;
}

int run_on_each_gpu(const struct CMUnitTest *tests, size_t count, int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    static plait_device_info devices[MOST_DEVICES];
    size_t found = 0;
    int failures = 0, tested = 0;
    pl_gpu_list(devices, MOST_DEVICES, &found);
    for (size_t i = 0; i < PL_MIN_OF(found, MOST_DEVICES); i++) {
        device_name = devices[i].name;
        if (argc > 2 && strcmp(argv[2], device_name) != 0)
            continue;
        printf("%s %s: %s\n", devices[i].available ? "On" : "Skipped", device_name,
               devices[i].description);
        if (devices[i].available) {
            failures += _cmocka_run_group_tests(device_name, tests, count, NULL, NULL);
            tested++;
        }
    }
    return failures || tested ? failures : SKIPPED;
}
