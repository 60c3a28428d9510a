/* Compiles and launches a pass. */
#include "core/error.h"
#include "core/util.h"
#include "gpu/device.h"
#include "gpu/emit.h"

#include <stdlib.h>
#include <time.h>

_Static_assert(sizeof(((mailbox_t *)0)->totals) == sizeof(((pl_job *)0)->slots),
               "one total a slot");
_Static_assert(PL_MAX_NODES <= 1 << CHECK_BITS, "a fault's key holds any check");

enum {
    FIXED_ARGUMENTS = 6,
    MAX_ARGUMENTS = FIXED_ARGUMENTS + 4 * PL_MAX_BUFFERS + PL_MAX_SLOTS,
    POLL_NANOSECONDS = 100000
};

typedef struct variant {
    pl_gpu_shape shape; /* all zero until it is needed */
    pl_kernel *kernel;
} variant;

struct pl_gpu_kernels {
    pl_gpu_inputs inputs;
    variant variants[PL_VARIANTS];
};

typedef struct run {
    pl_gpu *gpu;
    const pl_pass *pass;
    pl_gpu_kernels *kernels;
    pl_job *job;
    size_t rows;
    pl_view views[PL_MAX_BUFFERS]; /* on the device, in the order of the kernel's parameters */
    int views_found;
} run;

static plait_status build(const run *r, variant *chosen) {
    pl_gpu *gpu = r->gpu;
    char *source;
    PL_TRY(pl_emit(r->pass, &chosen->shape, gpu->driver->prelude, &source));
    plait_status status = gpu->driver->build(gpu->device, source, &chosen->kernel);
    free(source);
    pl_count(&gpu->counters, PLAIT_KERNELS_COMPILED, status == PLAIT_OK);
    return status;
}

/* Starts a launch's stamp, on a board with at least `bytes` on which no word has that stamp. */
static plait_status prepare_board(pl_gpu *gpu, size_t bytes) {
    if (bytes > gpu->board_bytes) {
        if (gpu->board)
            gpu->driver->release(gpu->device, gpu->board);
        gpu->board = NULL;
        gpu->board_bytes = 0;
        PL_TRY(gpu->driver->allocate(gpu->device, 2 * pl_floor_power(bytes), &gpu->board));
        gpu->board_bytes = 2 * pl_floor_power(bytes);
        gpu->stamp = UINT32_MAX;
    }
    if (gpu->stamp == UINT32_MAX) {
        PL_TRY(gpu->driver->clear(gpu->device, gpu->board, gpu->board_bytes));
        gpu->stamp = 0;
        memset(gpu->mailbox, 0, sizeof *gpu->mailbox);
    }
    gpu->stamp++;
    return PLAIT_OK;
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* A launch that fails never signals, so the driver has the last word. */
static plait_status wait_for_launch(pl_gpu *gpu, size_t signals) {
    size_t heard = 0;
    for (int64_t start = now(); signals && now() - start < POLL_NANOSECONDS;) {
        while (__atomic_load_n(&gpu->mailbox->finished[heard], __ATOMIC_ACQUIRE) == gpu->stamp) {
            if (++heard == signals)
                return PLAIT_OK;
        }
    }
    return gpu->driver->wait(gpu->device);
}

static plait_status read_fault(pl_gpu *gpu, pl_fault *fault) {
    board_t board;
    gpu->stamp = UINT32_MAX;
    PL_TRY(gpu->driver->copy(gpu->device, &(pl_view){.memory = &board},
                             &(pl_view){.memory = gpu->board, .on_device = true}, sizeof board));
    PL_TRY(gpu->driver->wait(gpu->device));
    uint64_t key = ~board.fault[0] >> 8;
    *fault = (pl_fault){.row = key >> CHECK_BITS, .check = (int)(key % (1 << CHECK_BITS))};
    for (size_t i = 0; i < PL_LENGTH(board.fault); i++)
        fault->detail |= (board.fault[i] & 0xff) << 8 * i;
    return PLAIT_OK;
}

static variant *variant_at(const run *r, int flags) {
    variant *found = &r->kernels->variants[flags];
    if (found->shape.threads == 0)
        found->shape = pl_shape_pass(r->pass, &r->gpu->facts, flags);
    return found;
}

static bool is_scattered(const pl_view *view, const pl_node *use) {
    size_t size = pl_types[use->stored].size;
    size_t alignment =
        pl_moves_spans(use) ? PL_MIN_OF(size * PL_WIDEST_SPAN, PL_WIDEST_ACCESS) : size;
    return view->stride != (ptrdiff_t)size ||
           (((uintptr_t)view->memory + view->offset) & (alignment - 1));
}

static variant *choose_variant(const run *r) {
    int flags = r->rows > UINT32_MAX          ? PL_WIDE_COUNTS
                : r->rows <= PL_MOST_FEW_ROWS ? PL_FEW_ROWS
                                              : 0;
    bool is_in_place = false;
    for (int i = 0; i < r->views_found; i++) {
        if (is_scattered(&r->views[i], &r->pass->nodes[r->kernels->inputs.uses[i]]))
            flags |= PL_SCATTERED;
        is_in_place |= r->views[i].overwritten;
    }
    /* Looking ahead reads each tile twice, and a compaction in place may write over it between. */
    variant *ahead = variant_at(r, flags | PL_LOOKS_AHEAD);
    bool pays = ahead->shape.lag > 0 && r->rows > 2 * ahead->shape.lag * ahead->shape.tile_rows;
    return pays && !(is_in_place && ahead->shape.has_masked_store) ? ahead : variant_at(r, flags);
}

static size_t list_arguments(const run *r, pl_argument *arguments) {
    const pl_gpu_inputs *inputs = &r->kernels->inputs;
    pl_argument *next = arguments;
    for (const pl_view *view = r->views; view < r->views + inputs->buffer_count; view++) {
        *next++ = (pl_argument){(uintptr_t)view->memory, true};
        *next++ = (pl_argument){view->offset, false};
        *next++ = (pl_argument){(uint64_t)view->stride, false};
        *next++ = (pl_argument){view->count, false};
    }
    for (int i = 0; i < inputs->slot_count; i++)
        *next++ = (pl_argument){r->job->slots[inputs->slots[i]], false};
    return (size_t)(next - arguments);
}

static plait_status launch(const run *r) {
    pl_gpu *gpu = r->gpu;
    variant *chosen = choose_variant(r);
    const pl_gpu_shape *shape = &chosen->shape;
    size_t tiles = pl_divide_up(r->rows, shape->tile_rows), lag = shape->lag;
    if (r->rows >> ROW_BITS || tiles + lag > INT32_MAX)
        return pl_fail(PLAIT_ERROR_DEVICE, "%zu rows are too many for one launch", r->rows);
    bool signals = lag == 0 && tiles <= MAX_SIGNALS;
    if (!chosen->kernel)
        PL_TRY(build(r, chosen));

    pl_launch launch = {
        .kernel = chosen->kernel, .groups = tiles + lag, .threads = (size_t)shape->threads};
    size_t board_bytes = sizeof(board_t) + 2 * tiles * (size_t)shape->fold_words * sizeof(u64);
    PL_TRY(prepare_board(gpu, board_bytes));
    r->job->scratch += board_bytes;

    pl_argument arguments[MAX_ARGUMENTS];
    const pl_argument fixed[FIXED_ARGUMENTS] = {{(uintptr_t)gpu->board, true},
                                                {(uintptr_t)gpu->mailbox, true},
                                                {r->rows, false},
                                                {gpu->stamp, false},
                                                {lag, false},
                                                {signals, false}};
    memcpy(arguments, fixed, sizeof fixed);
    launch.arguments = arguments;
    launch.argument_count = FIXED_ARGUMENTS + list_arguments(r, arguments + FIXED_ARGUMENTS);
    PL_TRY(gpu->driver->launch(gpu->device, &launch));
    PL_TRY(wait_for_launch(gpu, signals ? tiles : 0));
    return gpu->mailbox->faulted ? read_fault(gpu, &r->job->fault) : PLAIT_OK;
}

/* Gives each host buffer a copy on the device. */
static plait_status find_views(run *r) {
    pl_gpu *gpu = r->gpu;
    for (; r->views_found < r->kernels->inputs.buffer_count;) {
        int buffer = r->kernels->inputs.buffers[r->views_found];
        const pl_view *given = &r->job->buffers[buffer];
        pl_view *view = &r->views[r->views_found];
        if (given->on_device) {
            r->views[r->views_found++] = *given;
            continue;
        }
        size_t size = pl_types[r->pass->nodes[r->kernels->inputs.uses[r->views_found]].stored].size;
        size_t count = r->pass->reads[buffer] ? given->count : PL_MIN_OF(given->count, r->rows);
        *view = (pl_view){.stride = (ptrdiff_t)size, .count = count, .on_device = true};
        PL_TRY(gpu->driver->allocate(gpu->device, count * size, &view->memory));
        r->views_found++;
        if (r->pass->reads[buffer])
            PL_TRY(pl_gpu_transfer(gpu, view, given, size));
    }
    return PLAIT_OK;
}

static plait_status download_outputs(const run *r) {
    for (int i = 0; i < r->views_found; i++) {
        int buffer = r->kernels->inputs.buffers[i];
        const pl_view *given = &r->job->buffers[buffer];
        if (given->on_device || r->pass->reads[buffer])
            continue;
        const pl_node *store = &r->pass->nodes[r->kernels->inputs.uses[i]];
        int count = store->operands[PL_FOLD];
        pl_view written = r->views[i];
        if (count != PL_NONE)
            written.count = PL_MIN_OF(written.count, r->job->slots[r->pass->nodes[count].ref]);
        PL_TRY(pl_gpu_transfer(r->gpu, given, &written, pl_types[store->stored].size));
    }
    return PLAIT_OK;
}

static void collect_totals(const pl_pass *pass, pl_job *job, const mailbox_t *mailbox) {
    for (const pl_node *node = pass->nodes; node < pass->nodes + pass->node_count; node++) {
        if (node->op == PL_REDUCE || node->op == PL_COUNT)
            job->slots[node->ref] = mailbox ? mailbox->totals[node->ref] : node->bits;
    }
}

static plait_status run_entered(run *r, pl_gpu_kernels **kernels) {
    if (!*kernels) {
        *kernels = malloc(sizeof **kernels);
        if (!*kernels)
            return pl_no_memory();
        **kernels = (pl_gpu_kernels){.inputs = pl_find_gpu_inputs(r->pass)};
    }
    r->kernels = *kernels;
    PL_TRY(find_views(r));
    PL_TRY(launch(r));
    collect_totals(r->pass, r->job, r->gpu->mailbox);
    return download_outputs(r);
}

plait_status pl_gpu_run(pl_gpu *gpu, const pl_pass *pass, pl_gpu_kernels **kernels, pl_job *job) {
    run r;
    r.gpu = gpu;
    r.pass = pass;
    r.job = job;
    r.rows = job->slots[pass->length];
    r.views_found = 0;
    job->scratch = 0;
    if (r.rows == 0) {
        collect_totals(pass, job, NULL);
        return PLAIT_OK;
    }
    PL_TRY(pl_gpu_enter(gpu));
    plait_status status = run_entered(&r, kernels);
    for (int i = 0; i < r.views_found; i++) {
        if (!job->buffers[r.kernels->inputs.buffers[i]].on_device)
            gpu->driver->release(gpu->device, r.views[i].memory);
    }
    return pl_gpu_leave(gpu, status);
}

void pl_gpu_kernels_free(pl_gpu *gpu, pl_gpu_kernels *kernels) {
    if (kernels && pl_gpu_enter(gpu) == PLAIT_OK) {
        for (int i = 0; i < PL_VARIANTS; i++) {
            if (kernels->variants[i].kernel)
                gpu->driver->unload(gpu->device, kernels->variants[i].kernel);
        }
        pl_gpu_leave(gpu, PLAIT_OK);
    }
    free(kernels);
}
