#include "gpu/sort/work.h"

#include "core/error.h"

#include <assert.h>

/* Stores are kept for the next job up to this part of the cap, as allocating is slow. */
enum { KEPT_FRACTION = 32 };

plait_status pl_work_begin(pl_gpu *gpu, pl_work *work) {
    PL_TRY(pl_gpu_enter(gpu));
    *work = (pl_work){.gpu = gpu};
    return PLAIT_OK;
}

plait_status pl_work_end(pl_work *work, plait_status status, size_t *scratch) {
    pl_gpu *gpu = work->gpu;
    /* Also after a failure, as a queued copy may be using the caller's memory. */
    plait_status waited = pl_past_retrying(
        pl_gpu_wait_for_signals(gpu, work->signal, 1, status == PLAIT_OK && work->signal));
    status = waited == PLAIT_OK ? status : waited;
    memcpy(gpu->idle, work->stores, (size_t)work->store_count * sizeof *work->stores);
    size_t room = gpu->held_bytes <= gpu->cap - gpu->reserved ? gpu->cap / KEPT_FRACTION : 0;
    for (pl_store *store = gpu->idle; store < gpu->idle + PL_WORK_STORES; store++) {
        if (store->bytes > room)
            pl_gpu_release(gpu, store);
        room -= store->bytes;
    }
    /* What earlier calls left may be in the way of a retry. */
    if (status == PLAIT_ERROR_MEMORY)
        pl_gpu_release_all(gpu);
    *scratch = work->bytes;
    return pl_gpu_leave(gpu, status);
}

plait_status pl_work_reserve(pl_work *work, size_t count, size_t size, pl_view *view) {
    assert(work->store_count < PL_WORK_STORES);
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        return pl_fail(PLAIT_ERROR_MEMORY, "out of memory: %zu elements are too many", count);
    pl_store *idle = &work->gpu->idle[work->store_count];
    pl_store *store = &work->stores[work->store_count++];
    *store = *idle;
    *idle = (pl_store){0};
    PL_TRY(pl_gpu_reserve(work->gpu, store, bytes));
    work->bytes += bytes;
    *view = (pl_view){store->memory, 0, (ptrdiff_t)size, count, true, false};
    return PLAIT_OK;
}

plait_status pl_work_stand_in(pl_work *work, const pl_view *given, size_t count, size_t size,
                              pl_view *view) {
    if (!given->on_device)
        return pl_work_reserve(work, count, size, view);
    *view = (pl_view){given->memory, given->offset, (ptrdiff_t)size, count, true, false};
    return PLAIT_OK;
}

plait_status pl_work_upload(pl_work *work, const pl_view *given, const pl_view *stand_in) {
    if (given->on_device)
        return PLAIT_OK;
    pl_view from = pl_subview(*given, 0, stand_in->count);
    return pl_gpu_transfer(work->gpu, stand_in, &from, (size_t)stand_in->stride);
}

plait_status pl_work_download(pl_work *work, const pl_view *given, const pl_view *stand_in) {
    return given->on_device ? PLAIT_OK
                            : pl_gpu_transfer(work->gpu, given, stand_in, (size_t)stand_in->stride);
}
