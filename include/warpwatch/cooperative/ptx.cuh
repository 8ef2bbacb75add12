/* Everything that the cooperative algorithms need beyond CUDA's built-in functions. */
#ifndef WARPWATCH_COOPERATIVE_PTX_CUH
#define WARPWATCH_COOPERATIVE_PTX_CUH

namespace ww::detail
{

/* Ends the kernel as a failed assert does, with the reason, and whatever NDEBUG says. */
__device__ __forceinline__ void refuse(const char *reason)
{
#ifdef __CUDACC_RTC__
    __assertfail(reason, "warpwatch/cooperative.cuh", 0, "ww", sizeof(char));
#elif defined(__CUDA_ARCH__)
    __assert_fail(reason, "warpwatch/cooperative.cuh", 0, "ww");
#endif
    __trap(); /* tells the compiler that nothing follows */
}

/* One predicated instruction, where the compiler would select the operand first. */
__device__ __forceinline__ unsigned add_if(bool condition, unsigned a, unsigned b)
{
    asm("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p add.u32 %0, %0, %1; }"
        : "+r"(a)
        : "r"(b), "r"(unsigned(condition)));
    return a;
}

/* Both on global memory, at device scope. */
__device__ __forceinline__ unsigned load_acquire(const unsigned *word)
{
    unsigned value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

__device__ __forceinline__ void add_release(unsigned *word, unsigned value)
{
    asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(word), "r"(value) : "memory");
}

/* An assembler sees these only where they are used, and they need compute capability 9.0. */
__device__ __forceinline__ unsigned cluster_blocks()
{
    unsigned blocks;
    asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
    return blocks;
}

__device__ __forceinline__ unsigned cluster_block_rank()
{
    unsigned rank;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    return rank;
}

__device__ __forceinline__ void cluster_sync()
{
    asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/* The same place in the shared memory of another block of the cluster. */
__device__ __forceinline__ void *cluster_map(void *shared, unsigned block)
{
    asm("mapa.u64 %0, %0, %1;" : "+l"(shared) : "r"(block));
    return shared;
}

/* A barrier that orders only this block's earlier accesses to its own shared memory before what
 * the other blocks do after it. Waiting for stores to global memory is most of a full one's cost.
 */
__device__ __forceinline__ void cluster_sync_shared()
{
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
    asm volatile("fence.release.sync_restrict::shared::cta.cluster;"
                 "barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::
                     : "memory");
#else
    cluster_sync();
#endif
}

__device__ __forceinline__ unsigned shared_address(const void *pointer)
{
    return unsigned(__cvta_generic_to_shared(pointer));
}

/* A phase of this mbarrier ends once mbarrier_expect was called and that many bytes have arrived.
 */
__device__ __forceinline__ void mbarrier_init(unsigned long long *mbarrier)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(mbarrier))
                 : "memory");
}

__device__ __forceinline__ void mbarrier_invalidate(unsigned long long *mbarrier)
{
    asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(shared_address(mbarrier)) : "memory");
}

__device__ __forceinline__ void mbarrier_expect(unsigned long long *mbarrier, unsigned bytes)
{
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(mbarrier)),
        "r"(bytes)
        : "memory");
}

/* Whether the phase with this parity has ended; the first has parity 0. */
template <bool FROM_OTHER_BLOCKS>
__device__ __forceinline__ bool mbarrier_test(unsigned long long *mbarrier, unsigned parity)
{
    unsigned has_ended;

#define WW_TRY_WAIT(scope)                                                                         \
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire." scope                         \
                 ".shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"                           \
                 : "=r"(has_ended)                                                                 \
                 : "r"(shared_address(mbarrier)), "r"(parity)                                      \
                 : "memory")
    if constexpr (FROM_OTHER_BLOCKS)
        WW_TRY_WAIT("cluster");
    else
        WW_TRY_WAIT("cta");
#undef WW_TRY_WAIT
    return has_ended;
}

/* Stores a word in another block of the cluster, and counts its bytes on an mbarrier there. Both
 * pointers are to this block's memory, and stand for the same places in the other's. */
__device__ __forceinline__ void cluster_send(unsigned long long *mbarrier, unsigned block,
                                             unsigned long long *to, unsigned long long value)
{
    asm volatile(
        "{ .reg .u32 to, bar;"
        "mapa.shared::cluster.u32 to, %0, %2;"
        "mapa.shared::cluster.u32 bar, %1, %2;"
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [to], %3, [bar]; }" ::"r"(
            shared_address(to)),
        "r"(shared_address(mbarrier)), "r"(block), "l"(value)
        : "memory");
}

} // namespace ww::detail

#endif
