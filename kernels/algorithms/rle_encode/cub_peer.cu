/* rle_encode by CUB. */
#include <cub/device/device_run_length_encode.cuh>

#include <warpwatch/rle_encode.h>

#include "kernels/common/cub_peer.cuh"

static cudaError_t peer(const ww_rle_encode_args &args, ww_cub_frame frame)
{
    if (args.length_type != WW_U32)
        return WW_NOT_BUILT;
    return ww_with_number(args.key_type, [&](auto key) {
        using Key = decltype(key);

        return cub::DeviceRunLengthEncode::Encode(
            frame.scratch, frame.bytes, (const Key *)args.keys, (Key *)args.unique_keys,
            (int *)args.run_lengths, (long long *)args.run_count, (int)args.items, frame.stream);
    });
}

WW_CUB_PEER(rle_encode, peer)
