/* scan by CUB. */
#include <cub/device/device_scan.cuh>

#include <warpwatch/scan.h>

#include "kernels/common/cub_peer.cuh"

static cudaError_t peer(const ww_scan_args &args, ww_cub_frame frame)
{
    if (args.op != WW_SUM || !args.exclusive)
        return WW_NOT_BUILT;
    return ww_with_number(args.type, [&](auto item) {
        using Item = decltype(item);

        memcpy(&item, &args.initial, sizeof item);
        if (item != 0)
            return WW_NOT_BUILT;
        return cub::DeviceScan::ExclusiveSum(frame.scratch, frame.bytes, (const Item *)args.input,
                                             (Item *)args.output, (int)args.items, frame.stream);
    });
}

WW_CUB_PEER(scan, peer)
