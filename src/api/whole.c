#include "api/whole.h"

#include "cpu/scatter.h"
#include "cpu/sort/sort.h"
#include "gpu/sort/sort.h"

static pl_view view_of(const pl_call_state *c, int buffer) {
    return buffer == PL_NONE ? (pl_view){0} : c->job.buffers[buffer];
}

static size_t size_of(const pl_call_state *c, int buffer) {
    return buffer == PL_NONE ? 0 : pl_types[c->plan->buffers[buffer].type].size;
}

static plait_status sort(pl_call_state *c, const pl_pass *pass, pl_gpu *gpu, int threads) {
    const pl_whole *whole = &pass->whole;
    const pl_sort job = {.keys = view_of(c, whole->keys),
                         .sorted_keys = view_of(c, whole->keys_out),
                         .values = view_of(c, whole->values),
                         .sorted_values = view_of(c, whole->values_out),
                         .count = c->job.slots[pass->length],
                         .key_type = c->plan->buffers[whole->keys].type,
                         .value_size = size_of(c, whole->values_out),
                         .numbers_rows = whole->values == PL_NONE && whole->values_out != PL_NONE,
                         .descending = whole->descending};
    return gpu ? pl_gpu_sort(gpu, &job, &c->job.scratch)
               : pl_cpu_sort(&c->context->cpu, &job, threads, &c->job.scratch);
}

static plait_status scatter(pl_call_state *c, const pl_pass *pass, pl_gpu *gpu) {
    const pl_whole *whole = &pass->whole;
    const pl_buffer *slots = &c->plan->buffers[whole->values_out];
    const pl_scatter job = {.positions = view_of(c, whole->keys),
                            .values = view_of(c, whole->values),
                            .slots = view_of(c, whole->values_out),
                            .count = c->job.slots[pass->length],
                            .slot_count = c->job.slots[slots->length],
                            .position_size = size_of(c, whole->keys),
                            .combine = whole->combine,
                            .type = slots->type,
                            .identity = c->job.slots[whole->identity]};
    if (gpu)
        return pl_gpu_scatter(gpu, &job, &c->job.scratch);
    /* Among that many slots, a negative i32 could pass for a position. */
    c->job.has_strays = !pl_cpu_scatter(&job) || job.slot_count > INT32_MAX;
    return PLAIT_OK;
}

plait_status pl_run_whole(pl_call_state *c, const pl_pass *pass, pl_gpu *gpu, int threads) {
    c->job.scratch = 0;
    return pass->kind == PL_SORTS ? sort(c, pass, gpu, threads) : scatter(c, pass, gpu);
}

bool pl_is_all_on_host(const pl_call_state *c, const pl_pass *pass) {
    for (int i = 0; i < c->plan->buffer_count; i++) {
        if ((pass->reads[i] || pass->writes[i]) && c->job.buffers[i].on_device)
            return false;
    }
    return true;
}
