/* non_trivial_runs by CUB. */
#include <cub/device/device_run_length_encode.cuh>

#include <warpwatch/non_trivial_runs.h>

#include "kernels/common/cub_peer.cuh"

static cudaError_t peer(const ww_non_trivial_runs_args &args, ww_cub_frame frame)
{
    if (args.offset_type != WW_U32)
        return WW_NOT_BUILT;
    return ww_with_integer(args.key_type, [&](auto key) {
        return cub::DeviceRunLengthEncode::NonTrivialRuns(
            frame.scratch, frame.bytes, (const decltype(key) *)args.keys, (int *)args.run_offsets,
            (int *)args.run_lengths, (long long *)args.run_count, (int)args.items, frame.stream);
    });
}

WW_CUB_PEER(non_trivial_runs, peer)
