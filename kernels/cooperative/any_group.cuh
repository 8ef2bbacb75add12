/* Groups and operations that are chosen by constants, for kernels that serve them all. */
#ifndef WW_KERNELS_COOPERATIVE_ANY_GROUP_CUH
#define WW_KERNELS_COOPERATIVE_ANY_GROUP_CUH

#include <warpwatch/cooperative.cuh>

#include "kernels/runtime/device/ptx.cuh"

/* Its scratch memory is the block's dynamic shared memory. */
template <int KIND, int THREADS, int BLOCKS, int EXCHANGE_BYTES>
WW_INLINE auto coop_make_group(void *grid_scratch)
{
    void *shared = ww_shared_memory();

    if constexpr (KIND == WW_GROUP_WARP) {
        typedef ww::warp_group<EXCHANGE_BYTES> group;
        return group(((typename group::scratch *)shared)[threadIdx.x / 32]);
    } else if constexpr (KIND == WW_GROUP_BLOCK) {
        typedef ww::block_group<THREADS, EXCHANGE_BYTES> group;
        return group(*(typename group::scratch *)shared);
    } else if constexpr (KIND == WW_GROUP_CLUSTER) {
        typedef ww::cluster_group<THREADS, BLOCKS, EXCHANGE_BYTES> group;
        return group(*(typename group::scratch *)shared);
    } else {
        typedef ww::grid_group<THREADS, EXCHANGE_BYTES> group;
        return group(*(typename group::scratch *)shared, grid_scratch);
    }
}

/* Enough for any of them: a cluster needs most, but each warp has a spare word of its own. */
template <int THREADS, int BLOCKS, int EXCHANGE_BYTES>
constexpr ww_u32 coop_shared_bytes =
    sizeof(typename ww::cluster_group<THREADS, BLOCKS, EXCHANGE_BYTES>::scratch) +
    THREADS / 32 * sizeof(typename ww::warp_group<>::scratch);

template <int OPERATION, class Group, class Policy, class Items, class Out>
WW_INLINE void coop_call(Group &group, Policy policy, const Items &items, Out &out)
{
    if constexpr (OPERATION == WW_COOP_SUM)
        ww::reduce(group, policy, items, out);
    else if constexpr (OPERATION == WW_COOP_MIN)
        ww::reduce(group, policy, items, out, ww::minimum());
    else if constexpr (OPERATION == WW_COOP_MAX)
        ww::reduce(group, policy, items, out, ww::maximum());
    else if constexpr (OPERATION == WW_COOP_ANY_OF)
        ww::any_of(group, policy, items, out);
    else if constexpr (OPERATION == WW_COOP_INCLUSIVE_SCAN)
        ww::inclusive_scan(group, policy, items, out);
    else if constexpr (OPERATION == WW_COOP_EXCLUSIVE_SCAN)
        ww::exclusive_scan(group, policy, items, out, 0);
    else
        ww::sort(group, policy, items, out);
}

#endif
