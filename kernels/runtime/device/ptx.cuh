/* Everything that kernels need beyond CUDA's built-in functions. All inline PTX is here. */
#ifndef WW_KERNELS_RUNTIME_DEVICE_PTX_CUH
#define WW_KERNELS_RUNTIME_DEVICE_PTX_CUH

#include "kernels/runtime/device/portable.h"

WW_INLINE void *ww_shared_memory()
{
    extern __shared__ __align__(128) unsigned char ww_dynamic_shared[];
    return ww_dynamic_shared;
}

/* A place in shared memory as a 32-bit number, and back. */
WW_INLINE ww_u32 ww_shared_address(const void *pointer)
{
    return (ww_u32)__cvta_generic_to_shared(pointer);
}

WW_INLINE void *ww_shared_pointer(ww_u32 address)
{
    return __cvta_shared_to_generic(address);
}

/* Tells the compiler where a pointer that it has read from memory leads. */
template <class Value>
WW_INLINE Value *ww_global(Value *pointer)
{
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

/* If the mask has the bit, sets `taken` to `next` and moves that on by `step`. Written in C, it
 * takes twice the instructions: the compiler unpacks the bit in order to add it. */
WW_INLINE void ww_take_if(ww_u32 mask, ww_u32 bit, ww_u32 &next, ww_u32 step, ww_u32 &taken)
{
    asm("{ .reg .pred p; .reg .b32 t; and.b32 t, %2, %3; setp.ne.u32 p, t, 0; "
        "@p mov.b32 %1, %0; @p add.u32 %0, %0, %4; }"
        : "+r"(next), "+r"(taken)
        : "r"(mask), "r"(bit), "r"(step));
}

/* A barrier for some of the block's warps, which may reach it from different code; bar.sync would
 * promise that they do not. ID 0 is taken by __syncthreads. */
template <int ID, int THREADS>
WW_INLINE void ww_barrier()
{
    asm volatile("barrier.sync %0, %1;" ::"n"(ID), "n"(THREADS) : "memory");
}

/* Relaxed at device scope. Each 64-bit word is atomic; a pair as a whole is not. */
WW_INLINE ww_u64 ww_load_relaxed(const ww_u64 *word)
{
    ww_u64 value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}

WW_INLINE void ww_store_relaxed(ww_u64 *word, ww_u64 value)
{
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}

WW_INLINE void ww_load_relaxed_pair(const ww_u64 *words, ww_u64 &a, ww_u64 &b)
{
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(a), "=l"(b)
                 : "l"(words)
                 : "memory");
}

WW_INLINE void ww_store_relaxed_pair(ww_u64 *words, ww_u64 a, ww_u64 b)
{
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(words), "l"(a), "l"(b)
                 : "memory");
}

/* Starts to bring that address into L2. */
WW_INLINE void ww_prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

WW_INLINE ww_u64 ww_clock_ns()
{
    ww_u64 ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
}

#if __CUDA_ARCH__ >= 900
/* An mbarrier in shared memory whose phase ends with each ww_bulk_load. */
WW_INLINE void ww_arrival_init(ww_u64 *arrival)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(ww_shared_address(arrival))
                 : "memory");
}

/* Starts a copy from global to shared memory, ordered after the block's accesses that the caller
 * has seen. Addresses and size are multiples of 16; the size may be 0. */
WW_INLINE void ww_bulk_load(void *to, const void *from, ww_u32 bytes, ww_u64 *arrival)
{
    ww_u32 barrier = ww_shared_address(arrival);

    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
    if (bytes)
        asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                     "[%0], [%1], %2, [%3];" ::"r"(ww_shared_address(to)),
                     "l"(from), "r"(bytes), "r"(barrier)
                     : "memory");
}

/* Waits for the load that has this parity; the first has parity 0. */
WW_INLINE void ww_arrival_wait(ww_u64 *arrival, ww_u32 parity)
{
    ww_u32 done;

    do
        asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; "
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(done)
                     : "r"(ww_shared_address(arrival)), "r"(parity)
                     : "memory");
    while (!done);
}
#endif

#endif
