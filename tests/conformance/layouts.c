/* The same answers wherever the elements lie: misaligned, strided, in arrays, in place. */
#include "support/workloads.h"

static const layout dense = {0};

/* Tries the layout on the inputs, on the outputs, and on one buffer that serves as both. */
static void check_layouts(const layout *layouts, size_t count) {
    for (workload which = 0; which < WORKLOAD_COUNT; which += is_quick() ? 4 : 1) {
        const trial *original = workload_trial(which, some_rows());
        for (size_t i = 0; i < (is_quick() ? 1 : count); i++) {
            trial t = *original;
            t.input_layout = layouts[i];
            check_some_lengths(&t);
            t.input_layout = dense;
            t.output_layout = layouts[i];
            check_some_lengths(&t);
            t.input_layout = layouts[i];
            check_some_lengths(in_place(&t));
        }
        release_test_memory();
    }
}

static void in_place_at_every_length(void) {
    for (workload which = 0; which < WORKLOAD_COUNT; which++) {
        check_every_length(in_place(workload_trial(which, some_rows())));
        release_test_memory();
    }
}

static void misaligned_by_elements(void) {
    static const layout layouts[] = {{.shift_elements = 1}, {.shift_elements = 6}};
    check_layouts(layouts, COUNT_OF(layouts));
}

static void misaligned_by_bytes(void) {
    static const layout layouts[] = {{.shift_bytes = 3}};
    check_layouts(layouts, COUNT_OF(layouts));
}

static void every_pair_of_alignments(void) {
    static const workload workloads[] = {SCAN_F32, COMPACT_I32, MAP_U8};
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        trial *t = workload_trial(workloads[i], 1301);
        for (size_t pair = 0; pair < 256; pair += is_quick() ? 37 : 1) {
            t->input_layout.shift_elements = pair / 16;
            t->output_layout.shift_elements = pair % 16;
            check(t);
        }
    }
}

static void strided(void) {
    static const layout layouts[] = {{.gap_bytes = 3, .shift_bytes = 1}, {.gap_elements = 1}};
    check_layouts(layouts, COUNT_OF(layouts));
}

static void negative_strides(void) {
    static const layout layouts[] = {{.is_reversed = true},
                                     {.is_reversed = true, .gap_elements = 2}};
    check_layouts(layouts, COUNT_OF(layouts));
}

static void sections_of_arrays(void) {
    static const layout layouts[] = {{.form = AS_SECTION, .shift_elements = 3},
                                     {.form = AS_SECTION}};
    check_layouts(layouts, COUNT_OF(layouts));
}

static void nothing_is_read_past_either_end(void) {
    static const layout layouts[] = {
        {.fence = FENCE_AFTER}, {.fence = FENCE_BEFORE}, {.fence = FENCE_AFTER, .gap_elements = 1}};
    for (workload which = 0; which < WORKLOAD_COUNT; which++) {
        trial *t = workload_trial(which, 5003);
        for (size_t i = 0; i < (is_quick() ? 1 : COUNT_OF(layouts)); i++) {
            t->input_layout = t->output_layout = layouts[i];
            t->room = ROOM_FOR_RESULTS_ONLY;
            check_some_lengths(t);
        }
    }
}

static void a_stride_of_zero_repeats_an_input(const test_device *device) {
    const int32_t three = 3;
    int32_t y[100] = {0};
    assert_ok(PLAIT_RUN(device->context, "y = x |> scan(sum)",
                        plait_in("x", PLAIT_STRIDED(&three, COUNT_OF(y), 0)),
                        plait_out("y", PLAIT_SPAN(y, COUNT_OF(y)), NULL)));
    for (size_t row = 0; row < COUNT_OF(y); row++)
        assert_int_equal(y[row], 3 * (row + 1));
}

typedef struct particle {
    uint8_t alive;
    double mass;
    int16_t charge;
    float weight;
    int32_t rank;
} particle;

static void fields_of_one_array_of_structs(const test_device *device) {
    const size_t count = some_rows();
    column flags = random_flags(count, 60, 1), masses = random_values(PLAIT_F64, count, 2);
    particle *got = test_memory(count * sizeof *got), *wanted = test_memory(count * sizeof *got);
    memset(got, 0x5a, count * sizeof *got);
    for (size_t row = 0; row < count; row++) {
        got[row].alive = flags.bytes[row];
        got[row].mass = value_at(masses, row).real;
        got[row].charge = (int16_t)(row % 2001 - 1000);
    }
    memcpy(wanted, got, count * sizeof *got);
    size_t alive = 0, ranked = 0;
    for (size_t row = 0; row < count; row++) {
        wanted[row].weight = (float)(got[row].mass * got[row].charge);
        wanted[row].charge = (int16_t)-got[row].charge;
        if (got[row].alive)
            wanted[alive++].rank = (int32_t)row;
    }

    assert_ok(PLAIT_RUN(device->context,
                        "weight = mass * charge; charge = -charge;"
                        "rank = alive |> filter(it) |> map(index)",
                        plait_in("alive", PLAIT_FIELD(got, alive, count)),
                        plait_in("mass", PLAIT_FIELD(got, mass, count)),
                        plait_in("charge", PLAIT_FIELD(got, charge, count)),
                        plait_out("charge", PLAIT_FIELD(got, charge, count), NULL),
                        plait_out("weight", PLAIT_FIELD(got, weight, count), NULL),
                        plait_out("rank", PLAIT_FIELD(got, rank, count), &ranked)));
    assert_int_equal(ranked, alive);
    assert_same_bytes(got, wanted, count * sizeof *got);
}

static const test_entry tests[] = {
    TEST(in_place_at_every_length),
    TEST(misaligned_by_elements),
    TEST(misaligned_by_bytes),
    TEST(every_pair_of_alignments),
    TEST(strided),
    TEST(negative_strides),
    TEST(sections_of_arrays),
    TEST(nothing_is_read_past_either_end),
    TEST_ON_EACH_DEVICE(a_stride_of_zero_repeats_an_input),
    TEST_ON_EACH_DEVICE(fields_of_one_array_of_structs),
};
const test_topic layouts_topic = {tests, COUNT_OF(tests)};
