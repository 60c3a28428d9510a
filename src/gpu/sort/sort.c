/* Launches a radix sort. The device finds out which places vary, so the host never waits for it. */
#include "gpu/sort/sort.h"

#include "core/error.h"
#include "core/util.h"
#include "gpu/sort/radix.h"

#include "gpu/sort/board.h"

/* An input on the host is uploaded to where its output will be, and sorted in place. */
static plait_status place_column(pl_work *work, const pl_radix *radix, const pl_view *input,
                                 const pl_view *output, size_t size, pl_sort_column *column) {
    size_t count = radix->sort->count;
    PL_TRY(pl_work_stand_in(work, output, count, size, &column->output));
    if (input)
        column->input = input->on_device ? *input : column->output;
    if (radix->module->shape.method == PL_SORT_ALONE)
        return PLAIT_OK;
    return pl_work_reserve(work, count, size, &column->spare);
}

static size_t tiles_in(const pl_radix *radix) {
    return pl_divide_up(radix->sort->count, pl_sort_tile_rows(&radix->module->shape));
}

static plait_status reserve_board(pl_work *work, pl_radix *radix) {
    const pl_sort_shape *shape = &radix->module->shape;
    radix->chunk_rows = pl_sort_chunk_rows(shape, &work->gpu->facts, radix->sort->count);
    radix->chunks = pl_divide_up(radix->sort->count, radix->chunk_rows);
    size_t bundles = pl_divide_up(radix->chunks, BUNDLE);
    radix->cleared_bytes =
        sizeof(sort_board_t) + (size_t)shape->key_bytes * bundles * DIGITS * sizeof(u32);
    size_t table_bytes = shape->method == PL_SORT_CHAINED
                             ? tiles_in(radix) * DIGITS * (size_t)shape->count_bytes
                             : radix->chunks * DIGITS * sizeof(u32);
    return pl_work_reserve(work, radix->cleared_bytes + table_bytes, 1, &radix->board);
}

static bool reads_values(const pl_sort *sort) {
    return sort->value_size > 0 && !sort->numbers_rows;
}

plait_status pl_radix_prepare(pl_work *work, const pl_sort *sort, pl_radix *radix) {
    *radix = (pl_radix){.sort = sort};
    PL_TRY(pl_module_for_sort(work->gpu, sort, &radix->module));
    if (radix->module->shape.method != PL_SORT_ALONE)
        PL_TRY(reserve_board(work, radix));
    PL_TRY(place_column(work, radix, &sort->keys, &sort->sorted_keys, pl_types[sort->key_type].size,
                        &radix->keys));
    if (sort->value_size == 0)
        return PLAIT_OK;
    return place_column(work, radix, reads_values(sort) ? &sort->values : NULL,
                        &sort->sorted_values, sort->value_size, &radix->values);
}

static uint64_t flag_of(const pl_sort_column *column) {
    return column->input.memory == column->output.memory &&
                   column->input.offset == column->output.offset
               ? SOME_IN_PLACE
               : SOME_ELSEWHERE;
}

/* The bits to invert in a key, so that it compares as an unsigned integer. */
static uint64_t flip_of(const pl_sort *sort) {
    const pl_type_info *type = &pl_types[sort->key_type];
    uint64_t sign = (uint64_t)(type->is_signed && !type->is_float) << (8 * type->size - 1);
    return sort->descending ? ~sign : sign;
}

#define ARGUMENTS_OF(column)                                                                    \
    (uintptr_t)(column).input.memory, (column).input.offset, (uintptr_t)(column).output.memory, \
        (column).output.offset, (uintptr_t)(column).spare.memory

static plait_status launch_all(pl_gpu *gpu, const pl_radix *radix, uintptr_t signal) {
    const pl_sort *sort = radix->sort;
    const pl_sort_shape *shape = &radix->module->shape;
    uint64_t flags = flag_of(&radix->keys) | (sort->value_size ? flag_of(&radix->values) : 0) |
                     (sort->numbers_rows ? NUMBERS_ROWS : 0);
    uint64_t arguments[] = {0, /* the place */
                            shape->method == PL_SORT_ALONE ? signal : 0,
                            (uintptr_t)radix->board.memory,
                            ARGUMENTS_OF(radix->keys),
                            ARGUMENTS_OF(radix->values),
                            sort->count,
                            radix->chunk_rows,
                            radix->chunks,
                            flip_of(sort),
                            flags};
    size_t length = PL_LENGTH(arguments);
    if (shape->method == PL_SORT_ALONE)
        return pl_sort_launch(gpu, radix->module, PL_SORT_TILE, 1, arguments, length);

    PL_TRY(gpu->driver->clear(gpu->device, 0, &radix->board, radix->cleared_bytes));
    /* Rows that are sorted in place move an even number of times. */
    int places = PL_MAX_OF(shape->key_bytes, flags & SOME_IN_PLACE ? 2 : 1);
    for (int place = 0; place < places; place++) {
        arguments[0] = (uint64_t)place;
        arguments[1] = place == places - 1 ? signal : 0;
        if (place < (shape->method == PL_SORT_CHAINED ? 1 : shape->key_bytes))
            PL_TRY(pl_sort_launch(gpu, radix->module, PL_COUNT_DIGITS, radix->chunks, arguments,
                                  length));
        PL_TRY(pl_sort_launch(gpu, radix->module, PL_MOVE_ROWS, radix->chunks, arguments, length));
    }
    return PLAIT_OK;
}

plait_status pl_radix_run(pl_work *work, const pl_radix *radix) {
    PL_TRY(pl_work_upload(work, &radix->sort->keys, &radix->keys.input));
    if (reads_values(radix->sort))
        PL_TRY(pl_work_upload(work, &radix->sort->values, &radix->values.input));
    return launch_all(work->gpu, radix, (uintptr_t)work->signal);
}

/* The host may touch managed memory only once the driver says that a launch is over. */
static bool is_plain_device_memory(pl_gpu *gpu, const pl_view *view) {
    bool is_managed = false;
    return view->on_device && pl_gpu_check_address(gpu, view->memory, &is_managed) == PLAIT_OK &&
           !is_managed;
}

/* Polling is quicker than asking the driver, where a launch is the last thing to wait for. */
static bool can_signal(pl_gpu *gpu, const pl_sort *sort) {
    return gpu->facts.groups_may_wait && is_plain_device_memory(gpu, &sort->keys) &&
           is_plain_device_memory(gpu, &sort->sorted_keys) &&
           (!reads_values(sort) || is_plain_device_memory(gpu, &sort->values)) &&
           (sort->value_size == 0 || is_plain_device_memory(gpu, &sort->sorted_values));
}

static plait_status run_and_download(pl_work *work, const pl_radix *radix) {
    const pl_sort *sort = radix->sort;
    if (can_signal(work->gpu, sort)) {
        work->signal = &((pl_results *)work->gpu->results.memory)->is_sorted;
        *work->signal = 0;
    }
    PL_TRY(pl_radix_run(work, radix));
    PL_TRY(pl_work_download(work, &sort->sorted_keys, &radix->keys.output));
    return sort->value_size ? pl_work_download(work, &sort->sorted_values, &radix->values.output)
                            : PLAIT_OK;
}

plait_status pl_gpu_sort(pl_gpu *gpu, const pl_sort *sort, size_t *scratch) {
    *scratch = 0;
    if (sort->count == 0)
        return PLAIT_OK;
    pl_work work;
    pl_radix radix;
    PL_TRY(pl_work_begin(gpu, &work));
    plait_status status = pl_radix_prepare(&work, sort, &radix);
    if (status == PLAIT_OK)
        status = pl_past_retrying(run_and_download(&work, &radix));
    return pl_work_end(&work, status, scratch);
}
