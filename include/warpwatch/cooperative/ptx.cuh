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

/* An assembler sees these only where a cluster_group is used, which rules older GPUs out. */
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

/* Waits for the cluster's threads, but not for their earlier stores, which is most of the cost. */
__device__ __forceinline__ void cluster_meet()
{
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

__device__ __forceinline__ unsigned shared_address(const void *pointer)
{
    return unsigned(__cvta_generic_to_shared(pointer));
}

/* A mailbox is an mbarrier whose phase ends once the words that it expects have been sent to it. */
__device__ __forceinline__ void mailbox_open(unsigned long long *mailbox)
{
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(mailbox))
                 : "memory");
}

__device__ __forceinline__ void mailbox_close(unsigned long long *mailbox)
{
    asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(shared_address(mailbox)) : "memory");
}

__device__ __forceinline__ void mailbox_expect(unsigned long long *mailbox, unsigned words)
{
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(mailbox)),
        "r"(8 * words)
        : "memory");
}

/* Both pointers are to this block's memory, and stand for the same places in the other's. */
__device__ __forceinline__ void mailbox_send(unsigned long long *mailbox, unsigned block,
                                             unsigned long long *to, unsigned long long value)
{
    asm volatile(
        "{ .reg .u32 to, box;"
        "mapa.shared::cluster.u32 to, %0, %2;"
        "mapa.shared::cluster.u32 box, %1, %2;"
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b64 [to], %3, [box]; }" ::"r"(
            shared_address(to)),
        "r"(shared_address(mailbox)), "r"(block), "l"(value)
        : "memory");
}

/* The first phase has parity 0. */
__device__ __forceinline__ bool mailbox_is_full(unsigned long long *mailbox, unsigned parity)
{
    unsigned is_full;

    asm volatile("{ .reg .pred p;"
                 "mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], %2;"
                 "selp.u32 %0, 1, 0, p; }"
                 : "=r"(is_full)
                 : "r"(shared_address(mailbox)), "r"(parity)
                 : "memory");
    return is_full;
}

} // namespace ww::detail

#endif
