/* Sorts and scatters on every GPU, against naive code. The first argument, if any, picks tests by
 * name, and the second a device. Those named for Oclgrind pose a device as one with lesser limits,
 * and are small enough for it. */
#include "api/context.h"
#include "core/util.h"
#include "gpu/cuda/nvrtc.h"
#include "gpu/opencl/api.h"
#include "gpu/sort/modules.h"
#include "gpu/sort/sort.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { GUARD = 0xa5, GUARD_ELEMENTS = 3, MOST_DEVICES = 16, SKIPPED = 77 };

static const char *device_name;
static plait_context *context;
static pl_gpu *gpu;
static uint64_t seed;

static void assert_ok(plait_status status) {
    if (status != PLAIT_OK)
        fail_msg("%s", plait_error());
}

static uint64_t random_bits(void) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed ^ seed >> 32) * 0xd6e8feb86659fd93U ^ seed >> 29;
}

static int open_device(void **state) {
    (void)state;
    seed = 1;
    assert_ok(plait_open(device_name, &context));
    gpu = context->gpu;
    return 0;
}

static int close_device(void **state) {
    (void)state;
    plait_close(context);
    return 0;
}

/* ---- Arrays, with guards around and between their elements ---- */

typedef enum home { ON_DEVICE, ON_HOST, STRIDED, HOMES } home;

typedef struct array {
    pl_view view, whole, mirror; /* the last two include the guards; the last is on the host */
    size_t size, gap;
} array;

static char *element(const array *a, size_t i) {
    return (char *)a->mirror.memory + (i + GUARD_ELEMENTS) * a->gap;
}

static array new_array(home where, size_t size, const uint64_t *elements, size_t count) {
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

/* With no `elements`, it must hold only guards. */
static void check_and_free(array *a, const uint64_t *elements, size_t count) {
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

static uint64_t *new_numbers(size_t count) {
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

static double real_of(plait_type type, uint64_t bits) {
    return type == PLAIT_F32 ? (number){bits}.f32 : (number){bits}.f64;
}

static uint64_t bits_of(plait_type type, double real) {
    number result = {0};
    if (type == PLAIT_F32)
        result.f32 = (float)real;
    else
        result.f64 = real;
    return result.bits;
}

/* ---- Sorting ---- */

/* Between them, every number of varying places is odd or even, and starts low or high. */
typedef enum pattern {
    RANDOM,
    CONSTANT,
    LOW_BYTE,
    SECOND_BYTE,
    THREE_BYTES,
    REVERSED,
    SPECIAL,
    LAST_DIFFERS,
    PATTERNS
} pattern;

static uint64_t key_for(plait_type type, pattern kind, size_t row, size_t count) {
    static const double reals[] = {0.0, -0.0, NAN, -NAN, INFINITY, -INFINITY, 1, -1, 1e-42, -1e-42};
    const uint64_t bits = random_bits(), sign = (uint64_t)1 << (8 * pl_types[type].size - 1);
    const uint64_t extremes[] = {0, 1, sign - 1, sign, sign + 1, UINT64_MAX};
    const uint64_t keys[] = {[RANDOM] = bits,
                             [CONSTANT] = 0x0123456701234567,
                             [LOW_BYTE] = bits & 0xff,
                             [SECOND_BYTE] = bits & 0x300,
                             [THREE_BYTES] = bits & 0x1100ff0f,
                             [REVERSED] = count - row,
                             [SPECIAL] = pl_is_float(type) && bits >> 62
                                             ? bits_of(type, reals[bits % PL_LENGTH(reals)])
                                             : extremes[bits % PL_LENGTH(extremes)],
                             [LAST_DIFFERS] = row + 1 < count ? sign / 2 : 0};
    return keys[kind];
}

typedef struct ordering {
    const pl_sort *sort;
    const uint64_t *keys;
} ordering;

static int compare_rows(const void *left, const void *right, void *how) {
    const ordering *by = how;
    const plait_type type = by->sort->key_type;
    const uint64_t i = *(const uint64_t *)left, j = *(const uint64_t *)right;
    int order;
    if (pl_is_float(type)) {
        double a = real_of(type, by->keys[i]), b = real_of(type, by->keys[j]);
        if (!isnan(a) != !isnan(b))
            return isnan(a) ? 1 : -1;
        order = (a > b) - (a < b);
    } else {
        uint64_t a = pl_read_scalar(type, &by->keys[i]), b = pl_read_scalar(type, &by->keys[j]);
        order = a == b ? 0 : (pl_types[type].is_signed ? (int64_t)a < (int64_t)b : a < b) ? -1 : 1;
    }
    return order == 0 ? (i > j) - (i < j) : by->sort->descending ? -order : order;
}

typedef struct column {
    array input, output;
    bool is_in_place;
} column;

/* Somewhere at random, but mostly on the device. */
static home any_home(void) {
    return random_bits() >> 63 ? ON_DEVICE : (home)(random_bits() % HOMES);
}

static column new_column(size_t size, const uint64_t *elements, size_t count) {
    column c = {.input = new_array(any_home(), size, elements, count),
                .is_in_place = random_bits() >> 63};
    c.output = c.is_in_place ? c.input : new_array(any_home(), size, NULL, count);
    return c;
}

static void check_column(column *c, const uint64_t *elements, const uint64_t *rows, size_t count,
                         bool holds_rows) {
    uint64_t *sorted = new_numbers(count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = holds_rows ? rows[i] : elements[rows[i]];
    check_and_free(&c->output, sorted, count);
    if (!c->is_in_place)
        check_and_free(&c->input, elements, count);
    test_free(sorted);
}

static void check_sort(plait_type type, size_t value_size, size_t count, pattern kind) {
    uint64_t *keys = new_numbers(count), *values = new_numbers(count), *rows = new_numbers(count);
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_for(type, kind, i, count);
        rows[i] = i;
    }
    column k = new_column(pl_types[type].size, keys, count);
    column v = value_size ? new_column(value_size, values, count) : (column){0};
    pl_sort sort = {.keys = k.input.view,
                    .sorted_keys = k.output.view,
                    .sorted_values = v.output.view,
                    .count = count,
                    .key_type = type,
                    .value_size = value_size,
                    .numbers_rows = value_size == 8 && random_bits() >> 63,
                    .descending = random_bits() >> 63};
    if (!sort.numbers_rows)
        sort.values = v.input.view;
    size_t scratch;
    assert_ok(pl_gpu_sort(gpu, &sort, &scratch));
    qsort_r(rows, count, sizeof *rows, compare_rows, &(ordering){&sort, keys});
    check_column(&k, keys, rows, count, false);
    if (value_size)
        check_column(&v, values, rows, count, sort.numbers_rows);
    test_free(keys);
    test_free(values);
    test_free(rows);
}

/* Types that differ only in sign share their kernels, which are slow to compile. */
static const struct kind {
    plait_type type;
    size_t value_size;
} kinds[] = {{PLAIT_U8, 2},  {PLAIT_I8, 2},  {PLAIT_U16, 1}, {PLAIT_I16, 1},
             {PLAIT_U32, 0}, {PLAIT_I32, 0}, {PLAIT_U32, 4}, {PLAIT_F32, 8},
             {PLAIT_U64, 8}, {PLAIT_I64, 8}, {PLAIT_F64, 0}};

static void every_type_and_pattern_sorts(void **state) {
    (void)state;
    static const size_t counts[] = {0, 1, 2, 100, 1024, 3000, 8192, 40000};
    for (const struct kind *kind = kinds; kind < kinds + PL_LENGTH(kinds); kind++) {
        for (size_t i = 0; i < PL_LENGTH(counts) * PATTERNS; i++)
            check_sort(kind->type, kind->value_size, counts[i / PATTERNS], i % PATTERNS);
    }
}

/* There are more tiles than groups, and more groups than make a bundle. */
static void many_rows_sort(void **state) {
    (void)state;
    if (gpu->facts.lanes == 1) {
        gpu->facts.processors = 5;
        check_sort(PLAIT_U32, 4, 600000, THREE_BYTES);
        return;
    }
    for (size_t i = 0; i < PL_LENGTH(kinds); i++)
        check_sort(kinds[i].type, kinds[i].value_size, (1 << 20) + i, i % 2 ? i / 2 : RANDOM);
    check_sort(PLAIT_I16, 1, (3 << 21) + 1, RANDOM);
    check_sort(PLAIT_F32, 8, (3 << 21) + 2, SPECIAL);
}

static void more_rows_than_32_bits_count_sort(void **state) {
    (void)state;
    const size_t count = ((size_t)1 << 32) + 12345;
    if (gpu->facts.lanes == 1 || gpu->facts.max_allocation < 3 * count) {
        print_message("%s is too small or too slow\n", device_name);
        skip();
    }
    uint8_t *keys = malloc(count);
    size_t counts[256] = {0}, scratch, wrong = 0;
    assert_non_null(keys);
    for (size_t i = 0; i < count; i++)
        counts[keys[i] = i % 1000003 < 2 ? (uint8_t)random_bits() : 7]++;
    const pl_view view = {.memory = keys, .stride = 1, .count = count};
    const pl_sort sort = {.keys = view, .sorted_keys = view, .count = count, .key_type = PLAIT_U8};
    assert_ok(pl_gpu_sort(gpu, &sort, &scratch));
    for (size_t key = 0, row = 0; key < PL_LENGTH(counts); key++) {
        for (size_t end = row + counts[key]; row < end; row++)
            wrong += keys[row] != key;
    }
    free(keys);
    assert_int_equal(wrong, 0);
}

static void a_sort_needs_one_copy_and_writes_nothing_without_it(void **state) {
    (void)state;
    const size_t count = 300000, bytes = count * sizeof(uint32_t);
    uint64_t *keys = new_numbers(count);
    array input = new_array(ON_HOST, 4, keys, count), output = new_array(ON_DEVICE, 4, NULL, count);
    pl_sort sort = {
        .keys = input.view, .sorted_keys = output.view, .count = count, .key_type = PLAIT_U32};
    size_t scratch;
    gpu->reserved = 0;
    gpu->cap = gpu->held_bytes + bytes - 1;
    assert_int_equal(pl_gpu_sort(gpu, &sort, &scratch), PLAIT_ERROR_MEMORY);
    assert_non_null(strstr(plait_error(), "out of memory"));
    assert_int_equal(gpu->held_bytes, gpu->array_bytes);
    check_and_free(&output, NULL, count);

    output = new_array(ON_DEVICE, 4, NULL, count);
    sort.sorted_keys = output.view;
    gpu->cap += bytes / 4;
    const uint64_t uploaded = gpu->counters.values[PLAIT_BYTES_UPLOADED];
    assert_ok(pl_gpu_sort(gpu, &sort, &scratch));
    assert_in_range(scratch, bytes, bytes + bytes / 4);
    assert_int_equal(gpu->counters.values[PLAIT_BYTES_UPLOADED] - uploaded, bytes);
    check_and_free(&input, keys, count);
    uint64_t *rows = new_numbers(count);
    for (size_t i = 0; i < count; i++)
        rows[i] = i;
    qsort_r(rows, count, sizeof *rows, compare_rows, &(ordering){&sort, keys});
    check_column(&(column){output, output, true}, keys, rows, count, false);
    test_free(keys);
    test_free(rows);
}

static void kept_memory_gives_way_to_arrays(void **state) {
    (void)state;
    const size_t held = gpu->held_bytes;
    check_sort(PLAIT_U32, 0, 40000, RANDOM);
    assert_true(gpu->held_bytes > held);
    gpu->reserved = 0;
    gpu->cap = gpu->held_bytes;
    void *memory;
    assert_ok(gpu->space.allocate(&gpu->space, gpu->cap - held, &memory));
    gpu->space.release(&gpu->space, memory, gpu->cap - held);
}

/* ---- Scattering ---- */

static uint64_t combine(const pl_scatter *scatter, uint64_t slot, uint64_t value) {
    if (scatter->combine == PL_SELECT)
        return value;
    if (!pl_is_float(scatter->type))
        return slot * value;
    /* Rounding an f32's sum or product to f64 first changes nothing. */
    double a = real_of(scatter->type, slot), b = real_of(scatter->type, value);
    return bits_of(scatter->type, scatter->combine == PL_ADD   ? a + b
                                  : scatter->combine == PL_MUL ? a * b
                                  : scatter->combine == PL_MIN ? (b < a ? b : a)
                                                               : (a < b ? b : a));
}

static void check_scatter(pl_scatter scatter, size_t count, size_t slot_count) {
    const size_t size = pl_types[scatter.type].size;
    uint64_t *positions = new_numbers(count), *values = new_numbers(count);
    uint64_t *slots = new_numbers(slot_count);
    for (size_t i = 0; i < slot_count; i++)
        slots[i] = scatter.identity;
    for (size_t i = 0; i < count; i++) {
        positions[i] = i % 3 ? positions[i] % slot_count : slot_count / 2;
        values[i] = pl_is_float(scatter.type)
                        ? bits_of(scatter.type, 1 + (double)(int64_t)values[i] * 0x1p-70)
                        : values[i] | 1;
        slots[positions[i]] = combine(&scatter, slots[positions[i]], values[i]);
    }
    array at = new_array(any_home(), scatter.position_size, positions, count);
    array given = new_array(any_home(), size, values, count);
    array result = new_array(any_home(), size, NULL, slot_count);
    scatter.positions = at.view;
    scatter.values = given.view;
    scatter.slots = result.view;
    scatter.count = count;
    scatter.slot_count = slot_count;
    assert_ok(pl_gpu_scatter(gpu, &scatter, &(size_t){0}));
    check_and_free(&result, slots, slot_count);
    check_and_free(&at, positions, count);
    check_and_free(&given, values, count);
    test_free(positions);
    test_free(values);
    test_free(slots);
}

static const pl_scatter scatters[] = {
    {.position_size = 4, .combine = PL_SELECT, .type = PLAIT_U8},
    {.position_size = 4, .combine = PL_ADD, .type = PLAIT_F32},
    {.position_size = 8, .combine = PL_SELECT, .type = PLAIT_I64, .identity = 0x1122334455667788},
    {.position_size = 4, .combine = PL_MUL, .type = PLAIT_I32, .identity = 1},
    {.position_size = 8, .combine = PL_MIN, .type = PLAIT_F64, .identity = 0x7ff0000000000000},
};

static void every_combination_scatters(void **state) {
    (void)state;
    static const size_t sizes[][2] = {{0, 0},     {0, 5},       {1, 1},         {1000, 7},
                                      {50000, 3}, {50000, 999}, {20000, 700000}};
    for (const pl_scatter *scatter = scatters; scatter < scatters + PL_LENGTH(scatters);
         scatter++) {
        for (size_t i = 0;
             i < PL_LENGTH(sizes) && (gpu->facts.has_f64 || scatter->type != PLAIT_F64); i++)
            check_scatter(*scatter, sizes[i][0], sizes[i][1]);
    }
}

static void only_arithmetic_needs_what_a_device_may_lack(void **state) {
    (void)state;
    gpu->facts.has_f64 = gpu->facts.has_denormals = false;
    pl_scatter scatter = {.position_size = 8, .combine = PL_ADD, .type = PLAIT_F64};
    assert_int_equal(pl_gpu_scatter(gpu, &scatter, &(size_t){0}), PLAIT_ERROR_DEVICE);
    assert_non_null(strstr(plait_error(), "lacks f64"));
    scatter.type = PLAIT_F32;
    assert_int_equal(pl_gpu_scatter(gpu, &scatter, &(size_t){0}), PLAIT_ERROR_DEVICE);
    assert_non_null(strstr(plait_error(), "lacks f32 denormals"));
    check_sort(PLAIT_F64, 0, 100, SPECIAL);
}

/* ---- Lesser devices ---- */

static void pose(int warps, size_t local_bytes) {
    if (gpu->facts.lanes == 1 || gpu->facts.groups_may_wait) {
        print_message("%s does not run stepped groups\n", device_name);
        skip();
    }
    gpu->facts.max_threads = PL_MAX_OF(warps * gpu->facts.lanes, 1);
    gpu->facts.local_bytes = gpu->facts.room_bytes = local_bytes;
    gpu->facts.processors = 1;
}

static void check_a_few(void) {
    check_sort(PLAIT_F32, 8, 50, SPECIAL);
    check_sort(PLAIT_I16, 1, 2500, RANDOM);
    check_sort(PLAIT_I16, 1, 1100, SECOND_BYTE);
    check_scatter(scatters[0], 700, 90);
    check_scatter(scatters[1], 700, 90);
}

static void oclgrind_groups_of_one_warp(void **state) {
    (void)state;
    pose(1, 4096);
    check_a_few();
    gpu->facts.processors = 10; /* enough for two bundles */
    check_sort(PLAIT_I16, 1, 40 * 15 * 16, LOW_BYTE);
}

static void oclgrind_groups_of_several_warps(void **state) {
    (void)state;
    pose(4, 32768);
    check_a_few();
}

static void oclgrind_groups_smaller_than_a_warp(void **state) {
    (void)state;
    pose(0, 32768);
    check_a_few();
}

/* Any OpenCL GPU can run the kernels that need no shuffles, and newer PoCL releases have those
 * of Intel's and AMD's GPUs. */
static void run_with_shuffles(pl_shuffles shuffles, const char *extension) {
    static char extensions[16384];
    if (gpu->driver == &pl_opencl_driver)
        pl_opencl.clGetDeviceInfo(
            pl_opencl_device((int)strtol(strchr(device_name, ':') + 1, NULL, 10)),
            CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    if (gpu->driver != &pl_opencl_driver || !strstr(extensions, extension) ||
        (shuffles == PL_SHUFFLES_NONE && gpu->facts.lanes == 1)) {
        print_message("%s cannot pose as such a GPU\n", device_name);
        skip();
    }
    gpu->facts.shuffles = shuffles;
    gpu->facts.lanes = 16;
    gpu->facts.local_bytes = gpu->facts.room_bytes = 32768;
    check_sort(PLAIT_U32, 4, 1000, RANDOM);
    check_sort(PLAIT_U32, 4, 200000, RANDOM);
}

static void groups_without_shuffles(void **state) {
    (void)state;
    run_with_shuffles(PL_SHUFFLES_NONE, "");
}

static void groups_with_intel_shuffles(void **state) {
    (void)state;
    run_with_shuffles(PL_SHUFFLES_INTEL, "cl_intel_required_subgroup_size");
}

static void groups_with_khronos_shuffles(void **state) {
    (void)state;
    run_with_shuffles(PL_SHUFFLES_KHRONOS, "cl_khr_subgroup_shuffle");
}

/* ---- CUDA without a GPU ---- */

static const pl_device_facts hopper = {.prelude = "gpu/cuda/prelude.cl",
                                       .shuffles = PL_SHUFFLES_NVIDIA,
                                       .lanes = 32,
                                       .max_threads = 1024,
                                       .room_bytes = 227 << 10,
                                       .groups_may_wait = true,
                                       .has_f64 = true};

static void compile(const pl_nvrtc *nvrtc, int architecture, pl_sort_shape shape,
                    const char *entry) {
    char *source;
    void *binary;
    size_t size;
    assert_ok(pl_sort_source(&shape, &hopper, &source));
    assert_ok(pl_nvrtc_compile(nvrtc, architecture, source, &binary, &size));
    assert_non_null(memmem(binary, size, entry, strlen(entry)));
    free(binary);
    free(source);
}

static void the_cuda_kernels_compile(void **state) {
    (void)state;
    enum { NEWEST_DRIVER = 13000, HOPPER = 90, TURING = 75 };
    const pl_nvrtc *nvrtc;
    if (pl_nvrtc_find(NEWEST_DRIVER, HOPPER, &nvrtc) != PLAIT_OK) {
        print_message("%s\n", plait_error());
        skip();
    }
    pl_device_facts turing = hopper;
    turing.room_bytes = 64 << 10;
    const pl_sort few = {.count = 100, .key_type = PLAIT_I16, .value_size = 1},
                  many = {.count = 1 << 24, .key_type = PLAIT_U32, .value_size = 4},
                  most = {.count = (size_t)1 << 33, .key_type = PLAIT_F64};
    compile(nvrtc, HOPPER, pl_shape_sort(&few, &hopper, 1024), "sort_tile");
    compile(nvrtc, HOPPER, pl_shape_sort(&many, &hopper, 1024), "move_rows");
    compile(nvrtc, TURING, pl_shape_sort(&most, &turing, 1024), "move_rows");
    compile(nvrtc, HOPPER, pl_shape_scatter(&scatters[0], &hopper, 1024), "claim_slots");
    compile(nvrtc, HOPPER, pl_shape_scatter(&scatters[1], &hopper, 1024), "fold_runs");
}

#define ON_A_NEW_CONTEXT(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)

int main(int argc, char **argv) {
    const struct CMUnitTest without_device[] = {cmocka_unit_test(the_cuda_kernels_compile)};
    const struct CMUnitTest on_each_device[] = {
        ON_A_NEW_CONTEXT(every_type_and_pattern_sorts),
        ON_A_NEW_CONTEXT(many_rows_sort),
        ON_A_NEW_CONTEXT(more_rows_than_32_bits_count_sort),
        ON_A_NEW_CONTEXT(a_sort_needs_one_copy_and_writes_nothing_without_it),
        ON_A_NEW_CONTEXT(kept_memory_gives_way_to_arrays),
        ON_A_NEW_CONTEXT(every_combination_scatters),
        ON_A_NEW_CONTEXT(only_arithmetic_needs_what_a_device_may_lack),
        ON_A_NEW_CONTEXT(oclgrind_groups_of_one_warp),
        ON_A_NEW_CONTEXT(oclgrind_groups_of_several_warps),
        ON_A_NEW_CONTEXT(oclgrind_groups_smaller_than_a_warp),
        ON_A_NEW_CONTEXT(groups_without_shuffles),
        ON_A_NEW_CONTEXT(groups_with_intel_shuffles),
        ON_A_NEW_CONTEXT(groups_with_khronos_shuffles),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    int failures = cmocka_run_group_tests(without_device, NULL, NULL), tested = 0;

    plait_device_info devices[MOST_DEVICES];
    size_t count = 0;
    pl_gpu_list(devices, MOST_DEVICES, &count);
    for (size_t i = 0; i < PL_MIN_OF(count, MOST_DEVICES); i++) {
        device_name = devices[i].name;
        if (argc > 2 && strcmp(argv[2], device_name) != 0)
            continue;
        printf("%s %s: %s\n", devices[i].available ? "On" : "Skipped", device_name,
               devices[i].description);
        if (devices[i].available) {
            failures += cmocka_run_group_tests(on_each_device, NULL, NULL);
            tested++;
        }
    }
    return failures || tested ? failures : SKIPPED;
}
