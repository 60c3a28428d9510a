/* Scatters on every GPU, against the plain loop. */
#include "each_gpu.h"

#include "gpu/sort/sort.h"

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

static void keeping_the_last_row_needs_no_f64(void **state) {
    (void)state;
    gpu->facts.has_f64 = gpu->facts.has_denormals = false;
    check_scatter((pl_scatter){.position_size = 8, .combine = PL_SELECT, .type = PLAIT_F64}, 100,
                  9);
}

static void oclgrind_groups_of_several_warps(void **state) {
    (void)state;
    pose(4, 32768);
    check_scatter(scatters[0], 700, 90);
    check_scatter(scatters[1], 700, 90);
}

static void oclgrind_groups_smaller_than_a_warp(void **state) {
    (void)state;
    pose(0, 32768);
    check_scatter(scatters[0], 700, 90);
    check_scatter(scatters[1], 700, 90);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        ON_A_NEW_CONTEXT(every_combination_scatters),
        ON_A_NEW_CONTEXT(keeping_the_last_row_needs_no_f64),
        ON_A_NEW_CONTEXT(oclgrind_groups_of_several_warps),
        ON_A_NEW_CONTEXT(oclgrind_groups_smaller_than_a_warp),
    };
    return run_on_each_gpu(tests, PL_LENGTH(tests), argc, argv);
}
