/* Moves host buffers through the device in chunks, so that their size does not matter.
 *
 * Each thread has a station: a queue, and windows in pinned and in device memory. It takes a chunk
 * all the way, in and out, and the threads' chunks overlap. Only the kernels take turns, in order,
 * because each chunk's scans go on from the one before. */
#include "core/error.h"
#include "core/threads.h"
#include "core/util.h"
#include "gpu/batch.h"

#include <assert.h>
#include <stdio.h>

enum {
    /* All of a chunk's windows. Larger ones leave the host's cache between the two copies, and
     * smaller ones are over before their kernels have had their turn. */
    MOST_CHUNK_BYTES = 8 << 20,
    LEAST_CHUNK_BYTES = 1 << 20,
    LEAST_STATIONS = 3, /* one each to upload, compute and download */
    WINDOW_ALIGNMENT = 256
};

typedef struct window {
    bool is_used;
    bool is_direct; /* the buffer itself is pinned or on the device, so it needs no packing */
    size_t offset;  /* in a station's windows */
} window;

typedef struct stream {
    pl_batch *whole;
    window windows[PL_MAX_USES];
    size_t chunk_rows, chunk_count;
    int stations;
    bool writes_in_turn; /* memory named by a handle may be written by one queue at a time */
    _Atomic size_t turn;
    _Atomic plait_status status;
    char message[PL_MESSAGE_SIZE];
} stream;

typedef struct chunk {
    pl_batch batch;
    pl_view views[PL_MAX_USES];
    pl_view targets[PL_MAX_USES]; /* the part of each windowed buffer that it reads or writes */
} chunk;

static bool is_stored(const pl_node *use) {
    return use->op == PL_STORE;
}

static size_t size_of(const pl_node *use) {
    return pl_types[use->stored].size;
}

static pl_view pinned_window(const stream *s, const chunk *c, int i) {
    char *windows = c->batch.gpu->stations[c->batch.queue].pinned_windows.memory;
    return (pl_view){.memory = windows + s->windows[i].offset, .stride = c->views[i].stride};
}

static void lay_out_chunk(const stream *s, chunk *c, size_t number, int queue) {
    const pl_batch *whole = s->whole;
    pl_batch *batch = &c->batch;
    *batch = *whole;
    batch->views = c->views;
    batch->queue = queue;
    batch->chunk = number;
    batch->first_row = number * s->chunk_rows;
    batch->rows = PL_MIN_OF(s->chunk_rows, whole->rows - batch->first_row);
    batch->is_whole_chunk = s->chunk_count > 1 && batch->rows == s->chunk_rows;
    for (int i = 0; i < whole->kernels->inputs.use_count; i++) {
        const pl_node *use = whole->kernels->inputs.uses[i];
        c->targets[i] = pl_moves_spans(use)
                            ? pl_subview(whole->views[i], batch->first_row, batch->rows)
                            : whole->views[i];
        c->views[i] = c->targets[i];
        if (s->windows[i].is_used)
            c->views[i] = (pl_view){whole->gpu->stations[queue].windows.memory,
                                    s->windows[i].offset,
                                    (ptrdiff_t)size_of(use),
                                    batch->rows,
                                    true,
                                    false};
    }
}

static plait_status upload(const stream *s, const chunk *c) {
    pl_gpu *gpu = c->batch.gpu;
    const pl_gpu_inputs *inputs = &c->batch.kernels->inputs;
    for (int i = 0; i < inputs->use_count; i++) {
        if (!s->windows[i].is_used || is_stored(inputs->uses[i]))
            continue;
        size_t size = size_of(inputs->uses[i]);
        size_t before = inputs->looks_back[i] && c->batch.first_row > 0;
        pl_view from =
            pl_subview(s->whole->views[i], c->batch.first_row - before, c->batch.rows + before);
        pl_view to = c->views[i];
        to.offset -= before * size;
        if (!s->windows[i].is_direct) {
            char *packed = (char *)pinned_window(s, c, i).memory - before * size;
            pl_copy_elements(packed, to.stride, from.memory, from.stride, size, from.count);
            from.memory = packed;
        }
        PL_TRY(pl_gpu_copy(gpu, c->batch.queue, &to, &from, from.count * size));
    }
    /* Not in its turn, where it would hold up the others. */
    return s->chunk_count > 1 ? gpu->driver->wait(gpu->device, c->batch.queue) : PLAIT_OK;
}

/* Runs the kernels, and finds where their kept rows belong. */
static plait_status compute(chunk *c) {
    PL_TRY(pl_run_batch(&c->batch));
    const pl_gpu_inputs *inputs = &c->batch.kernels->inputs;
    for (int i = 0; i < inputs->use_count; i++) {
        if (!pl_packs_rows(inputs->uses[i]))
            continue;
        int slot = c->batch.pass->nodes[inputs->uses[i]->operands[PL_FOLD]].ref;
        size_t end = c->batch.job->slots[slot], room = c->targets[i].count;
        size_t first = end - c->batch.totals[slot], skipped = inputs->uses[i]->bits;
        /* The first chunk's kernels skip for themselves. */
        if (first < skipped && c->batch.first_row > 0)
            c->views[i].offset += size_of(inputs->uses[i]);
        first = PL_MIN_OF(first - PL_MIN_OF(first, skipped), room);
        end -= PL_MIN_OF(end, skipped);
        c->targets[i] = pl_subview(c->targets[i], first, PL_MIN_OF(end, room) - first);
    }
    return PLAIT_OK;
}

static plait_status download(const stream *s, const chunk *c) {
    pl_gpu *gpu = c->batch.gpu;
    const pl_gpu_inputs *inputs = &c->batch.kernels->inputs;
    for (int i = 0; i < inputs->use_count; i++) {
        if (!s->windows[i].is_used || !is_stored(inputs->uses[i]))
            continue;
        pl_view to = s->windows[i].is_direct ? c->targets[i] : pinned_window(s, c, i);
        PL_TRY(pl_gpu_copy(gpu, c->batch.queue, &to, &c->views[i],
                           c->targets[i].count * size_of(inputs->uses[i])));
    }
    PL_TRY(gpu->driver->wait(gpu->device, c->batch.queue));
    for (int i = 0; i < inputs->use_count; i++) {
        if (!s->windows[i].is_used || s->windows[i].is_direct || !is_stored(inputs->uses[i]))
            continue;
        pl_view from = pinned_window(s, c, i);
        pl_copy_elements(c->targets[i].memory, c->targets[i].stride, from.memory, from.stride,
                         (size_t)from.stride, c->targets[i].count);
    }
    return PLAIT_OK;
}

/* Keeps the first failure, whose message is in the thread that had it. */
static void note(stream *s, plait_status status) {
    plait_status none = PLAIT_OK;
    if (status != PLAIT_OK && atomic_compare_exchange_strong(&s->status, &none, status))
        snprintf(s->message, sizeof s->message, "%s", plait_error());
}

static void run_station(void *shared, int queue, int threads) {
    stream *s = shared;
    pl_gpu *gpu = s->whole->gpu;
    int stations = PL_MIN_OF(threads, s->stations);
    if (queue >= stations)
        return;
    plait_status entered = gpu->driver->enter(gpu->device);
    note(s, entered);
    /* After a failure the turns still go round, so that no thread is left waiting. */
    for (size_t number = (size_t)queue; number < s->chunk_count; number += (size_t)stations) {
        chunk c;
        lay_out_chunk(s, &c, number, queue);
        if (s->status == PLAIT_OK)
            note(s, upload(s, &c));
        pl_wait_for_turn(&s->turn, number);
        if (s->status == PLAIT_OK)
            note(s, compute(&c));
        if (!s->writes_in_turn)
            atomic_store_explicit(&s->turn, number + 1, memory_order_release);
        if (s->status == PLAIT_OK)
            note(s, download(s, &c));
        if (s->writes_in_turn)
            atomic_store_explicit(&s->turn, number + 1, memory_order_release);
    }
    if (entered != PLAIT_OK)
        return;
    if (s->status != PLAIT_OK)
        gpu->driver->wait(gpu->device, queue);
    gpu->driver->leave(gpu->device);
}

/* Returns the bytes that a row takes in the windows. */
static size_t choose_windows(stream *s) {
    const pl_batch *whole = s->whole;
    size_t row_bytes = 0;
    for (int i = 0; i < whole->kernels->inputs.use_count; i++) {
        const pl_node *use = whole->kernels->inputs.uses[i];
        const pl_view *view = &whole->views[i];
        size_t size = size_of(use);
        /* A chunk numbers its kept rows from 0, so they too need a window, wherever they go. */
        s->windows[i].is_used = !view->on_device || pl_packs_rows(use);
        s->windows[i].is_direct =
            view->on_device || (view->stride == (ptrdiff_t)size &&
                                pl_gpu_is_pinned(whole->gpu, view->memory, view->count * size));
        s->writes_in_turn |= view->on_device && is_stored(use) && !whole->gpu->facts.has_addresses;
        row_bytes += s->windows[i].is_used ? size : 0;
    }
    return row_bytes;
}

static size_t room_for_stations(const pl_gpu *gpu) {
    size_t room = gpu->cap - gpu->held_bytes;
    for (int i = 0; i < PL_QUEUES; i++)
        room += gpu->stations[i].windows.bytes;
    return room;
}

static plait_status choose_chunks(stream *s, size_t row_bytes) {
    pl_batch *whole = s->whole;
    pl_gpu *gpu = whole->gpu;
    size_t stations = (size_t)PL_MIN_OF(PL_MAX_OF(gpu->threads, LEAST_STATIONS), PL_QUEUES);
    assert(row_bytes > 0);
    size_t budget =
        PL_MIN_OF(gpu->reserved, room_for_stations(gpu)) / 8 * 7; /* the rest is for boards */
    size_t most_rows =
        PL_MIN_OF(PL_MIN_OF(budget / stations, MOST_CHUNK_BYTES), gpu->facts.max_allocation / 2) /
        row_bytes;
    size_t even_rows = PL_MAX_OF(whole->rows / stations, LEAST_CHUNK_BYTES / row_bytes);
    s->chunk_rows = pl_floor_power(PL_MAX_OF(PL_MIN_OF(most_rows, even_rows), 1));

    PL_TRY(pl_choose_variant(whole, whole->rows > s->chunk_rows));
    s->chunk_rows = PL_MAX_OF(s->chunk_rows, whole->variant->shape.tile_rows);
    whole->tile_rows = PL_MIN_OF(pl_tile_rows(whole, s->chunk_rows), s->chunk_rows);
    s->chunk_count = pl_divide_up(whole->rows, s->chunk_rows);
    stations = PL_MIN_OF(stations, PL_MAX_OF(budget / (s->chunk_rows * row_bytes), 1));
    s->stations = (int)PL_MIN_OF(stations, s->chunk_count);
    return PLAIT_OK;
}

static plait_status set_up_station(const pl_batch *largest, int queue, size_t window_bytes) {
    pl_gpu *gpu = largest->gpu;
    pl_station *station = &gpu->stations[queue];
    if (queue > 0 && !station->has_queue)
        PL_TRY(gpu->driver->add_queue(gpu->device, queue));
    station->has_queue = true;
    PL_TRY(pl_gpu_reserve_windows(gpu, station, window_bytes));
    return pl_reserve_board(largest, queue);
}

static plait_status set_up_stations(stream *s) {
    pl_gpu *gpu = s->whole->gpu;
    pl_batch largest = *s->whole;
    largest.rows = PL_MIN_OF(s->chunk_rows, 2 * pl_floor_power(largest.rows));
    size_t bytes = 0;
    for (int i = 0; i < largest.kernels->inputs.use_count; i++) {
        if (s->windows[i].is_used && largest.kernels->inputs.looks_back[i])
            bytes += WINDOW_ALIGNMENT;
        s->windows[i].offset = bytes;
        if (s->windows[i].is_used)
            bytes += pl_round_up(largest.rows * size_of(largest.kernels->inputs.uses[i]),
                                 WINDOW_ALIGNMENT);
    }
    size_t fold_bytes = (size_t)largest.variant->shape.widest_fold * sizeof(u32);
    if (s->chunk_count > 1)
        PL_TRY(pl_gpu_reserve(gpu, &gpu->carry,
                              (size_t)largest.pass->phase_count * CARRY_ENTRIES * fold_bytes));
    PL_TRY(set_up_station(&largest, 0, bytes));
    /* More stations only add speed. */
    for (int queue = 1; queue < s->stations; queue++) {
        if (set_up_station(&largest, queue, bytes) != PLAIT_OK)
            s->stations = queue;
    }
    /* The other queues, and the host's own reads, must come after all that is on the first. */
    return gpu->driver->wait(gpu->device, 0);
}

plait_status pl_stream(pl_batch *whole) {
    stream s;
    s.whole = whole;
    s.writes_in_turn = false;
    atomic_init(&s.turn, 0);
    atomic_init(&s.status, PLAIT_OK);
    PL_TRY(choose_chunks(&s, choose_windows(&s)));
    PL_TRY(set_up_stations(&s));
    if (s.stations > 1)
        pl_in_parallel(PL_MAX_OF(whole->gpu->threads, s.stations), run_station, &s);
    else
        run_station(&s, 0, 1);
    /* It has begun to write, so it must not pass for a shortage that a retry could get round. */
    return s.status == PLAIT_OK ? PLAIT_OK : pl_fail(PLAIT_ERROR_DEVICE, "%s", s.message);
}
