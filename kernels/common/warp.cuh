/* Collectives of a whole warp. */
#ifndef WW_KERNELS_COMMON_WARP_CUH
#define WW_KERNELS_COMMON_WARP_CUH

#include "kernels/common/tiles.h"
#include "kernels/runtime/device/ptx.cuh"

constexpr ww_u32 WW_ALL_LANES = 0xffffffffU;

/* The IDs for ww_barrier. */
enum {
    WW_TILE_BARRIER = 1, /* the threads that hold items */
    WW_SCOUT_BARRIER,    /* those and the lookahead's scout */
};

WW_INLINE ww_u32 ww_lane()
{
    return threadIdx.x % WW_WARP;
}

WW_INLINE ww_u32 ww_warp()
{
    return threadIdx.x / WW_WARP;
}

WW_INLINE ww_u32 ww_lower_lanes()
{
    return (1U << ww_lane()) - 1;
}

WW_INLINE ww_u32 ww_warp_or(ww_u32 value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(WW_ALL_LANES, value);
#else
#pragma unroll
    for (int distance = WW_WARP / 2; distance; distance /= 2)
        value |= __shfl_xor_sync(WW_ALL_LANES, value, distance);
    return value;
#endif
}

WW_INLINE ww_u32 ww_warp_sum(ww_u32 value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(WW_ALL_LANES, value);
#else
#pragma unroll
    for (int distance = WW_WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(WW_ALL_LANES, value, distance);
    return value;
#endif
}

WW_INLINE ww_u32 ww_warp_inclusive_sum(ww_u32 value)
{
#pragma unroll
    for (ww_u32 distance = 1; distance < WW_WARP; distance *= 2) {
        ww_u32 below = __shfl_up_sync(WW_ALL_LANES, value, distance);

        if (ww_lane() >= distance)
            value += below;
    }
    return value;
}

/* Gives every lane all lanes' totals, joined by Work::combine. */
template <class Work>
WW_INLINE ww_totals ww_warp_combine(ww_totals totals)
{
#pragma unroll
    for (int distance = WW_WARP / 2; distance; distance /= 2)
        totals = Work::combine(totals, {__shfl_xor_sync(WW_ALL_LANES, totals.first, distance),
                                        __shfl_xor_sync(WW_ALL_LANES, totals.second, distance)});
    return totals;
}

#endif
