/* The parameters of a scatter's kernels, which take `count` rows from `first` on. */
#include "gpu/sort/types.cl"

#define SCATTER_PARAMETERS                                                               \
    GLOBAL char *position_memory, u64 position_offset, GLOBAL char *value_memory,        \
        u64 value_offset, GLOBAL char *slot_memory, u64 slot_offset, GLOBAL u32 *claims, \
        u64 first, u64 count, u64 slot_count, u64 identity, u64 share
#define POSITIONS ((const GLOBAL key_bits *)(position_memory + position_offset) + first)
#define VALUES(type) ((const GLOBAL type *)(value_memory + value_offset) + first)
#define SLOTS(type) ((GLOBAL type *)(slot_memory + slot_offset))
