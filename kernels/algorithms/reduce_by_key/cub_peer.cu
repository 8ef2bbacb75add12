/* reduce_by_key by CUB. */
#include <cub/device/device_reduce.cuh>

#include <warpwatch/reduce_by_key.h>

#include "kernels/common/cub_peer.cuh"

static cudaError_t peer(const ww_reduce_by_key_args &args, ww_cub_frame frame)
{
    if (args.op != WW_SUM || args.value_type != WW_I32)
        return WW_NOT_BUILT;
    return ww_with_integer(args.key_type, [&](auto key) {
        using Key = decltype(key);

        return cub::DeviceReduce::ReduceByKey(frame.scratch, frame.bytes, (const Key *)args.keys,
                                              (Key *)args.unique_keys, (const int *)args.values,
                                              (int *)args.reductions, (long long *)args.run_count,
                                              cuda::std::plus<>(), (int)args.items, frame.stream);
    });
}

WW_CUB_PEER(reduce_by_key, peer)
