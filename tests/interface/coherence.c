/* Random calls on sections of arrays, from devices and from the host, against plain memory. */
#include "support/workloads.h"

enum { ARRAYS = 4, SHORT_LENGTH = 3000 };

typedef struct world {
    plait_context *contexts[2];
    size_t length;
    plait_array *arrays[ARRAYS];
    uint32_t *model[ARRAYS], *results;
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
    return section_at(w, which, draw(w, w->length - count + 1), count);
}

/* Mostly a device, so that stale parts pile up on the host. */
static plait_context *any_side(world *w) {
    return draw(w, 4) == 0 ? any_context() : w->contexts[draw(w, 2)];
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
    uint32_t *sums = w->results, sum = 0;
    for (size_t i = 0; i < count; i++)
        sums[i] = sum += in.model[i];
    memcpy(out.model, sums, count * sizeof *sums);
    assert_ok(plait_scan(any_side(w), PLAIT_SUM, in.data, out.data));
}

static void compact_between_sections(world *w, size_t count) {
    section in = any_section(w, count), out = any_section(w, count);
    uint32_t *survivors = w->results;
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

static void run_model(plait_context *first, plait_context *second, size_t length, int step_count) {
    static void (*const steps[])(world *, size_t) = {
        sync_and_compare, write_and_refresh, scan_between_sections, compact_between_sections,
        discard_and_overwrite};
    world *w = test_memory(sizeof *w);
    *w = (world){{first, second}, length, .results = test_memory(length * sizeof(uint32_t))};
    for (size_t i = 0; i < ARRAYS; i++) {
        w->model[i] = test_memory(length * sizeof(uint32_t));
        if (i == 0)
            w->arrays[i] = wrap(zeros(PLAIT_U32, length));
        else
            assert_ok(plait_array_new(PLAIT_U32, length, &w->arrays[i]));
    }

    for (int step = 0; step < (is_quick() ? step_count / 15 : step_count); step++) {
        size_t count = draw(w, step % 8 == 0 ? length + 1 : 100);
        steps[draw(w, COUNT_OF(steps))](w, count);
    }
    for (size_t i = 0; i < ARRAYS; i++) {
        verify(section_at(w, i, 0, length));
        assert_ok(plait_array_free(w->arrays[i]));
    }
}

static void arrays_behave_like_plain_memory(const test_device *device) {
    run_model(device->context, device->context, SHORT_LENGTH, 3000);
}

/* Room for two of the arrays, then for one, then for none. */
static void they_do_so_while_being_evicted(const test_device *device) {
    static const size_t percent_of_cap[] = {35, 60, 110};
    for (size_t i = 0; i < COUNT_OF(percent_of_cap); i++) {
        size_t length = device->memory_cap / 100 * percent_of_cap[i] / sizeof(uint32_t);
        run_model(device->context, device->context, length, 450);
        assert_null(cap_problem(device));
    }
}

static void they_do_so_across_two_devices(const test_device *device) {
    size_t partners = 0;
    for (size_t d = 0; d < device_count(); d++) {
        const test_device *other = device_at(d);
        if (other->is_gpu && other->context && other->way == PLAIN) {
            run_model(device->context, other->context, device->memory_cap / 12, 900);
            partners++;
        }
    }
    if (partners == 0)
        skip_test("no second GPU context is under test");
}

static const test_entry tests[] = {
    TEST_IN_WAYS(arrays_behave_like_plain_memory, ON_HOST | PLAIN),
    TEST_IN_WAYS(they_do_so_while_being_evicted, STREAMED),
    TEST_IN_WAYS(they_do_so_across_two_devices, STREAMED),
};
const test_topic coherence_topic = {tests, COUNT_OF(tests)};
