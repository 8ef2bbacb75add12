/* Turns a Work class (tile.cuh) into a kernel, under the policy that the host has put before the
 * source (ww_policy_constants). */
#ifndef WW_KERNELS_COMMON_TILE_KERNEL_CUH
#define WW_KERNELS_COMMON_TILE_KERNEL_CUH

#include "kernels/common/block_scan.cuh"
#include "kernels/common/entry.cuh"

#ifdef WW_ALGORITHM_lookback
#include "kernels/common/lookback.cuh"

template <class Work>
using ww_protocol = ww_lookback<Work, ww_policy>;
constexpr int WW_TILE_THREADS = ww_policy::threads_per_block;
constexpr int WW_TILE_SCAN = ww_policy::scan_algorithm;
#define WW_TILE_BOUNDS __launch_bounds__(ww_policy::threads_per_block)

#else
#include "kernels/common/lookahead.cuh"

template <class Work>
using ww_protocol = ww_lookahead<Work, ww_policy>;
constexpr int WW_TILE_THREADS = ww_policy::threads_per_block - WW_WARP;
constexpr int WW_TILE_SCAN = WW_SCAN_WARP_SCANS;
#define WW_TILE_BOUNDS WW_RESIDENT_BOUNDS(ww_policy::threads_per_block, ww_policy::blocks_per_sm)
#endif

template <class Item>
using ww_policy_tile = ww_tile<Item, WW_TILE_THREADS, ww_policy::items_per_thread>;
using ww_policy_scan = ww_block_scan<ww_u32, ww::sum, WW_TILE_THREADS, WW_TILE_SCAN>;

/* Work is built from the kernel's parameters, whose member `input` is a ww_tiled_input. */
#define WW_TILE_KERNEL(name, Work, Params)                                                         \
    WW_SHARED_TYPE(ww_protocol<Work>::shared_type)                                                 \
    extern "C" __global__ void WW_TILE_BOUNDS name(const Params params)                            \
    {                                                                                              \
        ww_protocol<Work>::run(Work{params}, params.input);                                        \
    }

#endif
