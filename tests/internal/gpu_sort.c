/* Sorts on every GPU, against qsort. */
#include "each_gpu.h"

#include "gpu/opencl/api.h"
#include "gpu/sort/sort.h"

#include <stdlib.h>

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
static const struct {
    plait_type type;
    size_t value_size;
} kinds[] = {{PLAIT_U8, 2},  {PLAIT_I8, 2},  {PLAIT_U16, 1}, {PLAIT_I16, 1},
             {PLAIT_U32, 0}, {PLAIT_I32, 0}, {PLAIT_U32, 4}, {PLAIT_F32, 8},
             {PLAIT_U64, 8}, {PLAIT_I64, 8}, {PLAIT_F64, 0}};

static void every_type_and_pattern_sorts(void **state) {
    (void)state;
    static const size_t counts[] = {0, 1, 2, 100, 1024, 3000, 8192, 40000};
    for (size_t k = 0; k < PL_LENGTH(kinds); k += getenv("PLAIT_TEST_QUICK") ? 7 : 1) {
        for (size_t i = 0; i < PL_LENGTH(counts) * PATTERNS; i++)
            check_sort(kinds[k].type, kinds[k].value_size, counts[i / PATTERNS], i % PATTERNS);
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
        print_message("%s is too small or too slow\n", gpu->name);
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

static void f64_keys_need_no_f64_arithmetic(void **state) {
    (void)state;
    gpu->facts.has_f64 = gpu->facts.has_denormals = false;
    check_sort(PLAIT_F64, 0, 100, SPECIAL);
}

static void check_a_few(void) {
    check_sort(PLAIT_F32, 8, 50, SPECIAL);
    check_sort(PLAIT_I16, 1, 2500, RANDOM);
    check_sort(PLAIT_I16, 1, 1100, SECOND_BYTE);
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
            pl_opencl_device((int)strtol(strchr(gpu->name, ':') + 1, NULL, 10)),
            CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    if (gpu->driver != &pl_opencl_driver || !strstr(extensions, extension) ||
        (shuffles == PL_SHUFFLES_NONE && gpu->facts.lanes == 1)) {
        print_message("%s cannot pose as such a GPU\n", gpu->name);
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

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        ON_A_NEW_CONTEXT(every_type_and_pattern_sorts),
        ON_A_NEW_CONTEXT(many_rows_sort),
        ON_A_NEW_CONTEXT(more_rows_than_32_bits_count_sort),
        ON_A_NEW_CONTEXT(a_sort_needs_one_copy_and_writes_nothing_without_it),
        ON_A_NEW_CONTEXT(kept_memory_gives_way_to_arrays),
        ON_A_NEW_CONTEXT(f64_keys_need_no_f64_arithmetic),
        ON_A_NEW_CONTEXT(oclgrind_groups_of_one_warp),
        ON_A_NEW_CONTEXT(oclgrind_groups_of_several_warps),
        ON_A_NEW_CONTEXT(oclgrind_groups_smaller_than_a_warp),
        ON_A_NEW_CONTEXT(groups_without_shuffles),
        ON_A_NEW_CONTEXT(groups_with_intel_shuffles),
        ON_A_NEW_CONTEXT(groups_with_khronos_shuffles),
    };
    return run_on_each_gpu(tests, PL_LENGTH(tests), argc, argv);
}
