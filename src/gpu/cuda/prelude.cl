/* What the shared kernels need, spelled for NVRTC. */

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long long i64;
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;

#define INLINE static __device__ __forceinline__
#define UNROLLED _Pragma("unroll")
#define KERNEL extern "C" __global__ __launch_bounds__(THREADS, RESIDENT_GROUPS) void
#define GLOBAL
#define LOCAL
#define DECLARE_LOCAL __shared__
/* Points `name` to all of a kernel's local memory, of which there can be more this way. */
#define DECLARE_ROOM(type, name)          \
    extern __shared__ uint4 whole_room[]; \
    type *name = (type *)whole_room

#define MATH(function, a) function
#define QUOTIENT(type, a, b) ((a) / (b))
#define f32_of_bits(bits) __uint_as_float(bits)
#define f64_of_bits(bits) __longlong_as_double((i64)(bits))
#define bits_of_f32(value) __float_as_uint(value)
#define bits_of_f64(value) ((u64)__double_as_longlong(value))

#define thread_number() ((int)threadIdx.x)
#define group_number() blockIdx.x
#define group_count() gridDim.x
#define group_barrier() __syncthreads()
#define warp_barrier() __syncwarp()
#define in_all_lanes(truth) __all_sync(~0u, truth)
#define count_bits(word) __popc(word)
#define highest_bit(word) (31 - __clz(word))
#define shuffle_from(word, lane) __shfl_sync(~0u, word, lane)
#define shuffle_up(word, lanes) __shfl_up_sync(~0u, word, lanes)
#define shuffle_across(word, bit) __shfl_xor_sync(~0u, word, bit)

#include "gpu/kernels/ptx.cl"

/* Told that a warp branches as one, the compiler leaves out a second copy of every shuffle. */
#define same_in_warp(value) shuffle_from(value, 0)

/* Adds 1, wraps to 0 after `last`, and gives the old value. */
#define count_round(counter, last) atomicInc(counter, last)
#define lower_to(address, value) atomicMin(address, value)
#define raise_to(address, value) atomicMax(address, value)
#define fetch_and_add(address, value) atomicAdd(address, value)
#define set_bits(address, bits) atomicOr(address, bits)
#define flip_bits(address, bits) atomicXor(address, bits)
#define add_wide(address, value) atomicAdd(address, value)
#define raise_wide_to(address, value) atomicMax(address, value)
/* A value that a word being raised from 0 has had. */
#define glimpse(address) read_shared(address)

#if __CUDA_ARCH__ >= 700
#define FENCE(scope) "fence.acq_rel." scope ";"
#define DEVICE_SCOPE "gpu"
#define RELAXED "relaxed.gpu"
#define pause_for(nanoseconds) __nanosleep(nanoseconds)
#else
#define FENCE(scope) "membar." scope ";"
#define DEVICE_SCOPE "gl"
#define RELAXED "volatile"
#define pause_for(nanoseconds) ((void)0)
#endif
#define device_fence() asm volatile(FENCE(DEVICE_SCOPE) : : : "memory")
/* Puts what a thread has written to the mailbox ahead of any signal. */
#define result_fence() asm volatile(FENCE("sys") : : : "memory")

/* Whole and unordered, straight from or to the cache that all groups share. */
INLINE u64 read_shared(const u64 *from) {
    u64 word;
    asm volatile("ld." RELAXED ".global.u64 %0, [%1];" : "=l"(word) : "l"(from) : "memory");
    return word;
}
INLINE void write_shared(u64 *to, u64 word) {
    asm volatile("st." RELAXED ".global.u64 [%0], %1;" : : "l"(to), "l"(word) : "memory");
}
INLINE u32 read_shared(const u32 *from) {
    u32 word;
    asm volatile("ld." RELAXED ".global.u32 %0, [%1];" : "=r"(word) : "l"(from) : "memory");
    return word;
}
INLINE void write_shared(u32 *to, u32 word) {
    asm volatile("st." RELAXED ".global.u32 [%0], %1;" : : "l"(to), "r"(word) : "memory");
}

/* For data that is not wanted again, so that it leaves the cache first. */
#define read_once(from) __ldcs(from)
#define write_once(to, value) __stcs(to, value)

/* Starts bringing memory into the cache that all groups share. For the whole group. */
INLINE void prefetch(const void *start, u32 bytes) {
#if __CUDA_ARCH__ >= 900
    if (thread_number() == 0)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                     :
                     : "l"((u64)start & ~15ULL), "r"(bytes));
#else
    for (u32 at = thread_number() * 128; at < bytes; at += THREADS * 128)
        asm volatile("prefetch.global.L2 [%0];" : : "l"((const char *)start + at));
#endif
}
