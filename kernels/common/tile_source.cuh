/* Where a tile's array comes from in global memory.
 *
 * Wide loads and the copy engine move aligned vectors. So an input that does not start on one
 * arrives `skew` bytes too high in the array, and ww_realign then moves it down. No byte outside
 * the input is read. */
#ifndef WW_KERNELS_COMMON_TILE_SOURCE_CUH
#define WW_KERNELS_COMMON_TILE_SOURCE_CUH

#include "kernels/common/tile.cuh"
#include "kernels/common/vectors.cuh"

WW_INLINE ww_u32 ww_skew(const ww_tile_params &params, int input)
{
    return (ww_u32)(ww_u64)params.inputs[input] % WW_VECTOR_BYTES;
}

/* Its offsets count bytes, both from `from` and from the array's first item. */
struct ww_source {
    const char *from;
    int begin, end;                 /* of all that is needed */
    int vectors_begin, vectors_end; /* of the whole vectors, which lie inside the input */

    template <class Array>
    WW_INLINE ww_source(const Array &, const ww_tile_params &params, int input, const ww_span &span)
    {
        constexpr int SIZE = sizeof(typename Array::item_type), VECTOR = WW_VECTOR_BYTES;
        int skew = ww_skew(params, input);
        int available =
            skew + SIZE * (int)min(params.items - span.start, (ww_u64)WW_TILE_ITEMS + 2 * VECTOR);

        from = (const char *)params.inputs[input] + span.start * SIZE - skew;
        begin = span.start ? skew - Array::HALO : skew;
        end = min(skew + Array::BYTES + Array::HALO, available);
        vectors_begin = (span.start ? begin : begin + VECTOR - 1) & -VECTOR;
        vectors_end = max(min(end + VECTOR - 1, available) & -VECTOR, vectors_begin);
    }

    WW_INLINE ww_u32 vector_bytes() const
    {
        return vectors_end - vectors_begin;
    }

    /* A warp copies the bytes outside the vectors, which only the input's two ends have. The lanes
     * load them at once, but the first stores them all, so that its next release covers them. */
    WW_INLINE void copy_ends(char *to) const
    {
        bool is_head = lane() < WW_VECTOR_BYTES;
        int at = lane() % WW_VECTOR_BYTES + (is_head ? begin : vectors_end);
        bool exists = at < (is_head ? min(vectors_begin, end) : end);
        char byte = exists ? from[at] : 0;

        for (ww_u32 lanes = __ballot_sync(ALL_LANES, exists); lanes; lanes &= lanes - 1) {
            int source = __popc(~lanes & (lanes - 1)), place = from_lane(at, source);
            char value = from_lane(byte, source);

            if (lane() == 0)
                to[place] = value;
        }
    }
};

template <class Array>
WW_INLINE void ww_realign_array(Array &array, ww_u32 skew)
{
    constexpr int LAST = Array::BYTES / WW_VECTOR_BYTES;
    uint4 *vectors = (uint4 *)array.bytes();

    if (!skew)
        return;
#pragma unroll 1
    for (int first = Array::HALO ? -1 : 0; first <= LAST; first += WW_THREADS) {
        int own = first + (int)threadIdx.x;
        uint4 moved = own <= LAST ? ww_straddling(vectors[own], vectors[own + 1], skew) : uint4{};

        ww_barrier<WW_TILE_BARRIER, WW_THREADS>();
        if (own <= LAST)
            vectors[own] = moved;
    }
    ww_barrier<WW_TILE_BARRIER, WW_THREADS>();
}

/* Called by all the tile's threads, once it has arrived. */
template <class Tile>
WW_INLINE void ww_realign(Tile &tile, const ww_tile_params &params)
{
    ww_realign_array(tile.first, ww_skew(params, 0));
    if constexpr (Tile::HAS_SECOND)
        ww_realign_array(tile.second, ww_skew(params, 1));
}

#endif
