/* A job's hold on a GPU: its working memory, and the device's stand-ins for host views. */
#ifndef PLAIT_GPU_SORT_WORK_H
#define PLAIT_GPU_SORT_WORK_H

#include "gpu/device.h"

typedef struct pl_work {
    pl_gpu *gpu;
    pl_store stores[PL_WORK_STORES];
    int store_count; /* in use */
    size_t bytes;    /* that were asked for */
    u32 *signal;     /* host memory that the last launch will set; or NULL */
} pl_work;

/* Enters the device. */
plait_status pl_work_begin(pl_gpu *gpu, pl_work *work);
/* Waits for the device, and leaves it. Returns the job's status. */
plait_status pl_work_end(pl_work *work, plait_status status, size_t *scratch);

/* Reuses what the last job left, where it can. */
plait_status pl_work_reserve(pl_work *work, size_t count, size_t size, pl_view *view);
/* `*view` is the given one if that is on the device, and otherwise new memory. */
plait_status pl_work_stand_in(pl_work *work, const pl_view *given, size_t count, size_t size,
                              pl_view *view);

/* Each moves all of `stand_in`, if the given view is on the host. */
plait_status pl_work_upload(pl_work *work, const pl_view *given, const pl_view *stand_in);
plait_status pl_work_download(pl_work *work, const pl_view *given, const pl_view *stand_in);

/* Once writing has begun, a failure must not pass for a shortage that a retry could get round. */
static inline plait_status pl_past_retrying(plait_status status) {
    return status == PLAIT_OK ? status : PLAIT_ERROR_DEVICE;
}

#endif
