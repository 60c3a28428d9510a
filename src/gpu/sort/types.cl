/* Keys and values are moved as unsigned integers of their size. */

#define UNSIGNED_(bits) u##bits
#define UNSIGNED(bits) UNSIGNED_(bits)

#define HAS_VALUES (VALUE_BITS > 0)
#define TILE_ROWS (THREADS * ROWS)

typedef UNSIGNED(KEY_BITS) key_bits;
#if HAS_VALUES
typedef UNSIGNED(VALUE_BITS) value_bits;
#else
typedef u8 value_bits;
#endif

INLINE u64 lesser(u64 a, u64 b) {
    return a < b ? a : b;
}
