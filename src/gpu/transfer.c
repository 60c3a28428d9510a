#include "core/error.h"
#include "core/util.h"
#include "gpu/device.h"

#include <stdlib.h>

enum { PACKING_BYTES = 1 << 20 };

static bool is_contiguous(const pl_view *view, size_t size, size_t count) {
    return view->stride == (ptrdiff_t)size || count == 1;
}

static plait_status copy_and_wait(pl_gpu *gpu, const pl_view *to, const pl_view *from,
                                  size_t bytes) {
    PL_TRY(gpu->driver->copy(gpu->device, to, from, bytes));
    if (to->on_device != from->on_device)
        pl_count(&gpu->counters, to->on_device ? PLAIT_BYTES_UPLOADED : PLAIT_BYTES_DOWNLOADED,
                 bytes);
    return gpu->driver->wait(gpu->device);
}

static plait_status copy_through(pl_gpu *gpu, pl_view packed, const pl_view *to,
                                 const pl_view *from, size_t size) {
    for (size_t done = 0; done < from->count; done += packed.count) {
        packed.count = PL_MIN_OF(packed.count, from->count - done);
        pl_view target = pl_subview(*to, done, packed.count),
                source = pl_subview(*from, done, packed.count);
        if (!source.on_device)
            pl_copy_elements(packed.memory, packed.stride, source.memory, source.stride, size,
                             packed.count);
        PL_TRY(copy_and_wait(gpu, target.on_device ? &target : &packed,
                             source.on_device ? &source : &packed, packed.count * size));
        if (!target.on_device)
            pl_copy_elements(target.memory, target.stride, packed.memory, packed.stride, size,
                             packed.count);
    }
    return PLAIT_OK;
}

plait_status pl_gpu_transfer(pl_gpu *gpu, const pl_view *to, const pl_view *from, size_t size) {
    size_t count = from->count;
    if (count == 0)
        return PLAIT_OK;
    if (is_contiguous(to, size, count) && is_contiguous(from, size, count))
        return copy_and_wait(gpu, to, from, count * size);
    pl_view packed = {
        .memory = malloc(PACKING_BYTES), .stride = (ptrdiff_t)size, .count = PACKING_BYTES / size};
    plait_status status =
        packed.memory ? copy_through(gpu, packed, to, from, size) : pl_no_memory();
    free(packed.memory);
    return status;
}
