/* Where the stages that move or merge rows read and write: room, types, layouts and overlaps. */
#include "support/overlaps.h"
#include "support/samples.h"

/* Each reads `ints` and gives an i32 `p`. */
static const sample movers[] = {
    {ALL_GPU_RUNS, "p = ints |> sort"},
    {FULL_GPU_RUNS, "p = ints |> sort(by = small)"},
    {NO_GPU_RUNS, "p = ints |> filter(kept) |> sort(descending)"},
    {NO_GPU_RUNS, "p = small |> sort |> map(ints)"},
    {FULL_GPU_RUNS, "p = ints |> unique(by = it >> 30)"},
    {FULL_GPU_RUNS, "p = ints |> scan(xor, by = it >> 30)"},
    {FULL_GPU_RUNS, "p = ints |> reduce(xor, by = it >> 30)"},
    {NO_GPU_RUNS, "p = ints |> exscan(right ? right : left, 0)"},
    {FULL_GPU_RUNS, "p = ints |> expand(times / 2)"},
    {FULL_GPU_RUNS, "p = ints |> expand(times)"},
    {FULL_GPU_RUNS, "p = ints |> scatter(len(ints) - 1 - index, len(ints))"},
    {FULL_GPU_RUNS, "p = ints |> scatter(slot, slots, max)"},
    {NO_GPU_RUNS, "p = ints & 63 |> histogram(64) |> map(i32(it))"},
};

static trial *mover_trial(size_t i) {
    return sample_trial(movers[i].gpu_use, is_quick() ? 1501 : 20011, movers[i].text);
}

/* The oracle's answer does not depend on the room or the layout, so it is worked out once. */
static trial *settled(const trial *t) {
    return worked_out(t, t->rows);
}

static void check_every_room(trial *t) {
    for (t->room = ROOM_TO_SPARE; t->room <= ROOM_MADE_BY_PLAIT; t->room++)
        check(t);
}

static void any_amount_of_room(void) {
    for (size_t i = 0; i < COUNT_OF(movers); i++) {
        const trial *t = mover_trial(i);
        check_every_room(worked_out(t, 70));
        check_every_room(settled(t));
    }
}

static void plait_sizes_new_outputs(void) {
    static const sample samples[] = {
        {NO_GPU_RUNS, "(p, q) = (bytes, flags) |> sort; r = edges |> filter(kept) |> sort"},
        {NO_GPU_RUNS, "(p, q) = floats |> reduce(sum, by = key) |> map((key, it))"},
        {NO_GPU_RUNS, "p = slot |> histogram(slots); q = p |> expand(it); r = p |> argmax"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        trial *t = sample_trial(samples[i].gpu_use, 1501, samples[i].text);
        t->room = ROOM_MADE_BY_PLAIT;
        check_some_lengths(t);
    }
}

static void any_layout(void) {
    static const layout layouts[] = {
        {0},
        {.gap_bytes = 3, .shift_bytes = 1},
        {.is_reversed = true},
        {.form = AS_SECTION, .shift_elements = 3},
        {.fence = FENCE_AFTER},
        {.fence = FENCE_BEFORE, .gap_elements = 1},
        {.form = AS_DEVICE_SPAN, .shift_elements = 1},
    };
    for (size_t i = 0; i < COUNT_OF(movers); i++) {
        trial *apart = settled(mover_trial(i)), *in_place = mover_trial(i);
        with_output_over(in_place, "p", "ints");
        in_place = settled(in_place);
        for (size_t j = 0; j < COUNT_OF(layouts); j++) {
            apart->input_layout = in_place->input_layout = layouts[j];
            check(apart);
            check(in_place);
            apart->input_layout = layouts[0];
            apart->output_layout = layouts[j];
            check(apart);
            apart->output_layout = layouts[0];
        }
        release_test_memory();
    }
}

static void outputs_may_lie_over_any_inputs(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "(p, q) = (ints, small) |> sort(by = small)"},
        {NO_GPU_RUNS, "p = ints |> sort(by = small); q = small |> sort"},
        {NO_GPU_RUNS, "p = ints |> sort; q = ints ^ small"},
        {NO_GPU_RUNS, "p = ints |> sort; q = p ^ ints ^ small"},
        {NO_GPU_RUNS, "(p, q) = small |> sort |> map((ints, it + small))"},
        {NO_GPU_RUNS, "(p, q) = (ints, small) |> sort"},
        {FULL_GPU_RUNS, "(p, q) = ints |> reduce(max, by = small > 0) |> map((it, small))"},
        {NO_GPU_RUNS,
         "p = ints |> scatter(small + 50, 101); q = small |> scatter(ints & 7, 8, min)"},
        {NO_GPU_RUNS, "(p, q) = (ints, small) |> expand(index < 100 ? 5 : 0)"},
        {NO_GPU_RUNS, "_t = ints |> sort; p = i32(search(_t, small)); q = ints"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        for (int is_swapped = 0; is_swapped < 2; is_swapped++) {
            trial *t = sample_trial(samples[i].gpu_use, sample_rows(), samples[i].text);
            with_output_over(t, "p", is_swapped ? "small" : "ints");
            with_output_over(t, "q", is_swapped ? "ints" : "small");
            t = settled(t);
            check(t);
            t->input_layout.form = AS_SECTION;
            check(t);
        }
}

/* A row's key is compared with the one before, which another thread or chunk may overwrite. */
static void keys_may_be_overwritten(void) {
    static const sample samples[] = {
        {FULL_GPU_RUNS, "p = key |> scan(xor, by = it)"},
        {FULL_GPU_RUNS, "p = key |> unique"},
        {NO_GPU_RUNS, "p = key |> reduce(xor, by = it)"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        trial *t = sample_trial(samples[i].gpu_use, many_rows() / 2, samples[i].text);
        with_output_over(t, "p", "key");
        check(t);
    }
}

static void an_output_may_overlap_an_input_anyhow(const test_device *device) {
    static const char *const stages[] = {"sort", "unique(by = it >> 30)", "expand(it & 1)",
                                         "scatter(it & 1023, 1024)", "reduce(xor, by = it >> 30)"};
    const size_t stage_count = device->is_gpu && is_quick() ? 1 : COUNT_OF(stages);
    for (size_t i = 0; i < stage_count; i++) {
        trial *t = sample_trial(ALL_GPU_RUNS, is_quick() ? 3001 : 20011,
                                text_of("y = x |> %s", stages[i]));
        with_input(t, "x", random_values(PLAIT_I32, t->rows, i));
        check_every_overlap(device->context, settled(t));
        release_test_memory();
    }
}

static void outputs_of_other_types(void) {
    static const struct {
        const char *text;
        plait_type type;
    } cases[] = {
        {"p = small |> sort", PLAIT_I8},
        {"p = bytes |> sort", PLAIT_I64},
        {"p = ints |> sort", PLAIT_F32},
        {"p = doubles |> sort(by = it)", PLAIT_F32},
        {"p = small |> sort |> map(index)", PLAIT_U16},
        {"p = longs |> sort(by = small); q = p |> sort(descending) |> map(index)", PLAIT_F32},
        {"p = small |> expand(times)", PLAIT_I16},
        {"p = slot |> histogram(slots)", PLAIT_U16},
        {"p = slot |> histogram(slots)", PLAIT_F64},
        {"p = floats |> scatter(slot, slots, sum)", PLAIT_F64},
        {"p = ints |> scatter(slot, slots, sum)", PLAIT_F32},
        {"p = digit |> scatter(slot, slots)", PLAIT_U8},
        {"p = ints |> argmin", PLAIT_U16},
        {"p = floats |> scan(left + right, 0)", PLAIT_F64},
        /* These wrap. */
        {"p = ints |> scan(sum, by = key)", PLAIT_I32},
        {"p = bytes |> exscan(product, by = key)", PLAIT_U8},
        {"p = shorts |> reduce(sum, by = key)", PLAIT_I16},
        {"p = ints |> scatter(slot, slots, sum)", PLAIT_I32},
        {"p = bytes | 1 |> map(u8(it)) |> scatter(slot, slots, product)", PLAIT_U8},
        {"(p, q) = (ints, ints) |> scan(sum)", PLAIT_I32},
        {"p = bytes |> sort |> scan(sum)", PLAIT_U8},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial *t = sample_trial(NO_GPU_RUNS, 1501, cases[i].text);
        with_output_type(t, "p", cases[i].type);
        check(t);
    }
}

static const test_entry tests[] = {
    TEST(any_amount_of_room),
    TEST(plait_sizes_new_outputs),
    TEST(any_layout),
    TEST(outputs_may_lie_over_any_inputs),
    TEST(keys_may_be_overwritten),
    TEST_ON_EACH_DEVICE(an_output_may_overlap_an_input_anyhow),
    TEST(outputs_of_other_types),
};
const test_topic stage_outputs_topic = {tests, COUNT_OF(tests)};
