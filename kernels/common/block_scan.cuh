/* An exclusive sum over the first THREADS threads of a block. Each variant is its own shared
 * memory. A scan contains a barrier, and another must come before its memory is used again. */
#ifndef WW_KERNELS_COMMON_BLOCK_SCAN_CUH
#define WW_KERNELS_COMMON_BLOCK_SCAN_CUH

#include "kernels/common/warp.cuh"
#include <warpwatch/choices.h>

struct ww_scanned {
    ww_u32 before; /* the sum over lower threads */
    ww_u32 total;
};

template <int THREADS, int ALGORITHM>
struct ww_block_scan;

template <int THREADS>
struct ww_block_scan<THREADS, WW_SCAN_WARP_SCANS> {
    static constexpr ww_u32 WARPS = THREADS / WW_WARP;
    ww_u32 warp_totals[WARPS];

    WW_INLINE ww_scanned scan(ww_u32 value)
    {
        ww_u32 inclusive = ww_warp_inclusive_sum(value);

        if (ww_lane() == WW_WARP - 1)
            warp_totals[ww_warp()] = inclusive;
        ww_barrier<WW_TILE_BARRIER, THREADS>();
        ww_u32 one_warp = ww_lane() < WARPS ? warp_totals[ww_lane()] : 0;
        ww_u32 lower_warps = ww_warp_sum(ww_lane() < ww_warp() ? one_warp : 0);
        return {lower_warps + inclusive - value, ww_warp_sum(one_warp)};
    }
};

template <int THREADS>
struct ww_block_scan<THREADS, WW_SCAN_RAKING> {
    static constexpr int SEGMENT = THREADS / WW_WARP;
    ww_u32 segments[WW_WARP][SEGMENT | 1]; /* an odd length keeps the lanes in different banks */
    ww_u32 total;

    WW_INLINE void rake(ww_u32 *segment)
    {
        ww_u32 sum = 0;

#pragma unroll
        for (int i = 0; i < SEGMENT; i++)
            sum += segment[i];
        ww_u32 running = ww_warp_inclusive_sum(sum);
        if (ww_lane() == WW_WARP - 1)
            total = running;
#pragma unroll
        for (int i = SEGMENT - 1; i >= 0; i--)
            segment[i] = running -= segment[i];
    }

    WW_INLINE ww_scanned scan(ww_u32 value)
    {
        ww_u32 &slot = segments[threadIdx.x / SEGMENT][threadIdx.x % SEGMENT];

        slot = value;
        ww_barrier<WW_TILE_BARRIER, THREADS>();
        if (ww_warp() == 0)
            rake(segments[ww_lane()]);
        ww_barrier<WW_TILE_BARRIER, THREADS>();
        return {slot, total};
    }
};

#endif
