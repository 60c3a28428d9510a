/* Random calls on sections of arrays, from a device and from the host, against plain memory. */
#include "support/trial.h"

enum { ARRAYS = 3, LENGTH = 3000 };

typedef struct world {
    plait_context *contexts[2];
    plait_array *arrays[ARRAYS];
    uint32_t model[ARRAYS][LENGTH];
    uint64_t draws;
} world;

typedef struct section {
    plait_data data;
    uint32_t *host, *model;
} section;

static size_t draw(world *w, size_t below) {
    return split_mix_bits(2024, w->draws++) % below;
}

static section section_at(world *w, size_t which, size_t offset, size_t count) {
    return (section){plait_part(w->arrays[which], offset, count),
                     (uint32_t *)plait_array_memory(w->arrays[which]) + offset,
                     w->model[which] + offset};
}

static section any_section(world *w, size_t count) {
    size_t which = draw(w, ARRAYS);
    return section_at(w, which, draw(w, LENGTH - count + 1), count);
}

/* Mostly the device, so that stale parts pile up on the host. */
static plait_context *any_side(world *w) {
    return w->contexts[draw(w, 4) == 0];
}

static void verify(section s) {
    assert_ok(plait_sync(s.data));
    assert_same_bytes(s.host, s.model, s.data.count * sizeof *s.host);
}

static void sync_and_compare(world *w, size_t count) {
    verify(any_section(w, count));
}

static void write_and_refresh(world *w, size_t count) {
    section s = any_section(w, count);
    for (size_t i = 0; i < count; i++)
        s.host[i] = s.model[i] = (uint32_t)draw(w, 3);
    assert_ok(plait_refresh(s.data));
}

static void scan_between_sections(world *w, size_t count) {
    section in = any_section(w, count), out = any_section(w, count);
    uint32_t sums[LENGTH], sum = 0;
    for (size_t i = 0; i < count; i++)
        sums[i] = sum += in.model[i];
    memcpy(out.model, sums, count * sizeof *sums);
    assert_ok(plait_scan(any_side(w), PLAIT_SUM, in.data, out.data));
}

static void compact_between_sections(world *w, size_t count) {
    section in = any_section(w, count), out = any_section(w, count);
    uint32_t survivors[LENGTH];
    size_t wanted = 0, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (in.model[i])
            survivors[wanted++] = in.model[i];
    memcpy(out.model, survivors, wanted * sizeof *survivors);
    assert_ok(plait_compact(any_side(w), in.data, out.data, &kept));
    assert_int_equal(kept, wanted);
}

static void discard_and_overwrite(world *w, size_t count) {
    section s = any_section(w, count);
    assert_ok(plait_discard(s.data));
    for (size_t i = 0; i < count; i++)
        s.model[i] = i % 3;
    assert_ok(PLAIT_RUN(any_side(w), "range(n) % 3", plait_in("n", PLAIT_SCALAR((int64_t)count)),
                        plait_out("out", s.data, NULL)));
}

static void arrays_behave_like_plain_memory(const test_device *device) {
    static void (*const steps[])(world *, size_t) = {
        sync_and_compare, write_and_refresh, scan_between_sections, compact_between_sections,
        discard_and_overwrite};
    world *w = test_memory(sizeof *w);
    w->contexts[0] = device->context;
    w->contexts[1] = any_context();
    assert_ok(plait_array_wrap(span_of(zeros(PLAIT_U32, LENGTH)), &w->arrays[0]));
    for (size_t i = 1; i < ARRAYS; i++)
        assert_ok(plait_array_new(PLAIT_U32, LENGTH, &w->arrays[i]));

    for (int step = 0; step < (is_quick() ? 200 : 3000); step++) {
        size_t count = draw(w, step % 8 == 0 ? LENGTH + 1 : 100);
        steps[draw(w, COUNT_OF(steps))](w, count);
    }
    for (size_t i = 0; i < ARRAYS; i++) {
        verify(section_at(w, i, 0, LENGTH));
        assert_ok(plait_array_free(w->arrays[i]));
    }
}

static const test_entry tests[] = {TEST_ON_EACH_DEVICE(arrays_behave_like_plain_memory)};
const test_topic coherence_topic = {tests, COUNT_OF(tests)};
