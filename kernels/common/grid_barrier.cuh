/* A barrier for the blocks of a cooperative launch. It needs no memory of the caller's, so a kernel
 * can use it to clear its own counters. */
#ifndef WW_KERNELS_COMMON_GRID_BARRIER_CUH
#define WW_KERNELS_COMMON_GRID_BARRIER_CUH

#include "kernels/common/warp.cuh"

/* One warp of each block calls it. The blocks' additions sum to 2^31, so the top bit flips with the
 * last of them. */
WW_INLINE void ww_pass_grid_barrier()
{
    constexpr ww_u32 TOP_BIT = 1U << 31;
    constexpr ww_u32 MAX_POLLS = 1U << 26; /* a good part of a minute */
    ww_u32 *arrivals = ww_grid_barrier_word();

    if (lane() == 0) {
        ww_u32 earlier = ww_fetch_add_release(arrivals, blockIdx.x ? 1 : TOP_BIT - (gridDim.x - 1));

        for (ww_u32 polls = 0; !((load_acquire(arrivals) ^ earlier) & TOP_BIT); polls++)
            if (polls == MAX_POLLS)
                __trap();
    }
    __syncwarp();
}

/* Every thread calls it. */
WW_INLINE void ww_sync_grid()
{
    __syncthreads();
    if (warp() == 0)
        ww_pass_grid_barrier();
    __syncthreads();
}

#endif
