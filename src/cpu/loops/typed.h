/* A template: every loop for the type T, which has BITS bits and is called TYPE. */

#define NAME(name) JOIN(name, T)
#define V NAME(vector)
#define WORD JOIN(vector, JOIN_WIDTH(u))
#define JOIN_WIDTH__(prefix, bits) prefix##bits
#define JOIN_WIDTH_(prefix, bits) JOIN_WIDTH__(prefix, bits)
#define JOIN_WIDTH(prefix) JOIN_WIDTH_(prefix, BITS)
#define LANES (8 * VECTOR_BYTES / BITS)
#define VECTORS (PL_BLOCK / LANES) /* in a block */

#if LANES == 2
#define SHUFFLE(a, b, f, x) __builtin_shufflevector(a, b, LANES_2(f, x, 0))
#elif LANES == 4
#define SHUFFLE(a, b, f, x) __builtin_shufflevector(a, b, LANES_4(f, x, 0))
#elif LANES == 8
#define SHUFFLE(a, b, f, x) __builtin_shufflevector(a, b, LANES_8(f, x, 0))
#else
#define SHUFFLE(a, b, f, x) __builtin_shufflevector(a, b, LANES_8(f, x, 0), LANES_8(f, x, 8))
#endif

/* Two vectors' even or odd lanes, and the way back, within each GROUP that is cheap to shuffle. */
#define GROUP (BITS == 32 ? SHUFFLE_GROUP_32 : LANES)
#define GROUP_START(lane) ((lane) / GROUP * GROUP)
#define SPLIT(lane, odd) \
    (((lane) % GROUP >= GROUP / 2) * LANES + GROUP_START(lane) + 2 * ((lane) % (GROUP / 2)) + (odd))
#define MERGE(lane, high) \
    ((lane) % 2 * LANES + GROUP_START(lane) + (lane) % GROUP / 2 + (high)*GROUP / 2)

typedef V NAME(loose_vector) ANYWHERE;

INLINE V NAME(load)(const void *from) {
    return *(const NAME(loose_vector) *)from;
}
INLINE void NAME(store)(void *to, V values) {
    *(NAME(loose_vector) *)to = values;
}
/* Vector `number` of an array. */
INLINE V NAME(load_at)(const void *from, size_t number) {
    return NAME(load)((const char *)from + number * VECTOR_BYTES);
}
INLINE void NAME(store_at)(void *to, size_t number, V values) {
    NAME(store)((char *)to + number * VECTOR_BYTES, values);
}
INLINE V NAME(splat)(uint64_t bits) {
    return (V)((WORD){0} + (JOIN_WIDTH(u))bits);
}
INLINE uint64_t NAME(first_lane)(V values) {
    return ((WORD)values)[0];
}
/* `vector` is the place in the block that `mask` covers. */
INLINE V NAME(blend)(u64 mask, size_t vector, V a, V b) {
    return (V)JOIN(blend, BITS)((unsigned)(mask >> vector * LANES), (WORD)a, (WORD)b);
}

#define VALUE V
#if IS_FLOAT
#define WRAPPING V
#else
#define WRAPPING WORD
#endif
#define TRUTH JOIN(vector, JOIN_WIDTH(i))
#define CHOOSE(c, a, b) ((V)(((WORD)(a) & (WORD)(c)) | ((WORD)(b) & ~(WORD)(c))))
#define OP(name) JOIN(name, V)
#include "ops/lanewise.h"

#include "cpu/loops/map.h"
#if IS_FLOAT
#include "cpu/loops/tree.h"
#else
#include "cpu/loops/scan.h"
#endif
#if !IS_FLOAT && !IS_SIGNED
#include "cpu/loops/move.h"
#endif

static void NAME(install)(pl_loops *loops) {
    NAME(install_maps)(loops);
    NAME(install_folds)(loops);
    loops->move[TYPE] = JOIN(moves, JOIN_WIDTH(u));
}

#undef SHUFFLE
#undef T
#undef TYPE
#undef BITS
#undef IS_FLOAT
#undef IS_SIGNED
