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

/* These two pick one of several addresses by bits of a mask, return it, and move it on by `step`.
 * Written in C they take twice the instructions, since the compiler unpacks a bit in order to add
 * it.
 *
 * This one picks next[0] if the mask has `first_bit`, or else next[1] if it has `either_bit`, which
 * the first must have too, or else next[2]. */
WW_INLINE ww_u32 ww_take_one_of(ww_u32 mask, ww_u32 first_bit, ww_u32 either_bit, ww_u32 (&next)[3],
                                ww_u32 step)
{
    ww_u32 taken;

    asm("{ .reg .pred p, q; .reg .b32 t; and.b32 t, %4, %5; setp.ne.u32 p, t, 0; "
        "and.b32 t, %4, %6; setp.ne.u32 q, t, 0; selp.b32 t, %0, %1, p; selp.b32 %3, t, %2, q; "
        "@p add.u32 %0, %0, %7; @q add.u32 %1, %1, %7; @p sub.u32 %1, %1, %7; "
        "@!q add.u32 %2, %2, %7; }"
        : "+r"(next[0]), "+r"(next[1]), "+r"(next[2]), "=r"(taken)
        : "r"(mask), "r"(first_bit), "r"(either_bit), "r"(step));
    return taken;
}

/* This one picks `up` if the mask has the bit, and else `down`, which moves downwards. */
WW_INLINE ww_u32 ww_take_either(ww_u32 mask, ww_u32 bit, ww_u32 &up, ww_u32 &down, ww_u32 step)
{
    ww_u32 taken;

    asm("{ .reg .pred p; .reg .b32 t; and.b32 t, %3, %4; setp.ne.u32 p, t, 0; "
        "selp.b32 %2, %0, %1, p; @p add.u32 %0, %0, %5; @!p sub.u32 %1, %1, %5; }"
        : "+r"(up), "+r"(down), "=r"(taken)
        : "r"(mask), "r"(bit), "r"(step));
    return taken;
}

/* A barrier for some of the block's warps, which may reach it from different code; bar.sync would
 * promise that they do not. ID 0 is taken by __syncthreads. */
template <int ID, int THREADS>
WW_INLINE void ww_barrier()
{
    asm volatile("barrier.sync %0, %1;" ::"n"(ID), "n"(THREADS) : "memory");
}

/* Relaxed at device scope. Each 64-bit word is atomic; a pair as a whole is not. */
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

/* Returns the word's earlier value. */
WW_INLINE ww_u32 ww_fetch_add_release(ww_u32 *word, ww_u32 value)
{
    asm volatile("atom.release.gpu.global.add.u32 %0, [%1], %0;"
                 : "+r"(value)
                 : "l"(word)
                 : "memory");
    return value;
}

/* The word that the driver gives a cooperative launch for its grid barrier. The same registers lead
 * cooperative_groups' grid sync to it, whose headers take longer to compile than a whole kernel. */
WW_INLINE ww_u32 *ww_grid_barrier_word()
{
    ww_u32 high, low;

    asm("mov.u32 %0, %%envreg1; mov.u32 %1, %%envreg2;" : "=r"(high), "=r"(low));
    return (ww_u32 *)((ww_u64)high << 32 | low) + 1;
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
