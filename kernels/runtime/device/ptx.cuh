/* Everything that kernels need beyond CUDA's built-in functions and the cooperative algorithms' own
 * PTX. */
#ifndef WW_KERNELS_RUNTIME_DEVICE_PTX_CUH
#define WW_KERNELS_RUNTIME_DEVICE_PTX_CUH

#include <warpwatch/cooperative/ptx.cuh>

#include "kernels/runtime/device/portable.h"

WW_INLINE void *ww_shared_memory()
{
    extern __shared__ __align__(128) unsigned char ww_dynamic_shared[];
    return ww_dynamic_shared;
}

/* The inverse of ww::detail::shared_address. */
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

/* Starts a copy from global to shared memory, ordered after the block's accesses that the caller
 * has seen, and counts its bytes on the mbarrier. Addresses and size are multiples of 16. It needs
 * compute capability 9.0. */
WW_INLINE void ww_bulk_load(void *to, const void *from, ww_u32 bytes, ww_u64 *mbarrier)
{
    asm volatile("fence.proxy.async.shared::cta;"
                 "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1], %2, [%3];" ::"r"(ww::detail::shared_address(to)),
                 "l"(from), "r"(bytes), "r"(ww::detail::shared_address(mbarrier))
                 : "memory");
}

#endif
