/* Collectives of a whole warp: those of the cooperative algorithms, and what they lack. */
#ifndef WW_KERNELS_COMMON_WARP_CUH
#define WW_KERNELS_COMMON_WARP_CUH

#include <warpwatch/cooperative/fold.cuh>

#include "kernels/common/tiles.h"
#include "kernels/runtime/device/ptx.cuh"

/* Kernels use the cooperative algorithms' building blocks, such as lane() and warp_scan(). */
using namespace ww::detail;

/* The IDs for ww_barrier. */
enum {
    WW_TILE_BARRIER = 1, /* the threads that hold items */
    WW_PREFIX_BARRIER,   /* those and the lookahead's prefix warp */
};

WW_INLINE ww_u32 ww_lower_lanes()
{
    return (1U << lane()) - 1;
}

WW_INLINE ww_u32 ww_warp_or(ww_u32 value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(ALL_LANES, value);
#else
    return warp_reduce(value, [](ww_u32 a, ww_u32 b) { return a | b; });
#endif
}

#endif
