/* Moves tiles between buffers and registers, where a loop cannot use the buffer directly. */
#include "cpu/worker.h"

static const pl_view *view_of(const pl_worker *worker, const pl_step *step) {
    return &worker->run->job->buffers[step->node->ref];
}

void pl_load_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_view *view = view_of(worker, step);
    void *out = pl_address(tile, step->out);
    const void *from = pl_element(view, tile->first);
    const pl_loops *loops = worker->run->program->loops;
    plait_type stored = step->node->stored, type = step->node->type;
    size_t size = pl_types[stored].size;
    if (stored == type || view->stride != (ptrdiff_t)size || tile->rows < PL_BLOCK) {
        void *packed = stored == type ? out : worker->staging[0];
        if (tile->rows < PL_BLOCK)
            loops->move[type].fill(packed, 0);
        pl_copy_elements(packed, (ptrdiff_t)size, from, view->stride, size, tile->rows);
        from = packed;
    }
    if (stored != type)
        loops->cast[type][stored](out, from, from, from, tile->blocks, 1);
}

static inline void gather_each(char *out, const pl_view *view, const char *positions, size_t size,
                               size_t rows) {
    const uint64_t nothing = 0;
    const pl_view from = *view;
    for (size_t i = 0; i < rows; i++) {
        uint64_t position;
        memcpy(&position, positions + i * sizeof position, sizeof position);
        const void *element =
            position < from.count ? (const void *)pl_element(&from, position) : &nothing;
        memcpy(out + i * size, element, size);
    }
}

void pl_gather_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_view *view = view_of(worker, step);
    const void *positions = pl_address(tile, step->in[0]);
    plait_type stored = step->node->stored, type = step->node->type;
    void *out = pl_address(tile, step->out), *packed = stored == type ? out : worker->staging[0];
    size_t rows = tile->blocks * PL_BLOCK;
    switch (pl_types[stored].size) {
    case 1:
        gather_each(packed, view, positions, 1, rows);
        break;
    case 2:
        gather_each(packed, view, positions, 2, rows);
        break;
    case 4:
        gather_each(packed, view, positions, 4, rows);
        break;
    default:
        gather_each(packed, view, positions, 8, rows);
    }
    if (stored != type)
        worker->run->program->loops->cast[type][stored](out, packed, packed, packed, tile->blocks,
                                                        1);
}

void pl_start_store(pl_worker *worker, const pl_step *step, size_t first, size_t rows) {
    pl_store_state *state = &worker->stores[step->other];
    size_t end = first + rows, room = view_of(worker, step)->count;
    if (step->in[PL_MASK]) {
        first = worker->folds[step->fold].before;
        end = worker->folds[step->fold].after;
    }
    state->position = PL_MIN_OF(first, room);
    state->limit = PL_MIN_OF(end, room);
    state->held = 0;
}

/* A line that is streamed in pieces is slow, so each tile's last bytes wait for the next tile. */
static void stream(const pl_loops *loops, pl_store_state *state, char *to, const char *from,
                   size_t bytes) {
    size_t head = PL_MIN_OF(bytes, -(uintptr_t)to % PL_CACHE_LINE);
    if (head > 0)
        memcpy(state->held ? state->line + state->held : to, from, head);
    if (state->held && (state->held += head) < PL_CACHE_LINE)
        return;
    if (state->held)
        loops->stream(to + head - PL_CACHE_LINE, state->line, 1);
    loops->stream(to + head, from + head, (bytes - head) / PL_CACHE_LINE);
    state->held = (bytes - head) % PL_CACHE_LINE;
    if (state->held)
        memcpy(state->line, from + bytes - state->held, state->held);
}

void pl_store_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    pl_store_state *state = &worker->stores[step->other];
    if (!step->in[PL_MASK])
        state->position = tile->first;
    size_t room = state->limit - state->position, count = tile->rows;
    if (room == 0)
        return;
    const pl_loops *loops = worker->run->program->loops;
    const pl_view *view = view_of(worker, step);
    plait_type stored = step->node->stored, type = step->node->type;
    size_t size = pl_types[stored].size;
    bool is_dense = view->stride == (ptrdiff_t)size, streams = is_dense && worker->run->streams;
    void *to = pl_element(view, state->position), *from = pl_address(tile, step->in[PL_VALUE]);

    if (step->in[PL_MASK]) {
        bool is_direct = stored == type && is_dense && !streams;
        void *packed = is_direct ? to : worker->staging[0];
        count = loops->move[type].compress(packed, from, pl_address(tile, step->in[PL_MASK]), count,
                                           is_direct ? room : SIZE_MAX, pl_wanted(tile, from));
        count = PL_MIN_OF(count, room);
        from = packed;
    }
    if (stored != type) {
        void *narrow = is_dense && !streams && count % PL_BLOCK == 0 ? to : worker->staging[1];
        loops->cast[stored][type](narrow, from, from, from, pl_divide_up(count, PL_BLOCK), 1);
        from = narrow;
    }
    if (streams)
        stream(loops, state, to, from, count * size);
    else if (from != to)
        pl_copy_elements(to, view->stride, from, (ptrdiff_t)size, size, count);
    state->position += count;
}

void pl_finish_store(pl_worker *worker, const pl_step *step) {
    const pl_store_state *state = &worker->stores[step->other];
    if (state->held)
        memcpy(pl_element(view_of(worker, step), state->position) - state->held, state->line,
               state->held);
}
