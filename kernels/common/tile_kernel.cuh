/* Turns a Work class (tile.cuh) into a kernel, under the policy's protocol. */
#ifndef WW_KERNELS_COMMON_TILE_KERNEL_CUH
#define WW_KERNELS_COMMON_TILE_KERNEL_CUH

#include "kernels/common/entry.cuh"

#ifdef WW_ALGORITHM_lookback
#include "kernels/common/lookback.cuh"
#define WW_PROTOCOL ww_lookback
#define WW_TILE_BOUNDS __launch_bounds__(ww_policy::threads_per_block)
#else
#include "kernels/common/lookahead.cuh"
#define WW_PROTOCOL ww_lookahead
#define WW_TILE_BOUNDS WW_RESIDENT_BOUNDS(ww_policy::threads_per_block, ww_policy::blocks_per_sm)
#endif

#define WW_TILE_KERNEL(name, Work)                                                                 \
    WW_SHARED_TYPE(WW_PROTOCOL<Work>::shared_type)                                                 \
    extern "C" __global__ void WW_TILE_BOUNDS name(const ww_tile_params params)                    \
    {                                                                                              \
        WW_PROTOCOL<Work>::run(Work{params});                                                      \
    }

#endif
