/* How a lookback's threads load their tile, by the policy's load_algorithm and load_modifier. */
#ifndef WW_KERNELS_COMMON_TILE_LOAD_CUH
#define WW_KERNELS_COMMON_TILE_LOAD_CUH

#include "kernels/common/own_items.cuh"
#include "kernels/common/tile_source.cuh"

template <class Value>
WW_INLINE Value ww_load(const Value *from)
{
    switch (ww_policy::load_modifier) {
    case WW_MODIFIER_CA:
        return __ldca(from);
    case WW_MODIFIER_CG:
        return __ldcg(from);
    case WW_MODIFIER_CS:
        return __ldcs(from);
    case WW_MODIFIER_LDG:
        return __ldg(from);
    default:
        return *from;
    }
}

/* Copies the pieces `first`, `first + STRIDE` and so on, below `count`, which is at most MOST. All
 * loads are in flight before the first store. */
template <int BYTES, ww_u32 MOST, ww_u32 STRIDE>
WW_INLINE void ww_copy_pieces(void *to, const void *from, ww_u32 first, ww_u32 count = MOST)
{
    typedef typename ww_bits<BYTES>::type piece_type;
    constexpr ww_u32 STEPS = (MOST + STRIDE - 1) / STRIDE;
    piece_type pieces[STEPS];

#pragma unroll
    for (ww_u32 i = 0; i < STEPS; i++)
        if (first + i * STRIDE < count)
            pieces[i] = ww_load((const piece_type *)from + first + i * STRIDE);
#pragma unroll
    for (ww_u32 i = 0; i < STEPS; i++)
        if (first + i * STRIDE < count)
            ((piece_type *)to)[first + i * STRIDE] = pieces[i];
}

template <class Array>
WW_INLINE void ww_load_full_array(Array &array, const void *input, const ww_span &span)
{
    typedef typename Array::item_type item_type;
    constexpr int THREAD_BYTES = WW_PER_THREAD * sizeof(item_type);
    const item_type *from = (const item_type *)input + span.start;
    int neighbour = threadIdx.x ? (int)WW_TILE_ITEMS : -1;
    bool loads_neighbour =
        Array::HALO && (threadIdx.x ? threadIdx.x == 1 && !span.is_last : span.start != 0);
    item_type item = loads_neighbour ? from[neighbour] : item_type();

    if constexpr (ww_policy::load_algorithm == WW_LOAD_WARP_TRANSPOSE) {
        ww_u32 first = warp() * WW_WARP * WW_PER_THREAD;

        ww_copy_pieces<WW_VECTOR_BYTES, WW_WARP * THREAD_BYTES / WW_VECTOR_BYTES, WW_WARP>(
            array.items() + first, from + first, lane());
    } else {
        constexpr int BYTES = ww_policy::load_algorithm == WW_LOAD_VECTORIZE
                                  ? ww_access_bytes(THREAD_BYTES)
                                  : sizeof item;

        ww_copy_pieces<BYTES, THREAD_BYTES / BYTES, 1>(array.items() + ww_first_own(),
                                                       from + ww_first_own(), 0);
    }
    if (loads_neighbour)
        array.items()[neighbour] = item;
}

template <class Array>
WW_INLINE void ww_load_any_array(Array &array, const ww_tile_params &params, int input,
                                 const ww_span &span)
{
    ww_source source(array, params, input, span);

    if (warp() == 0)
        source.copy_ends(array.bytes());
    ww_copy_pieces<WW_VECTOR_BYTES, Array::BYTES / WW_VECTOR_BYTES + 2, WW_THREADS>(
        array.bytes() + source.vectors_begin, source.from + source.vectors_begin, threadIdx.x,
        source.vector_bytes() / WW_VECTOR_BYTES);
}

/* The whole block calls it. It ends with a barrier. */
template <class Tile>
WW_INLINE void ww_load_tile(Tile &tile, const ww_tile_params &params, const ww_span &span)
{
    if (span.items == WW_TILE_ITEMS && !ww_skew(params, 0) &&
        !(Tile::HAS_SECOND && ww_skew(params, 1))) {
        ww_load_full_array(tile.first, params.inputs[0], span);
        if constexpr (Tile::HAS_SECOND)
            ww_load_full_array(tile.second, params.inputs[1], span);
    } else {
        ww_load_any_array(tile.first, params, 0, span);
        if constexpr (Tile::HAS_SECOND)
            ww_load_any_array(tile.second, params, 1, span);
    }
    __syncthreads();
    ww_realign(tile, params);
}

#endif
