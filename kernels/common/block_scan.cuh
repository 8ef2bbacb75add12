/* An exclusive scan over the first THREADS threads of a block, from the cooperative algorithms'
 * warp scan. Each object is its own shared memory. A scan contains a barrier, and another must come
 * before its memory is used again. */
#ifndef WW_KERNELS_COMMON_BLOCK_SCAN_CUH
#define WW_KERNELS_COMMON_BLOCK_SCAN_CUH

#include "kernels/common/warp.cuh"
#include <warpwatch/choices.h>

template <class T>
struct ww_scanned {
    T before; /* of the lower threads */
    T total;
};

template <class T, class Op, int THREADS, int ALGORITHM = WW_SCAN_WARP_SCANS>
struct alignas(16) ww_block_scan {
    T warp_totals[THREADS / WW_WARP];

    WW_INLINE ww_scanned<T> scan(T value)
    {
        prefix<T> lanes = warp_scan(value, Op());

        if (lane() == WW_WARP - 1)
            warp_totals[warp()] = lanes.through;
        ww_barrier<WW_TILE_BARRIER, THREADS>();
        prefix<T> warps = scan_warps<THREADS / WW_WARP>(warp_totals, Op());
        return {Op()(warps.before, lanes.before), warps.through};
    }
};

template <class T, class Op, int THREADS>
struct ww_block_scan<T, Op, THREADS, WW_SCAN_RAKING> {
    static constexpr int SEGMENT = THREADS / WW_WARP;
    T segments[WW_WARP][SEGMENT | 1]; /* an odd length keeps the lanes in different banks */
    T total;

    WW_INLINE void rake(T *segment)
    {
        auto [running, through] = warp_scan(fold<SEGMENT>(segment, Op()), Op());

        if (lane() == WW_WARP - 1)
            total = through;
#pragma unroll
        for (int i = 0; i < SEGMENT; i++) {
            T value = segment[i];

            segment[i] = running;
            running = Op()(running, value);
        }
    }

    WW_INLINE ww_scanned<T> scan(T value)
    {
        T &slot = segments[threadIdx.x / SEGMENT][threadIdx.x % SEGMENT];

        slot = value;
        ww_barrier<WW_TILE_BARRIER, THREADS>();
        if (warp() == 0)
            rake(segments[lane()]);
        ww_barrier<WW_TILE_BARRIER, THREADS>();
        return {slot, total};
    }
};

#endif
