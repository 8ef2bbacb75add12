/* The ways from global memory into a ww_tile. None reads a byte outside the input. */
#ifndef WW_KERNELS_COMMON_TILE_LOAD_CUH
#define WW_KERNELS_COMMON_TILE_LOAD_CUH

#include "include/warpwatch/choices.h"
#include "kernels/common/tile.cuh"

/* clang-format off */
template <int BYTES> struct ww_bits;
template <> struct ww_bits<1> { typedef ww_u8 type; };
template <> struct ww_bits<2> { typedef ww_u16 type; };
template <> struct ww_bits<4> { typedef ww_u32 type; };
template <> struct ww_bits<8> { typedef ww_u64 type; };
template <> struct ww_bits<16> { typedef uint4 type; };
/* clang-format on */

template <int MODIFIER, class Value>
WW_INLINE Value ww_load(const Value *from)
{
    switch (MODIFIER) {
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

/* Copies the pieces `first`, `first + STRIDE` and so on of COUNT, with all loads in flight before
 * the first store. */
template <int MODIFIER, int BYTES, ww_u32 COUNT, ww_u32 STRIDE>
WW_INLINE void ww_copy_pieces(void *to, const void *from, ww_u32 first)
{
    typedef typename ww_bits<BYTES>::type piece_type;
    constexpr ww_u32 STEPS = (COUNT + STRIDE - 1) / STRIDE;
    piece_type pieces[STEPS];

#pragma unroll
    for (ww_u32 i = 0; i < STEPS; i++)
        if (i < COUNT / STRIDE || first + i * STRIDE < COUNT)
            pieces[i] = ww_load<MODIFIER>((const piece_type *)from + first + i * STRIDE);
#pragma unroll
    for (ww_u32 i = 0; i < STEPS; i++)
        if (i < COUNT / STRIDE || first + i * STRIDE < COUNT)
            ((piece_type *)to)[first + i * STRIDE] = pieces[i];
}

template <int ALGORITHM, int MODIFIER, class Tile>
WW_INLINE void ww_load_full_tile(Tile &tile, const typename Tile::item_type *from)
{
    if constexpr (ALGORITHM == WW_LOAD_WARP_TRANSPOSE) {
        constexpr ww_u32 VECTORS = WW_WARP * Tile::THREAD_BYTES / WW_VECTOR_BYTES;
        ww_u32 first = ww_warp() * WW_WARP * Tile::PER_THREAD;

        ww_copy_pieces<MODIFIER, WW_VECTOR_BYTES, VECTORS, WW_WARP>(tile.items + first,
                                                                    from + first, ww_lane());
    } else {
        constexpr int BYTES =
            ALGORITHM == WW_LOAD_VECTORIZE ? ww_access_bytes(Tile::THREAD_BYTES) : sizeof *from;
        ww_u32 first = threadIdx.x * Tile::PER_THREAD;

        ww_copy_pieces<MODIFIER, BYTES, Tile::THREAD_BYTES / BYTES, 1>(tile.items + first,
                                                                       from + first, 0);
    }
}

/* Called by all the tile's threads. A barrier must follow. */
template <int ALGORITHM, int MODIFIER, class Tile>
WW_INLINE void ww_load_tile(Tile &tile, const ww_tiled_input &input, const ww_span &span)
{
    typedef typename Tile::item_type item_type;
    const item_type *from = (const item_type *)input.base + span.start;
    bool loads_next = threadIdx.x == 0 && !span.is_last;
    item_type next = loads_next ? from[Tile::ITEMS] : item_type();

    if (span.end - span.begin == Tile::ITEMS) {
        ww_load_full_tile<ALGORITHM, MODIFIER>(tile, from);
    } else {
#pragma unroll 8
        for (ww_u32 i = span.begin + threadIdx.x; i < span.end; i += Tile::THREADS)
            tile.items[i] = ww_load<MODIFIER>(from + i);
    }
    if (loads_next)
        tile.items[Tile::ITEMS] = next;
}

#if __CUDA_ARCH__ >= 900
/* Called by one thread; the tile is complete when `arrival` says so. The copy engine takes whole
 * vectors only, so the few items at a ragged end of the input go by ordinary loads. */
template <class Tile>
WW_INLINE void ww_fetch_tile(Tile &tile, const ww_tiled_input &input, ww_u64 index, ww_u64 *arrival)
{
    typedef typename Tile::item_type item_type;
    constexpr ww_u32 VECTOR = WW_VECTOR_BYTES / sizeof(item_type);
    ww_span span = Tile::span(input, index);
    const item_type *from = (const item_type *)input.base + span.start;
    ww_u32 begin = span.begin;
    ww_u32 end = (ww_u32)min(input.end - span.start, (ww_u64)Tile::ITEMS + VECTOR);

    for (; begin < end && begin % VECTOR; begin++)
        tile.items[begin] = from[begin];
    for (; begin < end && end % VECTOR; end--)
        tile.items[end - 1] = from[end - 1];
    ww_bulk_load(tile.items + begin, from + begin, (end - begin) * sizeof(item_type), arrival);
}
#endif

#endif
