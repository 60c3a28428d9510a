/* Hands a pass that sorts or scatters to a back end. */
#ifndef PLAIT_API_WHOLE_H
#define PLAIT_API_WHOLE_H

#include "api/buffers.h"

/* The pass has its views. With no `gpu`, they are all on the host, and `threads` may share it. */
plait_status pl_run_whole(pl_call_state *c, const pl_pass *pass, pl_gpu *gpu, int threads);
bool pl_is_all_on_host(const pl_call_state *c, const pl_pass *pass);

#endif
