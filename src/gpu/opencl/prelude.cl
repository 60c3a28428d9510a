/* What the shared kernels need, spelled for OpenCL C 1.2. */
#pragma OPENCL FP_CONTRACT OFF

typedef char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef uchar u8;
typedef ushort u16;
typedef uint u32;
typedef ulong u64;
typedef float f32;

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define GLOBAL __global
#define LOCAL __local
#define DECLARE_LOCAL __local
#define DECLARE_ROOM(type, name) \
    __local type whole_room;     \
    __local type *name = &whole_room

#define MATH(function, a) function
#define QUOTIENT(type, a, b) ((a) / (b))
#define f32_of_bits(bits) as_float((u32)(bits))
#define bits_of_f32(value) as_uint(value)

#if HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#define f64_of_bits(bits) as_double((u64)(bits))
#define bits_of_f64(value) as_ulong(value)
#else
/* Literals and numbers arrive as f64 even where they become f32, so that one cast is done by hand.
 */
typedef u64 f64;
#define f64_of_bits(bits) ((u64)(bits))

INLINE f32 f32_from_f64(u64 bits) {
    u32 negative = (u32)(bits >> 32) & 0x80000000U;
    int exponent = (int)(bits >> 52 & 0x7ff) - (1023 - 127);
    u64 fraction = bits & 0xfffffffffffffUL;
    if (exponent >= 0xff)
        return as_float(negative | 0x7f800000U |
                        (exponent == 0x7ff - (1023 - 127) && fraction ? 0x400000U : 0));
    int dropped = 29 + (exponent > 0 ? 0 : exponent > -30 ? 1 - exponent : 31);
    u64 whole = fraction | 1UL << 52;
    u32 rounded = (u32)((whole + (1UL << (dropped - 1)) - 1 + (whole >> dropped & 1)) >> dropped);
    return as_float(negative | (((u32)(exponent > 0 ? exponent - 1 : 0) << 23) + rounded));
}
#endif

#define group_number() ((u32)get_group_id(0))
#define group_count() ((u32)get_num_groups(0))
#define same_in_warp(value) (value)
#define lower_to(address, value) atomic_min(address, value)
#define raise_to(address, value) atomic_max(address, value)
#define fetch_and_add(address, value) atomic_add(address, value)
#define set_bits(address, bits) atomic_or(address, bits)
#define flip_bits(address, bits) atomic_xor(address, bits)
#define glimpse(address) 0
#define count_bits(word) popcount((u32)(word))
#define highest_bit(word) (31 - (int)clz((u32)(word)))
#define result_fence() ((void)0)
#define read_once(from) (*(from))
#define write_once(to, value) (*(to) = (value))

#if HAS_WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define add_wide(address, value) atom_add(address, value)
#define raise_wide_to(address, value) atom_max(address, value)
#else
/* Never reached: a pass that needs them is refused. */
#define add_wide(address, value) ((void)0)
#define raise_wide_to(address, value) ((void)0)
#endif

/* HAS_SHUFFLES is a pl_shuffles. */
#define GROUP_SIZE __attribute__((reqd_work_group_size(THREADS, 1, 1)))
#if HAS_SHUFFLES == 1
#define KERNEL __kernel GROUP_SIZE void
#define thread_number() 0
#define group_barrier() ((void)0)
#define warp_barrier() ((void)0)
#define shuffle_from(word, lane) (word)

#elif HAS_SHUFFLES <= 2
#define KERNEL __kernel GROUP_SIZE void
#define thread_number() ((int)get_local_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#if HAS_SHUFFLES == 0
#define warp_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define warp_barrier() asm volatile("bar.warp.sync -1;" : : : "memory")
INLINE u32 shuffle_from(u32 word, int lane) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(lane));
    return word;
}
INLINE u32 shuffle_across(u32 word, int bit) {
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(bit));
    return word;
}
#include "gpu/kernels/ptx.cl"
#endif

#else
/* A sub-group may hold several warps. */
#if HAS_SHUFFLES == 3
#define KERNEL __kernel GROUP_SIZE __attribute__((intel_reqd_sub_group_size(LANES))) void
#define from_sub_group(word, item) intel_sub_group_shuffle((u32)(word), (u32)(item))
#else
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#define KERNEL __kernel GROUP_SIZE void
#define from_sub_group(word, item) sub_group_shuffle((u32)(word), (u32)(item))
#endif
#define thread_number() \
    ((int)(get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id()))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define warp_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE)
#define shuffle_from(word, lane) \
    from_sub_group(word, get_sub_group_local_id() / LANES * LANES + (lane))
#define shuffle_across(word, bit) from_sub_group(word, get_sub_group_local_id() ^ (bit))
#endif
