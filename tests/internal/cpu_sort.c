/* The CPU's sort against qsort, on every instruction set that this processor has. */
#include "core/types.h"
#include "cpu/sort/sort.h"
#include "cpu/sort/sorter.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { POOL = 3, GUARD = 64, FILLER = 0xa5 };

static const plait_type key_types[] = {PLAIT_I8,  PLAIT_U8,  PLAIT_I16, PLAIT_U16, PLAIT_I32,
                                       PLAIT_U32, PLAIT_I64, PLAIT_U64, PLAIT_F32, PLAIT_F64};

static pl_cpu cpus[4];
static size_t cpu_count;
static bool is_quick;

static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 31) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 29) * 0xd6e8feb86659fd93;
    return bits ^ bits >> 32;
}

static uint64_t random_bits(void) {
    static uint64_t drawn;
    return scramble(++drawn);
}

static size_t random_below(size_t limit) {
    return random_bits() % limit;
}

/* ---- Keys ---- */

typedef enum spread {
    RANDOM,
    CONSTANT,
    RISING,
    FALLING,
    TWO_RUNS,
    FEW_VALUES,
    NARROW,
    OUTLIERS,
    SKEWED,
    TUPLES,
    CLUSTERS,
    EXTREMES,
    SPREADS
} spread;

/* Among floats: both zeros, both infinities, and NaNs of both signs. */
static uint64_t extreme_bits(int width) {
    uint64_t sign = (uint64_t)1 << (width - 1);
    uint64_t infinity = width == 64 ? 0x7ffULL << 52 : 0xffULL << 23;
    const uint64_t sizes[] = {0, 1, 2, infinity - 1, infinity, infinity + 1, sign - 1};
    return sizes[random_below(PL_LENGTH(sizes))] ^ (random_below(2) ? sign : 0);
}

static uint64_t key_bits(spread kind, int width, size_t row, size_t count, uint64_t seed) {
    uint64_t bits = random_bits();
    switch (kind) {
    case CONSTANT:
        return seed;
    case RISING:
        return row / 3;
    case FALLING:
        return (count - row) / 3;
    case TWO_RUNS:
        return row % (seed % 2 ? count / 2 + 1 : PL_SORT_TILE);
    case FEW_VALUES:
        return scramble(seed + bits % 5);
    case NARROW:
        return (seed % 2 ? seed : (uint64_t)-3) + bits % (2U << seed / 2 % 17);
    case OUTLIERS:
        return bits % 1000 ? bits >> 54 : scramble(bits);
    case SKEWED:
        return bits >> (64 - width) >> random_below((size_t)width);
    case TUPLES:
        return random_below(count / 4 + 1) << width / 2 | bits % 100;
    case CLUSTERS:
        return scramble(seed + bits % 7) + (scramble(bits % 63) >> 32) + (bits >> 58);
    case EXTREMES:
        return extreme_bits(width);
    default:
        return bits;
    }
}

/* ---- The expected order ---- */

typedef struct problem {
    plait_type type;
    spread kind;
    size_t count;
    bool descending;
    uint64_t *keys, *values, *order; /* an element is the low bytes of each */
} problem;

static double float_key(plait_type type, const void *bits) {
    float narrow;
    double wide;
    memcpy(&narrow, bits, sizeof narrow);
    memcpy(&wide, bits, sizeof wide);
    return type == PLAIT_F32 ? narrow : wide;
}

static pl_wide integer_key(plait_type type, const void *bits) {
    uint64_t value = pl_read_scalar(type, bits);
    return pl_types[type].is_signed ? (pl_wide)(int64_t)value : (pl_wide)value;
}

static int compare_keys(const problem *given, const void *a, const void *b) {
    int direction = given->descending ? -1 : 1;
    if (pl_is_float(given->type)) {
        double x = float_key(given->type, a), y = float_key(given->type, b);
        return isnan(x) || isnan(y) ? !isnan(y) - !isnan(x) : direction * ((x > y) - (x < y));
    }
    pl_wide x = integer_key(given->type, a), y = integer_key(given->type, b);
    return direction * ((x > y) - (x < y));
}

static int compare_rows(const void *a, const void *b, void *shared) {
    const problem *given = shared;
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    int order = compare_keys(given, &given->keys[x], &given->keys[y]);
    return order ? order : (x > y) - (x < y);
}

static problem make_problem(plait_type type, spread kind, size_t count) {
    uint64_t *memory = malloc((3 * count + 1) * sizeof *memory), seed = random_bits();
    assert_non_null(memory);
    problem made = {type, kind, count, random_below(2), memory, memory + count, memory + 2 * count};
    for (size_t row = 0; row < count; row++) {
        made.keys[row] = key_bits(kind, 8 * pl_types[type].size, row, count, seed);
        made.values[row] = random_bits();
        made.order[row] = row;
    }
    qsort_r(made.order, count, sizeof *made.order, compare_rows, &made);
    return made;
}

/* ---- Layouts ---- */

/* Keys and values in memory, with filler around and between them. */
typedef struct layout {
    size_t bytes, sizes[PL_COLUMNS], starts[PL_COLUMNS];
    ptrdiff_t strides[PL_COLUMNS];
} layout;

static layout random_layout(size_t count, size_t key_size, size_t value_size) {
    layout made = {.bytes = GUARD + random_below(8), .sizes = {key_size, value_size}};
    bool is_of_structs = random_below(4) == 0;
    for (int column = 0; column < PL_COLUMNS; column++) {
        size_t step = is_of_structs ? key_size + value_size + 1
                                    : made.sizes[column] + (random_below(4) ? 0 : random_below(6));
        bool is_reversed = count > 0 && random_below(5) == 0;
        made.starts[column] = made.bytes + (is_reversed ? (count - 1) * step : 0);
        made.strides[column] = is_reversed ? -(ptrdiff_t)step : (ptrdiff_t)step;
        made.bytes += is_of_structs && column == PL_KEYS ? key_size : count * step + GUARD;
    }
    return made;
}

static char *blank_memory(const layout *shape) {
    char *memory = malloc(shape->bytes);
    assert_non_null(memory);
    return memset(memory, FILLER, shape->bytes);
}

static pl_view view_of(const layout *shape, void *memory, int column) {
    return (pl_view){.memory = (char *)memory + shape->starts[column],
                     .stride = shape->strides[column]};
}

/* Stores `elements` in the given order, or else as they are. With none, stores the order. */
static void store(pl_view to, size_t size, size_t count, const uint64_t *elements,
                  const uint64_t *order) {
    for (size_t i = 0; size > 0 && i < count; i++) {
        uint64_t row = order ? order[i] : i;
        memcpy((char *)to.memory + (ptrdiff_t)i * to.stride, elements ? &elements[row] : &row,
               size);
    }
}

/* ---- Trials ---- */

static void try_once(const problem *given, pl_cpu *cpu, size_t value_size, bool numbers_rows) {
    enum { SOURCE, TARGET };
    size_t count = given->count, key_size = pl_types[given->type].size;
    layout shapes[2];
    char *actual[2], *expected[2];
    for (int i = SOURCE; i <= TARGET; i++) {
        shapes[i] = random_layout(count, key_size, value_size);
        actual[i] = blank_memory(&shapes[i]);
        expected[i] = blank_memory(&shapes[i]);
    }
    const uint64_t *elements[] = {given->keys, numbers_rows ? NULL : given->values};
    pl_view from[PL_COLUMNS], to[PL_COLUMNS];
    for (int column = 0; column < PL_COLUMNS; column++) {
        size_t size = shapes[SOURCE].sizes[column];
        int side = random_below(2) ? SOURCE : TARGET;
        from[column] = view_of(&shapes[SOURCE], actual[SOURCE], column);
        to[column] = view_of(&shapes[side], actual[side], column);
        const uint64_t *before = column == PL_KEYS ? given->keys : given->values;
        store(from[column], size, count, before, NULL);
        store(view_of(&shapes[SOURCE], expected[SOURCE], column), size, count, before, NULL);
        store(view_of(&shapes[side], expected[side], column), size, count, elements[column],
              given->order);
    }
    pl_sort sort = {from[PL_KEYS], to[PL_KEYS], from[PL_VALUES], to[PL_VALUES],    count,
                    given->type,   value_size,  numbers_rows,    given->descending};
    /* With more than the pool has, the team turns out smaller than planned. */
    int threads = 1 + (int)random_below(POOL + 2);
    size_t scratch;
    assert_int_equal(pl_cpu_sort(cpu, &sort, threads, &scratch), PLAIT_OK);
    assert_in_range(scratch, 0,
                    (count + PL_CACHE_LINE) * (key_size + value_size) +
                        (size_t)threads * sizeof(pl_sort_worker));
    bool is_right = true;
    for (int i = SOURCE; i <= TARGET; i++) {
        is_right &= memcmp(actual[i], expected[i], shapes[i].bytes) == 0;
        free(actual[i]);
        free(expected[i]);
    }
    if (!is_right)
        fail_msg("%zu %s keys of spread %d, descending %d, values of %zu bytes, numbered %d, on %d "
                 "threads with %s",
                 count, pl_types[given->type].name, given->kind, given->descending, value_size,
                 numbers_rows, threads, cpu->loops.name);
}

/* With keys alone and with values, on each instruction set. */
static void try_problem(plait_type type, spread kind, size_t count) {
    problem given = make_problem(type, kind, count);
    for (size_t i = 0; i < cpu_count; i++) {
        size_t choice = random_below(5);
        try_once(&given, &cpus[i], 0, false);
        try_once(&given, &cpus[i], (size_t)1 << PL_MIN_OF(choice, 3), choice == 4);
    }
    free(given.keys);
}

static plait_type random_type(void) {
    return key_types[random_below(PL_LENGTH(key_types))];
}

static void every_short_length_sorts(void **state) {
    (void)state;
    for (size_t count = 0; count <= 300; count++) {
        try_problem(random_type(), RANDOM, count);
        try_problem(random_type(), (spread)random_below(SPREADS), count);
    }
}

static void lengths_around_each_power_of_two_sort(void **state) {
    (void)state;
    for (size_t power = 512; power <= (is_quick ? 2 : 16) * (size_t)PL_LEAF_ROWS; power *= 2) {
        for (size_t count = power - 1; count <= power + 1; count++)
            try_problem(count % 2 ? PLAIT_I32 : PLAIT_F64, RANDOM, count);
    }
}

static void every_type_and_spread_sorts(void **state) {
    (void)state;
    for (size_t i = 0; i < PL_LENGTH(key_types); i++) {
        for (spread kind = RANDOM; kind < SPREADS; kind++) {
            try_problem(key_types[i], kind, 2 + random_below(2000));
            if (!is_quick || random_below(4) == 0)
                try_problem(key_types[i], kind,
                            PL_LEAF_ROWS + random_below(2 * (size_t)PL_LEAF_ROWS));
        }
    }
}

static void long_uneven_keys_sort(void **state) {
    (void)state;
    /* Enough to count every 16-bit key, and for buckets to be split again. */
    size_t count = (is_quick ? 2 : 9) * (size_t)PL_LEAF_ROWS;
    try_problem(PLAIT_I16, RANDOM, 4 * count);
    try_problem(PLAIT_U64, SKEWED, count);
    try_problem(PLAIT_F64, CLUSTERS, count);
    try_problem(PLAIT_F32, EXTREMES, count);
}

/* Too long for qsort: each key is its own place in the order, times an odd number. */
static void more_rows_than_one_split_can_finish_sort(void **state) {
    (void)state;
    if (is_quick)
        skip();
    size_t count = (size_t)PL_MOST_BUCKETS * PL_LEAF_ROWS, scratch;
    uint32_t *keys = malloc(count * sizeof *keys);
    assert_non_null(keys);
    pl_view view = {.memory = keys, .stride = sizeof *keys};
    for (size_t rows = count / 2; rows <= count; rows *= 2) {
        for (size_t row = 0; row < rows; row++)
            keys[row] = (uint32_t)(row * 2654435761U % rows * 255);
        pl_sort sort = {.keys = view, .sorted_keys = view, .count = rows, .key_type = PLAIT_U32};
        assert_int_equal(pl_cpu_sort(&cpus[cpu_count - 1], &sort, POOL, &scratch), PLAIT_OK);
        size_t wrong = 0;
        for (size_t row = 0; row < rows; row++)
            wrong += keys[row] != row * 255;
        assert_int_equal(wrong, 0);
    }
    free(keys);
}

static void a_sort_without_memory_writes_nothing(void **state) {
    (void)state;
    uint64_t keys[] = {2, 1};
    pl_view view = {.memory = keys, .stride = sizeof *keys};
    pl_sort sort = {.keys = view, .sorted_keys = view, .key_type = PLAIT_U64};
    size_t scratch;
    for (int bits = 57; bits <= 61; bits += 4) {
        sort.count = (size_t)1 << bits;
        assert_int_equal(pl_cpu_sort(&cpus[0], &sort, POOL, &scratch), PLAIT_ERROR_MEMORY);
        assert_true(keys[0] == 2 && keys[1] == 1);
    }
}

static int open_each_instruction_set(void **state) {
    (void)state;
    static const char *const names[] = {"baseline", "neon", "avx2", "avx512"};
    for (size_t i = 0; i < PL_LENGTH(names); i++) {
        setenv("PLAIT_ISA", names[i], 1);
        if (pl_cpu_open(&cpus[cpu_count], POOL) != PLAIT_OK)
            return -1;
        if (strcmp(cpus[cpu_count].loops.name, names[i]) == 0)
            cpu_count++;
        else
            printf("This processor has no %s.\n", names[i]);
    }
    return 0;
}

static int close_each_instruction_set(void **state) {
    (void)state;
    for (size_t i = 0; i < cpu_count; i++)
        pl_cpu_close(&cpus[i]);
    return 0;
}

int main(void) {
    is_quick = getenv("PLAIT_TEST_QUICK");
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_short_length_sorts),
                                       cmocka_unit_test(lengths_around_each_power_of_two_sort),
                                       cmocka_unit_test(every_type_and_spread_sorts),
                                       cmocka_unit_test(long_uneven_keys_sort),
                                       cmocka_unit_test(more_rows_than_one_split_can_finish_sort),
                                       cmocka_unit_test(a_sort_without_memory_writes_nothing)};
    return cmocka_run_group_tests(tests, open_each_instruction_set, close_each_instruction_set);
}
