/* Moves tiles between buffers and registers, where a loop cannot use the buffer directly. */
#include "cpu/worker.h"

static const pl_view *view_of(const pl_worker *worker, const pl_step *step) {
    return &worker->run->job->buffers[step->node->ref];
}

void pl_load_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_view *view = view_of(worker, step);
    void *out = pl_address(tile, step->out);
    size_t back = step->node->op == PL_EARLIER, missing = back && tile->first == 0;
    const void *from = pl_element(view, tile->first + missing - back);
    const pl_loops *loops = worker->run->program->loops;
    plait_type stored = step->node->stored, type = step->node->type;
    size_t size = pl_types[stored].size;
    if (stored == type || view->stride != (ptrdiff_t)size || tile->rows < PL_BLOCK || missing) {
        char *packed = stored == type ? out : worker->staging[0];
        if (tile->rows < PL_BLOCK || missing)
            loops->move[type].fill(packed, 0);
        pl_copy_elements(packed + missing * size, (ptrdiff_t)size, from, view->stride, size,
                         tile->rows - missing);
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

/* Gives the elements their working type. */
static void gather(pl_worker *worker, void *out, const pl_view *view, plait_type stored,
                   const void *positions, size_t blocks) {
    plait_type type = pl_working_type(stored);
    void *packed = stored == type ? out : worker->staging[0];
    size_t rows = blocks * PL_BLOCK;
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
        worker->run->program->loops->cast[type][stored](out, packed, packed, packed, blocks, 1);
}

void pl_gather_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    gather(worker, pl_address(tile, step->out), view_of(worker, step), step->node->stored,
           pl_address(tile, step->in[0]), tile->blocks);
}

static uint64_t compare(const pl_loops *loops, pl_op op, plait_type type, const void *a,
                        const void *b) {
    uint64_t rows;
    loops->map[op][type](&rows, a, b, b, 1, 0);
    return rows;
}

/* The rows of a block in which `a` sorts before `b`. */
static uint64_t sort_before(const pl_loops *loops, plait_type type, const void *a, const void *b) {
    if (!pl_is_float(type))
        return compare(loops, PL_LESS, type, a, b);
    return compare(loops, PL_EQUAL, type, a, a) & ~compare(loops, PL_AT_MOST, type, b, a);
}

/* A block's searches take each step together, so that their cache misses overlap. */
void pl_search_tile(pl_worker *worker, const pl_step *step, const pl_tile *tile) {
    const pl_cpu_program *program = worker->run->program;
    const pl_loops *loops = program->loops;
    plait_type stored = step->node->stored,
               type = program->pass->nodes[step->node->operands[0]].type;
    size_t length = pl_read_scalar(PLAIT_U64, pl_address(tile, step->in[1]));
    for (size_t row = 0; row < tile->blocks * PL_BLOCK; row += PL_BLOCK) {
        const char *values = (char *)pl_address(tile, step->in[0]) + row * pl_types[type].size;
        _Alignas(PL_CACHE_LINE) uint64_t found[PL_BLOCK] = {0}, further[PL_BLOCK],
                                         elements[2][PL_BLOCK];
        for (size_t left = length, half; left > 0; left -= half) {
            half = left - left / 2;
            pl_view probed = pl_subview(*view_of(worker, step), half - 1, length);
            gather(worker, elements[0], &probed, stored, found, 1);
            bool converts = type != pl_working_type(stored);
            if (converts)
                loops->cast[type][pl_working_type(stored)](elements[1], elements[0], elements[0],
                                                           elements[0], 1, 0);
            uint64_t passed = step->node->bits
                                  ? ~sort_before(loops, type, values, elements[converts])
                                  : sort_before(loops, type, elements[converts], values);
            loops->move[PLAIT_U64].fill(further, half);
            loops->map[PL_ADD][PLAIT_U64](further, further, found, found, 1, 0);
            loops->move[PLAIT_U64].select(found, &passed, further, found, 1, 0);
        }
        memcpy((char *)pl_address(tile, step->out) + row * sizeof *found, found, sizeof found);
    }
}

void pl_start_store(pl_worker *worker, const pl_step *step, size_t first, size_t rows) {
    pl_store_state *state = &worker->stores[step->other];
    size_t end = first + rows, room = view_of(worker, step)->count;
    if (step->in[PL_MASK]) {
        first = worker->folds[step->fold].before;
        end = worker->folds[step->fold].after;
    }
    size_t skipped = step->node->bits;
    state->skips = first < skipped;
    state->position = PL_MIN_OF(first - PL_MIN_OF(first, skipped), room);
    state->limit = PL_MIN_OF(end - PL_MIN_OF(end, skipped), room);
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
        bool is_direct = stored == type && is_dense && !streams && !state->skips;
        char *packed = is_direct ? to : worker->staging[0];
        count = loops->move[type].compress(packed, from, pl_address(tile, step->in[PL_MASK]), count,
                                           is_direct ? room : SIZE_MAX, pl_wanted(tile, from));
        bool skips = state->skips && count > 0;
        state->skips &= !skips;
        count = PL_MIN_OF(count - skips, room);
        from = packed + (size_t)skips * pl_types[type].size;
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
