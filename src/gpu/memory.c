/* A GPU's memory: the cap on it, pinned host memory, and copies between the two. */
#include "core/error.h"
#include "core/util.h"
#include "gpu/device.h"

#include <stdlib.h>

enum { PACKING_BYTES = 1 << 20 };

static plait_status try_to_allocate(pl_gpu *gpu, size_t bytes, size_t room, void **memory) {
    if (bytes > gpu->facts.max_allocation)
        return pl_fail(
            PLAIT_ERROR_MEMORY,
            "out of memory: %zu bytes are needed at once, but its largest buffer has %zu", bytes,
            gpu->facts.max_allocation);
    if (bytes > PL_MIN_OF(room, gpu->cap - gpu->held_bytes))
        return pl_fail(
            PLAIT_ERROR_MEMORY,
            "out of memory: %zu more bytes are needed, but %zu of the %zu allowed are in use",
            bytes, gpu->held_bytes, gpu->cap);
    PL_TRY(gpu->driver->allocate(gpu->device, PL_MAX_OF(bytes, 1), memory));
    gpu->held_bytes += bytes;
    pl_count_peak(&gpu->counters, PLAIT_DEVICE_PEAK, gpu->held_bytes);
    return PLAIT_OK;
}

void pl_gpu_release(pl_gpu *gpu, pl_store *store) {
    if (store->memory)
        gpu->driver->release(gpu->device, store->memory);
    gpu->held_bytes -= store->bytes;
    *store = (pl_store){0};
}

static bool release_idle(pl_gpu *gpu) {
    size_t held_bytes = gpu->held_bytes;
    for (int i = 0; i < PL_WORK_STORES; i++)
        pl_gpu_release(gpu, &gpu->idle[i]);
    return gpu->held_bytes < held_bytes;
}

static plait_status allocate(pl_gpu *gpu, size_t bytes, size_t room, void **memory) {
    /* Idle stores must not be what narrows the ring. */
    if (gpu->held_bytes + bytes > gpu->cap - gpu->reserved)
        release_idle(gpu);
    plait_status status = try_to_allocate(gpu, bytes, room, memory);
    return status == PLAIT_ERROR_MEMORY && release_idle(gpu)
               ? try_to_allocate(gpu, bytes, room, memory)
               : status;
}

plait_status pl_gpu_reserve(pl_gpu *gpu, pl_store *store, size_t bytes) {
    if (store->memory && store->bytes >= bytes)
        return PLAIT_OK;
    pl_gpu_release(gpu, store);
    void *memory;
    PL_TRY(allocate(gpu, bytes, SIZE_MAX, &memory));
    *store = (pl_store){memory, bytes};
    return PLAIT_OK;
}

static void release_pinned_windows(pl_gpu *gpu, pl_station *station) {
    if (station->pinned_bytes > 0)
        gpu->driver->release_pinned(gpu->device, station->pinned_windows);
    gpu->pinned_bytes -= station->pinned_bytes;
    station->pinned_bytes = 0;
}

plait_status pl_gpu_reserve_windows(pl_gpu *gpu, pl_station *station, size_t bytes) {
    PL_TRY(pl_gpu_reserve(gpu, &station->windows, bytes));
    if (station->pinned_bytes >= bytes)
        return PLAIT_OK;
    release_pinned_windows(gpu, station);
    PL_TRY(gpu->driver->allocate_pinned(gpu->device, bytes, &station->pinned_windows));
    gpu->pinned_bytes += station->pinned_bytes = bytes;
    pl_count_peak(&gpu->counters, PLAIT_PINNED_PEAK, gpu->pinned_bytes);
    return PLAIT_OK;
}

void pl_gpu_release_all(pl_gpu *gpu) {
    for (pl_station *station = gpu->stations; station < gpu->stations + PL_QUEUES; station++) {
        pl_gpu_release(gpu, &station->board);
        pl_gpu_release(gpu, &station->windows);
        release_pinned_windows(gpu, station);
    }
    pl_gpu_release(gpu, &gpu->carry);
    release_idle(gpu);
}

plait_status pl_gpu_pinned_new(pl_gpu *gpu, size_t bytes, void **memory) {
    PL_TRY(pl_gpu_enter(gpu));
    pl_user_pinned *entry = malloc(sizeof *entry);
    plait_status status =
        entry ? gpu->driver->allocate_pinned(gpu->device, PL_MAX_OF(bytes, 1), &entry->pinned)
              : pl_no_memory();
    if (status == PLAIT_OK) {
        entry->bytes = bytes;
        entry->next = gpu->user_pinned;
        gpu->user_pinned = entry;
        *memory = entry->pinned.memory;
    } else {
        free(entry);
    }
    return pl_gpu_leave(gpu, status);
}

void pl_gpu_pinned_free(pl_gpu *gpu, void *memory) {
    if (pl_gpu_enter(gpu) != PLAIT_OK)
        return;
    pl_user_pinned **link = &gpu->user_pinned;
    while (*link && (*link)->pinned.memory != memory)
        link = &(*link)->next;
    pl_user_pinned *entry = *link;
    if (entry) {
        *link = entry->next;
        gpu->driver->release_pinned(gpu->device, entry->pinned);
        free(entry);
    }
    pl_gpu_leave(gpu, PLAIT_OK);
}

bool pl_gpu_is_pinned(const pl_gpu *gpu, const void *memory, size_t bytes) {
    for (const pl_user_pinned *entry = gpu->user_pinned; entry; entry = entry->next) {
        size_t offset = (uintptr_t)memory - (uintptr_t)entry->pinned.memory;
        if (offset < entry->bytes && bytes <= entry->bytes - offset)
            return true;
    }
    return false;
}

plait_status pl_gpu_copy(pl_gpu *gpu, int queue, const pl_view *to, const pl_view *from,
                         size_t bytes) {
    if (bytes == 0)
        return PLAIT_OK;
    if (to->on_device != from->on_device)
        pl_count(&gpu->counters, to->on_device ? PLAIT_BYTES_UPLOADED : PLAIT_BYTES_DOWNLOADED,
                 bytes);
    return gpu->driver->copy(gpu->device, queue, to, from, bytes);
}

static plait_status copy_and_wait(pl_gpu *gpu, const pl_view *to, const pl_view *from,
                                  size_t bytes) {
    PL_TRY(pl_gpu_copy(gpu, 0, to, from, bytes));
    return gpu->driver->wait(gpu->device, 0);
}

static plait_status transfer_through(pl_gpu *gpu, pl_view packed, const pl_view *to,
                                     const pl_view *from) {
    size_t size = (size_t)packed.stride;
    PL_TRY(gpu->driver->wait(gpu->device, 0));
    for (size_t done = 0; done < from->count; done += packed.count) {
        packed.count = PL_MIN_OF(packed.count, from->count - done);
        pl_view target = pl_subview(*to, done, packed.count),
                source = pl_subview(*from, done, packed.count);
        if (to->on_device)
            pl_copy_elements(packed.memory, packed.stride, source.memory, source.stride, size,
                             packed.count);
        PL_TRY(copy_and_wait(gpu, to->on_device ? &target : &packed,
                             to->on_device ? &packed : &source, packed.count * size));
        if (!to->on_device)
            pl_copy_elements(target.memory, target.stride, packed.memory, packed.stride, size,
                             packed.count);
    }
    return PLAIT_OK;
}

plait_status pl_gpu_transfer(pl_gpu *gpu, const pl_view *to, const pl_view *from, size_t size) {
    if ((to->on_device ? from : to)->stride == (ptrdiff_t)size || from->count <= 1)
        return copy_and_wait(gpu, to, from, from->count * size);
    pl_view packed = {
        .memory = malloc(PACKING_BYTES), .stride = (ptrdiff_t)size, .count = PACKING_BYTES / size};
    plait_status status = packed.memory ? transfer_through(gpu, packed, to, from) : pl_no_memory();
    free(packed.memory);
    return status;
}

static plait_status allocate_array(pl_space *space, size_t bytes, void **memory) {
    pl_gpu *gpu = (pl_gpu *)space;
    PL_TRY(pl_gpu_enter(gpu));
    plait_status status = allocate(gpu, bytes, space->capacity - gpu->array_bytes, memory);
    gpu->array_bytes += status == PLAIT_OK ? bytes : 0;
    return pl_gpu_leave(gpu, status);
}

static void release_array(pl_space *space, void *memory, size_t bytes) {
    pl_gpu *gpu = (pl_gpu *)space;
    if (pl_gpu_enter(gpu) != PLAIT_OK)
        return;
    pl_gpu_release(gpu, &(pl_store){memory, bytes});
    gpu->array_bytes -= bytes;
    pl_gpu_leave(gpu, PLAIT_OK);
}

static plait_status copy_array(pl_space *space, const pl_view *to, const pl_view *from,
                               size_t size) {
    pl_gpu *gpu = (pl_gpu *)space;
    PL_TRY(pl_gpu_enter(gpu));
    return pl_gpu_leave(gpu, pl_gpu_transfer(gpu, to, from, size));
}

void pl_gpu_fill_in_space(pl_gpu *gpu) {
    gpu->space.allocate = allocate_array;
    gpu->space.release = release_array;
    gpu->space.copy = copy_array;
    gpu->space.capacity = gpu->cap - gpu->reserved;
    gpu->space.max_allocation = PL_MIN_OF(gpu->space.capacity, gpu->facts.max_allocation);
}
