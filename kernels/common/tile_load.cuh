/* The ways from global memory into a ww_tile. None reads a byte outside the input. */
#ifndef WW_KERNELS_COMMON_TILE_LOAD_CUH
#define WW_KERNELS_COMMON_TILE_LOAD_CUH

#include "kernels/common/tile.cuh"
#include <warpwatch/choices.h>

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

/* Copies the pieces `first`, `first + STRIDE` and so on, below `count`, which is at most MOST. All
 * loads are in flight before the first store. */
template <int MODIFIER, int BYTES, ww_u32 MOST, ww_u32 STRIDE>
WW_INLINE void ww_copy_pieces(void *to, const void *from, ww_u32 first, ww_u32 count = MOST)
{
    typedef typename ww_bits<BYTES>::type piece_type;
    constexpr ww_u32 STEPS = (MOST + STRIDE - 1) / STRIDE;
    piece_type pieces[STEPS];

#pragma unroll
    for (ww_u32 i = 0; i < STEPS; i++)
        if (first + i * STRIDE < count)
            pieces[i] = ww_load<MODIFIER>((const piece_type *)from + first + i * STRIDE);
#pragma unroll
    for (ww_u32 i = 0; i < STEPS; i++)
        if (first + i * STRIDE < count)
            ((piece_type *)to)[first + i * STRIDE] = pieces[i];
}

/* Narrows `begin` and `end` to whole vectors. The few items outside those are copied one by one,
 * if `copies`. */
template <class Item>
WW_INLINE void ww_trim_to_vectors(Item *to, const Item *from, ww_u32 &begin, ww_u32 &end,
                                  bool copies)
{
    constexpr ww_u32 VECTOR = WW_VECTOR_BYTES / sizeof(Item);

    for (; begin < end && begin % VECTOR; begin++)
        if (copies)
            to[begin] = from[begin];
    for (; begin < end && end % VECTOR; end--)
        if (copies)
            to[end - 1] = from[end - 1];
}

template <int ALGORITHM, int MODIFIER, class Tile>
WW_INLINE void ww_load_full_tile(Tile &tile, const typename Tile::item_type *from)
{
    if constexpr (ALGORITHM == WW_LOAD_WARP_TRANSPOSE) {
        constexpr ww_u32 VECTORS = WW_WARP * Tile::THREAD_BYTES / WW_VECTOR_BYTES;
        ww_u32 first = warp() * WW_WARP * Tile::PER_THREAD;

        ww_copy_pieces<MODIFIER, WW_VECTOR_BYTES, VECTORS, WW_WARP>(tile.items + first,
                                                                    from + first, lane());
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
        constexpr ww_u32 VECTORS = Tile::ITEMS * sizeof(item_type) / WW_VECTOR_BYTES;
        ww_u32 begin = span.begin, end = span.end;

        ww_trim_to_vectors(tile.items, from, begin, end, threadIdx.x == 0);
        ww_copy_pieces<MODIFIER, WW_VECTOR_BYTES, VECTORS, Tile::THREADS>(
            tile.items + begin, from + begin, threadIdx.x,
            (end - begin) * sizeof(item_type) / WW_VECTOR_BYTES);
    }
    if (loads_next)
        tile.items[Tile::ITEMS] = next;
}

#if __CUDA_ARCH__ >= 900
/* Called by one thread; the tile is complete when `mbarrier` says so. */
template <class Tile>
WW_INLINE void ww_fetch_tile(Tile &tile, const ww_tiled_input &input, ww_u64 index,
                             ww_u64 *mbarrier)
{
    typedef typename Tile::item_type item_type;
    constexpr ww_u32 VECTOR = WW_VECTOR_BYTES / sizeof(item_type);
    ww_span span = Tile::span(input, index);
    const item_type *from = (const item_type *)input.base + span.start;
    ww_u32 begin = span.begin;
    ww_u32 end = (ww_u32)min(input.end - span.start, (ww_u64)Tile::ITEMS + VECTOR);

    ww_trim_to_vectors(tile.items, from, begin, end, true);
    mbarrier_expect(mbarrier, (end - begin) * sizeof(item_type));
    if (begin < end)
        ww_bulk_load(tile.items + begin, from + begin, (end - begin) * sizeof(item_type), mbarrier);
}
#endif

#endif
