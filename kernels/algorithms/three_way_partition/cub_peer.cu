/* three_way_partition by CUB. */
#include <cub/device/device_partition.cuh>

#include <warpwatch/three_way_partition.h>

#include "kernels/common/cub_peer.cuh"

static cudaError_t peer(const ww_three_way_partition_args &args, ww_cub_frame frame)
{
    auto run = [&](auto item) {
        using Item = decltype(item);

        return cub::DevicePartition::If(
            frame.scratch, frame.bytes, (const Item *)args.input, (Item *)args.parts[0],
            (Item *)args.parts[1], (Item *)args.parts[2], (long long *)args.counts, (int)args.items,
            ww_is_below<Item>(args.predicates[0].bound),
            ww_is_below<Item>(args.predicates[1].bound), frame.stream);
    };

    if (args.predicates[0].relation != WW_LESS || args.predicates[1].relation != WW_LESS)
        return WW_NOT_BUILT;
#define CASE(type, Item)                                                                           \
    case type:                                                                                     \
        return run((Item)0);
    switch (args.type) {
        WW_EACH_TYPE(CASE)
    default:
        return WW_NOT_BUILT;
    }
}

WW_CUB_PEER(three_way_partition, peer)
