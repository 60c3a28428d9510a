/* Runs a trial on every device and judges what comes back. */
#include <ctype.h>

#include "support/trial.h"

/* One binding at one length. */
typedef struct slot {
    buffer buffer;
    bool has_buffer;
    bool is_overwritten;
    column expected;
    size_t reported_count;
    plait_array *created;
} slot;

typedef struct attempt {
    const trial *trial;
    size_t rows;
    plait_status expected_status;
    slot slots[PLAIT_MAX_BINDINGS];
} attempt;

static check_tally tally;

check_tally take_check_tally(void) {
    const check_tally taken = tally;
    tally = (check_tally){0};
    return taken;
}

static column values_for_length(const binding *b, size_t rows) {
    switch (b->kind) {
    case INPUT_ROWS:
        return slice(b->values, 0, rows);
    case OUTPUT_ROWS:
        return slice(b->values, 0, count_kept(b->kept, rows));
    case OUTPUT_TOTAL:
        return slice(b->values, rows, 1);
    default:
        return slice(b->values, 0, b->values.count);
    }
}

static size_t capacity_for(output_room room, size_t results, size_t most_results) {
    switch (room) {
    case ROOM_FOR_EVERY_ROW:
        return most_results;
    case ROOM_TO_SPARE:
        return most_results + 67;
    case ROOM_FOR_RESULTS_ONLY:
    case ROOM_MADE_BY_PLAIT:
        return results;
    case ROOM_FOR_ALL_BUT_ONE:
        return results - (results > 0);
    default:
        return results / 2;
    }
}

static size_t owner_of(const trial *t, size_t i) {
    return t->bindings[i].reuses ? (size_t)(t->bindings[i].reuses - t->bindings) : i;
}

static void set_up_slot(attempt *a, size_t i) {
    const trial *t = a->trial;
    const binding *b = &t->bindings[i];
    slot *s = &a->slots[i];
    if (b->kind == INPUT_VALUE)
        return;
    s->expected = values_for_length(b, a->rows);
    s->has_buffer = !b->reuses;
    if (b->reuses) {
        slot *owner = &a->slots[owner_of(t, i)];
        owner->is_overwritten = true;
        if (owner->expected.count < s->expected.count)
            a->expected_status = PLAIT_ERROR_TOO_SHORT;
    } else if (is_output(b)) {
        size_t results = s->expected.count;
        bool is_one_value = b->kind == OUTPUT_TOTAL || b->values.is_scalar;
        size_t most_results = is_one_value || results > a->rows ? results : a->rows;
        size_t room = capacity_for(t->room, results, most_results);
        s->buffer = buffer_new((column){.type = b->values.type, .count = room}, t->output_layout);
        if (room < results)
            a->expected_status = PLAIT_ERROR_TOO_SHORT;
    } else {
        s->buffer = buffer_new(s->expected, t->input_layout);
    }
}

/* Moves a new array into the slot's buffer, if it is of the right type and length. */
static void take_created(slot *s) {
    assert_ok(plait_sync(plait_whole(s->created)));
    if (plait_array_type(s->created) == s->expected.type)
        s->reported_count = plait_array_count(s->created);
    if (s->reported_count == s->expected.count && s->expected.count > 0)
        memcpy(s->buffer.lowest, plait_array_memory(s->created), size_of(s->expected));
    assert_ok(plait_array_free(s->created));
    s->created = NULL;
}

static plait_arg output_arg(const trial *t, const char *name, plait_data data, slot *s) {
    return t->room == ROOM_MADE_BY_PLAIT ? plait_out_new(name, &s->created)
                                         : plait_out(name, data, &s->reported_count);
}

static plait_status run_on(attempt *a, const test_device *device) {
    const trial *t = a->trial;
    plait_arg args[PLAIT_MAX_BINDINGS];
    for (size_t i = 0; i < t->binding_count; i++) {
        const binding *b = &t->bindings[i];
        slot *s = &a->slots[i];
        plait_data data = s->has_buffer ? buffer_lend(&s->buffer, device) : b->value;
        if (b->reuses)
            data = args[owner_of(t, i)].data;
        s->reported_count = SIZE_MAX;
        args[i] = is_output(b) ? output_arg(t, b->name, data, s) : plait_in(b->name, data);
    }
    plait_status status = plait_run(device->context, t->text, args, t->binding_count);
    for (slot *s = a->slots; s < a->slots + t->binding_count; s++) {
        if (s->has_buffer)
            buffer_take_back(&s->buffer, device);
        if (s->created)
            take_created(s);
    }
    return status;
}

static bool names_row(const char *message, size_t row) {
    const char *words = text_of("row %zu", row);
    const char *found = strstr(message, words);
    return found && !isdigit((unsigned char)found[strlen(words)]);
}

static const char *slot_problem(const attempt *a, size_t i) {
    const slot *s = &a->slots[i];
    const buffer *b = &a->slots[owner_of(a->trial, i)].buffer;
    if (!is_output(&a->trial->bindings[i]))
        return s->has_buffer && !s->is_overwritten ? buffer_problem(b, slice(s->expected, 0, 0))
                                                   : NULL;
    if (a->expected_status != PLAIT_ERROR_FAULT && s->reported_count != s->expected.count)
        return text_of("its count is %zu, not %zu", s->reported_count, s->expected.count);
    column anything = {.count = b->contents.count};
    return buffer_problem(b, a->expected_status == PLAIT_OK ? s->expected : anything);
}

static const char *problem_on(attempt *a, const test_device *device) {
    const trial *t = a->trial;
    uint64_t passes_before = plait_read_counter(device->context, PLAIT_PASSES);
    plait_status status = run_on(a, device);
    int passes = (int)(plait_read_counter(device->context, PLAIT_PASSES) - passes_before);

    if (status != a->expected_status)
        return text_of("status %d, not %d\n%s", status, a->expected_status,
                       status == PLAIT_OK ? "" : plait_error());
    if (t->faults && t->fault_row != NO_ROW && !names_row(plait_error(), t->fault_row))
        return text_of("the message does not name row %zu:\n%s", t->fault_row, plait_error());
    for (size_t i = 0; i < t->binding_count; i++) {
        const char *problem = slot_problem(a, i);
        if (problem)
            return text_of("%s: %s", t->bindings[i].name, problem);
    }
    if (t->passes && a->rows > 0 && passes != t->passes)
        return text_of("%d passes, not %d", passes, t->passes);
    return cap_problem(device);
}

static const char *layout_text(layout l) {
    return text_of("form %d, shift %zu + %zu bytes, gap %zu + %zu bytes%s", l.form,
                   l.shift_elements, l.shift_bytes, l.gap_elements, l.gap_bytes,
                   l.is_reversed ? ", reversed" : "");
}

static const char *trial_text(const trial *t) {
    const char *text = text_of("program: %s\nbindings:", t->text);
    for (size_t i = 0; i < t->binding_count; i++) {
        const binding *b = &t->bindings[i];
        plait_type type = b->kind == INPUT_VALUE ? b->value.type : b->values.type;
        text =
            text_of("%s %s:%s%s", text, b->name, facts[type].name, b->reuses ? "(in place)" : "");
    }
    return text_of("%s\ninputs: %s\noutputs: %s, room %d", text, layout_text(t->input_layout),
                   layout_text(t->output_layout), t->room);
}

static bool runs_on(const trial *t, const test_device *device) {
    bool needs_cuda =
        t->input_layout.form == AS_DEVICE_SPAN || t->output_layout.form == AS_DEVICE_SPAN;
    return device->context && !(t->spares_gpu && device->is_gpu) &&
           !(t->spares_streamed && device->way == STREAMED) && (!needs_cuda || is_cuda(device));
}

static void attempt_on(const trial *t, size_t rows, const test_device *devices, size_t count) {
    attempt a = {t, rows, .expected_status = t->faults ? PLAIT_ERROR_FAULT : PLAIT_OK};
    for (size_t i = 0; i < t->binding_count; i++)
        set_up_slot(&a, i);
    const char *report = "";
    for (const test_device *device = devices; device < devices + count; device++) {
        const char *problem = runs_on(t, device) ? problem_on(&a, device) : NULL;
        if (problem)
            report = text_of("%s%s, %zu rows: %s\n", report, device->label, rows, problem);
    }
    for (size_t i = 0; i < t->binding_count; i++)
        if (a.slots[i].has_buffer)
            buffer_free(&a.slots[i].buffer);
    if (*report)
        fail_test("%s%s", report, trial_text(t));
}

static void check_devices(const trial *t, size_t rows, const test_device *devices, size_t count) {
    bool has_device = false;
    for (size_t i = 0; i < count; i++)
        has_device |= runs_on(t, &devices[i]);
    tally.run += has_device;
    tally.spared += !has_device;
    if (!has_device)
        return;
    const void *mark = test_memory(0);
    attempt_on(t->work_out ? t->work_out(t, rows) : t, rows, devices, count);
    release_test_memory_from(mark);
}

void check_length(const trial *t, size_t rows) {
    check_devices(t, rows, device_at(0), device_count());
}

void check_on(const trial *t, const test_device *device) {
    check_devices(t, t->rows, device, 1);
}

void check(const trial *t) {
    check_length(t, t->rows);
}

void check_some_lengths(const trial *t) {
    static const size_t lengths[] = {0, 1, 2, 7, 33, 64, 127, 1023, 1025, 4096, 8193};
    for (size_t i = 0; i < COUNT_OF(lengths) && lengths[i] < t->rows; i++)
        check_length(t, lengths[i]);
    check(t);
}

static void check_around(const trial *t, size_t edge) {
    for (size_t rows = edge - 1; rows <= edge + 1 && rows < t->rows; rows++)
        check_length(t, rows);
}

void check_every_length(const trial *t) {
    if (is_quick()) {
        check_some_lengths(t);
        return;
    }
    for (size_t rows = 0; rows <= 130 && rows < t->rows; rows++)
        check_length(t, rows);
    for (size_t unit = 64; unit < t->rows; unit *= 2) {
        check_around(t, 3 * unit);
        check_around(t, 4 * unit);
    }
    check(t);
}

void check_lowest_row(trial *t, column input, exact_integer poison) {
    const size_t last = input.count - 1;
    const size_t rows[] = {last, last / 2, 4096, 4095, 1024, 65, 63, 1, 0};
    column original = cast(input.type, input);
    for (size_t i = 0; i < COUNT_OF(rows); i += is_quick() ? 3 : 1) {
        set_integer(input, rows[i], poison);
        expect_fault(t, rows[i]);
        check(t);
    }
    memcpy(input.bytes, original.bytes, size_of(input));
    t->faults = false;
    check(t);
}

static plait_type described_type(const plait_result_info *results, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(results[i].name, name) == 0)
            return results[i].type;
    fail_test("plait_describe does not list %s", name);
}

void check_types(const trial *t) {
    plait_arg inputs[PLAIT_MAX_BINDINGS];
    size_t input_count = 0, result_count = 0;
    for (const binding *b = t->bindings; b < t->bindings + t->binding_count; b++) {
        plait_data span = span_of(b->values);
        if (!is_output(b))
            inputs[input_count++] = plait_in(b->name, b->kind == INPUT_VALUE ? b->value : span);
    }
    plait_result_info results[PLAIT_MAX_BINDINGS];
    if (plait_describe(t->text, inputs, input_count, results, COUNT_OF(results), &result_count))
        fail_test("%s\n%s", plait_error(), trial_text(t));
    assert_in_range(result_count, 1, COUNT_OF(results));
    for (const binding *b = t->bindings; b < t->bindings + t->binding_count; b++) {
        if (!is_output(b))
            continue;
        plait_type type = described_type(results, result_count, b->name);
        if (type != b->values.type)
            fail_test("%s has type %s\n%s", b->name, facts[type].name, trial_text(t));
    }
}
