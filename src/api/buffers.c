#include "api/buffers.h"

#include "core/error.h"

static plait_status make_array(pl_call_state *c, int buffer, size_t count) {
    plait_type type = c->plan->buffers[buffer].type;
    PL_TRY(plait_array_new(type, count, &c->buffers[buffer].made));
    c->has_arrays = true;
    c->buffers[buffer].section = plait_whole(c->buffers[buffer].made);
    c->buffers[buffer].data = &c->buffers[buffer].section;
    if (buffer >= c->plan->binding_count || c->args[buffer].role == PLAIT_ROLE_IN)
        c->temporary_bytes += count * pl_types[type].size;
    return PLAIT_OK;
}

/* A span's view never changes; a section's is found for each use. */
static plait_status find_view(pl_call_state *c, int buffer, pl_space *space, bool for_reading) {
    if (c->buffers[buffer].data->form != PLAIT_FORM_SECTION)
        return PLAIT_OK;
    pl_view *view = &c->job.buffers[buffer];
    bool overwritten =
        buffer < c->plan->binding_count && !c->buffers[buffer].made && view->overwritten;
    PL_TRY(pl_section_view(c->buffers[buffer].data, space, for_reading, view));
    view->overwritten = overwritten;
    c->buffers[buffer].is_held = pl_is_held(view->on_device, for_reading);
    return PLAIT_OK;
}

plait_status pl_find_views(pl_call_state *c, int number, pl_space *space) {
    const pl_pass *pass = &c->plan->passes[number];
    for (int i = 0; i < c->plan->buffer_count; i++) {
        if (pass->writes[i] && !c->buffers[i].data)
            PL_TRY(make_array(c, i, c->job.slots[c->plan->buffers[i].room]));
        if (pass->writes[i] || pass->reads[i])
            PL_TRY(find_view(c, i, space, pass->reads[i]));
    }
    return PLAIT_OK;
}

void pl_let_views_go(pl_call_state *c) {
    for (int i = 0; i < c->plan->buffer_count; i++) {
        if (c->buffers[i].is_held)
            pl_section_let_go(c->buffers[i].data, c->job.buffers[i].on_device ? c->space : NULL);
        c->buffers[i].is_held = false;
    }
}

void pl_free_spent_temporaries(pl_call_state *c, int number) {
    for (int i = c->plan->binding_count; i < c->plan->buffer_count; i++) {
        const pl_buffer *buffer = &c->plan->buffers[i];
        if (!c->buffers[i].made || buffer->last_read_in > number)
            continue;
        c->temporary_bytes -= plait_array_count(c->buffers[i].made) * pl_types[buffer->type].size;
        plait_array_free(c->buffers[i].made);
        c->buffers[i].made = NULL;
    }
}

plait_status pl_note_written(pl_call_state *c, int buffer, size_t count) {
    const plait_data *data = c->buffers[buffer].data;
    pl_view *view = &c->job.buffers[buffer];
    view->count = count < view->count ? count : view->count;
    if (data->form == PLAIT_FORM_SECTION) {
        c->buffers[buffer].section =
            plait_part(data->at.section.array, data->at.section.offset, view->count);
        c->buffers[buffer].data = &c->buffers[buffer].section;
        return pl_section_written(c->buffers[buffer].data, view->on_device ? c->space : NULL);
    }
    const pl_extent *extent = &c->extents[buffer];
    return view->on_device ? PLAIT_OK : pl_host_written(extent->begin, extent->end);
}

static plait_status copy_view(pl_call_state *c, int buffer, const pl_view *to,
                              const pl_view *from) {
    size_t size = pl_types[c->plan->buffers[buffer].type].size;
    /* Only a call that has a space makes views on a device. */
    if (to->on_device || from->on_device)
        return c->space->copy(c->space, to, from, size); /* NOLINT(*.NullDereference) */
    pl_copy_elements(to->memory, to->stride, from->memory, from->stride, size, from->count);
    return PLAIT_OK;
}

static pl_view view_of_slot(pl_call_state *c, int buffer, int slot) {
    return (pl_view){.memory = &c->job.slots[slot],
                     .stride = pl_types[c->plan->buffers[buffer].type].size,
                     .count = 1};
}

plait_status pl_write_last_elements(pl_call_state *c, int number) {
    for (int i = 0; i < c->plan->buffer_count; i++) {
        const pl_buffer *buffer = &c->plan->buffers[i];
        if (buffer->last == PL_NONE || buffer->stored_in != number)
            continue;
        size_t last = c->job.slots[buffer->length] - 1;
        if (last >= c->job.buffers[i].count)
            continue;
        pl_view to = pl_subview(c->job.buffers[i], last, 1),
                from = view_of_slot(c, i, buffer->last);
        PL_TRY(copy_view(c, i, &to, &from));
    }
    return PLAIT_OK;
}

/* Fills the start of a buffer. */
static plait_status write_from(pl_call_state *c, int buffer, const pl_view *from) {
    PL_TRY(find_view(c, buffer, from->on_device ? c->space : NULL, false));
    plait_status status = copy_view(c, buffer, &c->job.buffers[buffer], from);
    if (status == PLAIT_OK)
        status = pl_note_written(c, buffer, from->count);
    pl_let_views_go(c);
    return status;
}

plait_status pl_write_scalar(pl_call_state *c, int output) {
    if (!c->buffers[output].data)
        PL_TRY(make_array(c, output, 1));
    pl_view from = view_of_slot(c, output, c->plan->buffers[output].value);
    return write_from(c, output, &from);
}

static plait_status copy_input(pl_call_state *c, int input) {
    if (c->context->gpu)
        PL_TRY(pl_gpu_wait(c->context->gpu));
    PL_TRY(find_view(c, input, c->space, true));
    const pl_view original = c->job.buffers[input];
    bool is_held = c->buffers[input].is_held;
    c->buffers[input].is_held = false;
    plait_status status = make_array(c, input, original.count);
    if (status == PLAIT_OK)
        status = write_from(c, input, &original);
    if (is_held)
        pl_section_let_go(&c->args[input].data, c->space);
    return status;
}

/* Whether the pass that writes the output can take the same memory as the input. */
static bool works_in_place(const pl_plan *plan, int input, int output) {
    int number = plan->buffers[output].stored_in;
    const pl_pass *pass = &plan->passes[number];
    const pl_whole *whole = &pass->whole;
    if (plan->buffers[input].last_read_in > number || pass->kind == PL_SCATTERS)
        return false;
    if (pass->kind == PL_SORTS)
        return whole->keys != whole->values &&
               input == (output == whole->keys_out ? whole->keys : whole->values);
    return plan->buffers[input].last_gathered_in != number && !plan->buffers[output].is_tallied;
}

static plait_status protect_input(pl_call_state *c, int input, int output) {
    const pl_buffer *read = &c->plan->buffers[input];
    int stored_in = c->plan->buffers[output].stored_in;
    if (c->buffers[input].made || stored_in == PL_NONE || read->last_read_in < stored_in)
        return PLAIT_OK;
    const plait_data *a = &c->args[input].data, *b = &c->args[output].data;
    const pl_extent *from = &c->extents[input], *to = &c->extents[output];
    bool row_on_row = a->stride == b->stride && from->size == to->size &&
                      (a->stride < 0 ? from->end == to->end : from->begin == to->begin);
    if (!row_on_row || !works_in_place(c->plan, input, output))
        return copy_input(c, input);
    c->job.buffers[input].overwritten = true;
    return PLAIT_OK;
}

/* The first argument from `first` on that has this role and overlaps the output; or PL_NONE. */
static int find_overlap(const pl_call_state *c, int output, plait_role role, int first) {
    for (int other = first; other < c->plan->binding_count; other++) {
        if (c->args[other].role == role && pl_overlap(&c->extents[output], &c->extents[other]))
            return other;
    }
    return PL_NONE;
}

plait_status pl_check_outputs_apart(const pl_call_state *c) {
    for (int i = 0; i < c->plan->output_count; i++) {
        int output = c->plan->outputs[i],
            other = find_overlap(c, output, PLAIT_ROLE_OUT, output + 1);
        if (other != PL_NONE)
            return pl_fail(
                PLAIT_ERROR_ARGUMENT,
                "the outputs '%s' and '%s' overlap, or interleave with different strides",
                c->args[output].name, c->args[other].name);
    }
    return PLAIT_OK;
}

plait_status pl_protect_inputs(pl_call_state *c) {
    for (int i = 0; i < c->plan->output_count; i++) {
        int output = c->plan->outputs[i];
        for (int input = 0; (input = find_overlap(c, output, PLAIT_ROLE_IN, input)) != PL_NONE;
             input++)
            PL_TRY(protect_input(c, input, output));
    }
    return PLAIT_OK;
}
