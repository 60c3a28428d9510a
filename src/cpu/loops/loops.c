/* Compiled once for each instruction set, with ISA and SIMD_HEADER naming it. */
#include SIMD_HEADER

#include "cpu/loops.h"
#include "core/util.h"
#include "cpu/sort/loops.h"
#include "ops/ops.h"

#include <pthread.h>

#define STRING_(word) #word
#define STRING(word) STRING_(word)

#include "cpu/loops/rows.h"

#define T u32
#define TYPE PLAIT_U32
#define BITS 32
#define IS_FLOAT 0
#define IS_SIGNED 0
#include "cpu/loops/typed.h"

#define T i32
#define TYPE PLAIT_I32
#define BITS 32
#define IS_FLOAT 0
#define IS_SIGNED 1
#include "cpu/loops/typed.h"

#define T f32
#define TYPE PLAIT_F32
#define BITS 32
#define IS_FLOAT 1
#define IS_SIGNED 0
#include "cpu/loops/typed.h"

#define T u64
#define TYPE PLAIT_U64
#define BITS 64
#define IS_FLOAT 0
#define IS_SIGNED 0
#include "cpu/loops/typed.h"

#define T i64
#define TYPE PLAIT_I64
#define BITS 64
#define IS_FLOAT 0
#define IS_SIGNED 1
#include "cpu/loops/typed.h"

#define T f64
#define TYPE PLAIT_F64
#define BITS 64
#define IS_FLOAT 1
#define IS_SIGNED 0
#include "cpu/loops/typed.h"

/* Narrow types, on their way in from memory and out again. */
ROW_LOOP(widen_i8, i32, i8, a)
ROW_LOOP(widen_u8, i32, u8, a)
ROW_LOOP(widen_i16, i32, i16, a)
ROW_LOOP(widen_u16, i32, u16, a)
ROW_LOOP(narrow_8, u8, u32, (u8)a)
ROW_LOOP(narrow_16, u16, u32, (u16)a)

ROW_LOOP(scramble, u64, u64, scramble_u64(a))
ROW_LOOP(random, f64, u64, random_u64(a, b))

INLINE void each_word(u64 (*op)(u64, u64), u64 *out, const u64 *a, const u64 *b, size_t blocks,
                      unsigned varying) {
    size_t a_step = varying & 1, b_step = varying >> 1 & 1;
    for (size_t i = 0; i < blocks; i++)
        out[i] = op(a[i * a_step], b[i * b_step]);
}

MAP_LOOP(loop_and_bool, each_word(bit_and_u64, out, a, b, blocks, varying))
MAP_LOOP(loop_or_bool, each_word(bit_or_u64, out, a, b, blocks, varying))
MAP_LOOP(loop_xor_bool, each_word(bit_xor_u64, out, a, b, blocks, varying))
MAP_LOOP(loop_copy_bool, each_word(bit_or_u64, out, a, a, blocks, varying & 1 ? 3 : 0))

static void fill_bool(void *block, uint64_t bits) {
    *(u64 *)block = bits ? UINT64_MAX : 0;
}

/* Every other bit, and the way back. */
static const u64 spread_masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f,
                                   0x00ff00ff00ff00ff, 0x0000ffff0000ffff};

INLINE u32 even_bits(u64 bits) {
    UNROLLED
    for (int i = 0; i < 5; i++)
        bits = (bits & spread_masks[i]) | (bits & spread_masks[i]) >> (1 << i);
    return (u32)bits;
}

INLINE u64 to_even_bits(u64 bits) {
    UNROLLED
    for (int i = 4; i >= 0; i--)
        bits = (bits | bits << (1 << i)) & spread_masks[i];
    return bits;
}

static void split_bool(void *firsts, void *seconds, const void *pairs, size_t blocks) {
    for (size_t i = 0; i < blocks; i++) {
        u64 bits = ((const loose_u64 *)pairs)[i];
        ((loose_u32 *)firsts)[i] = even_bits(bits);
        ((loose_u32 *)seconds)[i] = even_bits(bits >> 1);
    }
}

static void interleave_bool(void *pairs, const void *firsts, const void *seconds, size_t blocks) {
    for (size_t i = 0; i < 2 * blocks; i++)
        ((loose_u64 *)pairs)[i] = to_even_bits(((const loose_u32 *)firsts)[i]) |
                                  to_even_bits(((const loose_u32 *)seconds)[i]) << 1;
}

static void number_rows(void *out, uint64_t first, size_t blocks) {
    for (size_t i = 0; i < blocks * PL_BLOCK; i++)
        ((loose_u64 *)out)[i] = first + i;
}

static size_t count_rows(const uint64_t *mask, size_t rows) {
    size_t count = 0, blocks = rows / PL_BLOCK;
    for (size_t i = 0; i < blocks; i++)
        count += (size_t)__builtin_popcountll(mask[i]);
    if (rows % PL_BLOCK)
        count += (size_t)__builtin_popcountll(mask[blocks] & pl_first_rows(rows % PL_BLOCK));
    return count;
}

static void stream_lines(void *to, const void *from, size_t lines) {
#pragma GCC unroll 4
    for (size_t i = 0; i < lines * (PL_CACHE_LINE / VECTOR_BYTES); i++)
        stream_vector((char *)to + i * VECTOR_BYTES, load_at_u32(from, i));
}

static void fence(void) {
    stream_fence();
}

void JOIN(pl_install, ISA)(pl_loops *loops) {
    static pthread_once_t prepared = PTHREAD_ONCE_INIT;
    pthread_once(&prepared, prepare_simd);

    loops->name = STRING(ISA);
    loops->vector_bytes = VECTOR_BYTES;
    install_u32(loops);
    install_i32(loops);
    install_f32(loops);
    install_u64(loops);
    install_i64(loops);
    install_f64(loops);

    loops->cast[PLAIT_I32][PLAIT_I8] = loop_widen_i8;
    loops->cast[PLAIT_I32][PLAIT_U8] = loops->cast[PLAIT_I32][PLAIT_BOOL] = loop_widen_u8;
    loops->cast[PLAIT_I32][PLAIT_I16] = loop_widen_i16;
    loops->cast[PLAIT_I32][PLAIT_U16] = loop_widen_u16;
    loops->cast[PLAIT_I8][PLAIT_I32] = loops->cast[PLAIT_U8][PLAIT_I32] = loop_narrow_8;
    loops->cast[PLAIT_BOOL][PLAIT_I32] = loop_narrow_8;
    loops->cast[PLAIT_I16][PLAIT_I32] = loops->cast[PLAIT_U16][PLAIT_I32] = loop_narrow_16;

    loops->map[PL_SCRAMBLE][PLAIT_U64] = loop_scramble;
    loops->map[PL_RANDOM][PLAIT_U64] = loop_random;
    loops->map[PL_AND][PLAIT_BOOL] = loop_and_bool;
    loops->map[PL_OR][PLAIT_BOOL] = loop_or_bool;
    loops->map[PL_XOR][PLAIT_BOOL] = loop_xor_bool;
    loops->move[PLAIT_BOOL] = (pl_move_loops){.fill = fill_bool,
                                              .copy = loop_copy_bool,
                                              .split = split_bool,
                                              .interleave = interleave_bool};
    loops->number = number_rows;
    loops->count = count_rows;
    loops->stream = stream_lines;
    loops->fence = fence;
    loops->sort = &JOIN(pl_sort, ISA);
}
