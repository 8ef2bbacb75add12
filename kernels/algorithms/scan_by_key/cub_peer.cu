/* scan_by_key by CUB. */
#include <cub/device/device_scan.cuh>

#include <warpwatch/scan_by_key.h>

#include "kernels/common/cub_peer.cuh"

static cudaError_t peer(const ww_scan_by_key_args &args, ww_cub_frame frame)
{
    if (args.op != WW_SUM || args.value_type != WW_I32 || !args.exclusive || args.initial.i32)
        return WW_NOT_BUILT;
    return ww_with_integer(args.key_type, [&](auto key) {
        return cub::DeviceScan::ExclusiveSumByKey(
            frame.scratch, frame.bytes, (const decltype(key) *)args.keys, (const int *)args.values,
            (int *)args.output, (int)args.items, cuda::std::equal_to<>(), frame.stream);
    });
}

WW_CUB_PEER(scan_by_key, peer)
