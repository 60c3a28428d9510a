/* A template: between ranks of the type RANK and keys of the kind KIND, whose bits are a KEY. For
 * floats, INFINITE is the bits of infinity. */

#define NAME(name) JOIN(name, KIND)
#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))

typedef KEY NAME(bits) ANYWHERE;

static void NAME(rank)(void *ranks, const void *keys, size_t count, u64 flip) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        KEY key = ((const NAME(bits) *)keys)[i] ^ (KEY)flip;
#ifdef INFINITE
        KEY size = key & ~SIGN;
        key = size > INFINITE ? SIGN + INFINITE + 1 : key & SIGN ? SIGN - size : SIGN + size;
#endif
        ((RANK *)ranks)[i] = key;
    }
}

static void NAME(unrank)(void *keys, const u32 *tags, size_t count, u64 low, u64 flip) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        KEY key = (KEY)((RANK)low + tags[i]);
#ifdef INFINITE
        key = key & SIGN ? key - SIGN : -key;
#endif
        ((NAME(bits) *)keys)[i] = key ^ (KEY)flip;
    }
}

#undef NAME
#undef SIGN
#undef KIND
#undef KEY
#undef RANK
#undef INFINITE
