/* Storing a range of a tile's array in global memory. */
#ifndef WW_KERNELS_COMMON_TILE_STORE_CUH
#define WW_KERNELS_COMMON_TILE_STORE_CUH

#include "kernels/common/tile.cuh"
#include "kernels/common/vectors.cuh"

/* All the tile's threads store the items from `begin` to `end`. Where a tile has several such
 * PARTS, each starts with other warps, which evens out their work. */
template <int PART = 0, int PARTS = 1, class Array>
WW_INLINE void ww_store_items(typename Array::item_type *to, const Array &array, ww_u32 begin,
                              ww_u32 end)
{
    constexpr ww_u32 ROTATION = WW_THREADS / WW_WARP * PART / PARTS * WW_WARP;
    ww_u32 rank =
        threadIdx.x < ROTATION ? threadIdx.x + WW_THREADS - ROTATION : threadIdx.x - ROTATION;

    ww_store_range<WW_THREADS>((char *)to, array.bytes(), begin * sizeof *to,
                               (end - begin) * sizeof *to, rank);
}

/* Each warp stores its own threads' items, so that no barrier is needed after they were written. */
template <class Array>
WW_INLINE void ww_store_by_warps(typename Array::item_type *output, const Array &array,
                                 const ww_span &span)
{
    constexpr ww_u32 PER_WARP = WW_WARP * WW_PER_THREAD;
    ww_u32 begin = warp() * PER_WARP;

    __syncwarp();
    if (begin < span.items)
        ww_store_range<WW_WARP>((char *)(output + span.start + begin), array.bytes(),
                                begin * sizeof *output,
                                min(span.items - begin, PER_WARP) * sizeof *output, lane());
}

#endif
