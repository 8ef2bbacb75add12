/* select by CUB. */
#include <cub/device/device_partition.cuh>
#include <cub/device/device_select.cuh>

#include <warpwatch/select.h>

#include "kernels/common/cub_peer.cuh"

static cudaError_t peer(const ww_select_args &args, ww_cub_frame frame)
{
    bool tests = args.selection == WW_SELECT_IF;

    if (tests ? args.type > WW_I64 || args.predicate.relation != WW_LESS : args.keeps_rejected)
        return WW_NOT_BUILT;
    return ww_with_integer(args.type, [&](auto item) {
        using Item = decltype(item);
        auto input = (const Item *)args.input;
        auto output = (Item *)args.output;
        auto count = (long long *)args.count;
        int items = (int)args.items;
        ww_is_below<Item> predicate(args.predicate.bound);

        if (args.keeps_rejected)
            return cub::DevicePartition::If(frame.scratch, frame.bytes, input, output, count, items,
                                            predicate, frame.stream);
        if (tests)
            return cub::DeviceSelect::If(frame.scratch, frame.bytes, input, output, count, items,
                                         predicate, frame.stream);
        if (args.selection == WW_SELECT_FLAGGED)
            return cub::DeviceSelect::Flagged(frame.scratch, frame.bytes, input, args.flags, output,
                                              count, items, frame.stream);
        return cub::DeviceSelect::Unique(frame.scratch, frame.bytes, input, output, count, items,
                                         frame.stream);
    });
}

WW_CUB_PEER(select, peer)
