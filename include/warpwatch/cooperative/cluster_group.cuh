/* The threads of a thread-block cluster as a group, from compute capability 9.0 on.
 *
 * Protocol: a block sends its total into the shared memory of just the blocks that need it, and
 *   these wait on an mbarrier that counts the totals. That spares the fence of a full barrier.
 * Reuse: two rows alternate, as in a block. While the totals are on their way, all threads pass a
 *   barrier that releases their reads of the other row. A block sends to that row again only after
 *   it has acquired them there.
 * Lifetime: the constructor waits until every block runs. A block waits for all that is sent to it,
 *   and any other access to its memory is followed by a barrier, so it cannot have ended before. */
#ifndef WARPWATCH_COOPERATIVE_CLUSTER_GROUP_CUH
#define WARPWATCH_COOPERATIVE_CLUSTER_GROUP_CUH

#include <warpwatch/cooperative/block_group.cuh>
#include <warpwatch/cooperative/fold.cuh>

namespace ww
{

template <int THREADS, int BLOCKS, int EXCHANGE_BYTES = 0>
class cluster_group
{
    static_assert(BLOCKS >= 2 && BLOCKS <= 16, "a cluster must have 2 to 16 blocks");

  public:
    typedef block_group<THREADS, EXCHANGE_BYTES> block_type;
    static constexpr ww_group_kind kind = WW_GROUP_CLUSTER;
    static constexpr int exchange_bytes = EXCHANGE_BYTES, least_size = THREADS * BLOCKS;
    static constexpr int threads = THREADS, warps = block_type::warps;

    /* In the shared memory of each block, at the same place. */
    struct scratch {
        typename block_type::scratch block;
        struct alignas(16) {
            detail::word totals[BLOCKS];
        } rows[2];
        detail::word mbarriers[2];
    };

    WW_DEVICE explicit cluster_group(scratch &memory) : own(memory.block), shared(memory)
    {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
        static_assert(BLOCKS == 0, "a cluster_group needs compute capability 9.0");
#elif defined(__CUDA_ARCH__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1201
        /* For st.async. The harness skips a kernel whose error begins with these words. */
        static_assert(BLOCKS == 0, "this CUDA Toolkit is too old: a cluster_group needs 12.1");
#endif
        detail::require(detail::cluster_blocks() == BLOCKS,
                        "the launch must have clusters of the group's BLOCKS");
        if (own.rank() == 0)
            for (detail::word &mbarrier : shared.mbarriers)
                detail::mbarrier_init(&mbarrier);
        sync();
    }

    /* Only the first thread uses the mbarriers, so the others may leave the kernel as they like. */
    WW_DEVICE ~cluster_group()
    {
        if (own.rank() == 0)
            for (detail::word &mbarrier : shared.mbarriers)
                detail::mbarrier_invalidate(&mbarrier);
    }

    WW_DEVICE int rank() const
    {
        return block_rank() * THREADS + own.rank();
    }

    WW_DEVICE int size() const
    {
        return THREADS * BLOCKS;
    }

    WW_DEVICE void sync()
    {
        detail::cluster_sync();
    }

    WW_DEVICE block_type &block()
    {
        return own;
    }

    WW_DEVICE int block_rank() const
    {
        return detail::cluster_block_rank();
    }

    WW_DEVICE int blocks() const
    {
        return BLOCKS;
    }

    /* Follows the block barrier at which the block agreed on the value. Returns those of all
     * blocks, which only the blocks `first` to `last` may read. */
    template <class T>
    WW_DEVICE const detail::word *post(T value, int first, int last)
    {
        detail::word *row = shared.rows[current_row].totals,
                     *mbarrier = &shared.mbarriers[current_row];
        bool reads = block_rank() >= first && block_rank() <= last;

        if (own.rank() >= first && own.rank() <= last)
            detail::cluster_send(mbarrier, own.rank(), row + block_rank(), detail::to_word(value));
        if (reads && own.rank() == 0)
            detail::mbarrier_expect(mbarrier, BLOCKS * sizeof *row);
        detail::cluster_sync_shared();
        if (reads && own.rank() == 0)
            await(mbarrier);
        if (reads)
            own.sync();
        current_row ^= 1;
        return row;
    }

    /* Combines the first `count` of what was posted. A warp calls it as a whole. */
    template <class T, class Op>
    WW_DEVICE T fold(const detail::word *posted, Op op, int count) const
    {
        T totals[BLOCKS];

#pragma unroll
        for (int i = 0; i < BLOCKS; i++)
            totals[i] = detail::from_word<T>(posted[i]);
        return detail::fold<BLOCKS>(totals, op, count);
    }

    WW_DEVICE detail::word from_rank(detail::word value, int source)
    {
        const detail::word *of_warps = own.post(value, source % detail::LANES);

        sync();
        return *(detail::word *)detail::cluster_map(
            (void *)(of_warps + source % THREADS / detail::LANES), source / THREADS);
    }

    template <class T, int ITEMS>
    WW_DEVICE T *exchange_slot(unsigned index)
    {
        T *place = own.template exchange_slot<T, ITEMS>(index % (THREADS * ITEMS));

        return (T *)detail::cluster_map(place, index / (THREADS * ITEMS));
    }

  private:
    block_type own;
    scratch &shared;
    int current_row = 0;
    unsigned parities = 0; /* a bit for each mbarrier */

    WW_DEVICE void await(detail::word *mbarrier)
    {
        constexpr int MAX_POLLS = 1 << 20; /* everything has been sent by now */

        for (int polls = 0; !detail::mbarrier_test<true>(mbarrier, parities >> current_row & 1);
             polls++)
            detail::require(polls < MAX_POLLS, "a block's total did not come: a cluster_group "
                                               "needs the same calls from every block");
        parities ^= 1 << current_row;
    }
};

} // namespace ww

#endif
