/* A tile in shared memory, and the work that an algorithm does on it.
 *
 * Both protocols (lookback.cuh, lookahead.cuh) drive a class Work, which has:
 *
 *   tile_type            a ww_tile
 *   shared_type          the shared memory that it needs
 *   counted_type         what a thread remembers of a tile; it has a ww_report `report`
 *   count(shared, tile, span)                  classifies the items; contains a barrier
 *   arrange(shared, tile, counted)             prepares the output, still without its offset
 *   ARRANGES_IN_TILE     true if that changes only the tile. It then follows count at once;
 *                        otherwise it waits until the tile is the next to be emitted
 *   emit(shared, tile, span, counted, before)  writes the output, given all earlier tiles' totals
 *   static widen(index, report)                a tile's report as ww_totals
 *   static combine(a, b)
 *
 * The first tile_type::THREADS threads make each call together, with a barrier between arrange and
 * emit. Other tiles may be counted between any two of one tile's calls. */
#ifndef WW_KERNELS_COMMON_TILE_CUH
#define WW_KERNELS_COMMON_TILE_CUH

#include "kernels/common/masks.cuh"
#include "kernels/common/warp.cuh"

/* A tile's own totals, each below 2^31. Exactly one thread has them. */
struct ww_report {
    bool is_mine;
    ww_u32 first, second;
};

/* Where a tile lies in the input. */
struct ww_span {
    ww_u64 start;      /* of the tile, in items from the input's base */
    ww_u32 begin, end; /* the places in the tile whose items exist */
    bool is_last;
};

/* The widest access that evenly divides `bytes`. */
WW_INLINE constexpr int ww_access_bytes(int bytes)
{
    return bytes % WW_VECTOR_BYTES ? bytes & -bytes : WW_VECTOR_BYTES;
}

/* Thread t owns the PER_THREAD items from t * PER_THREAD on. The item after the tile is there too,
 * unless the input ends first. Places outside the span hold anything. */
template <class Item, int THREAD_COUNT, int ITEMS_PER_THREAD>
struct alignas(128) ww_tile {
    typedef Item item_type;
    static constexpr int THREADS = THREAD_COUNT;
    static constexpr int PER_THREAD = ITEMS_PER_THREAD;
    static constexpr int THREAD_BYTES = PER_THREAD * sizeof(Item);
    static constexpr ww_u32 ITEMS = THREADS * PER_THREAD;
    static_assert(ITEMS <= WW_MAX_TILE_ITEMS, "a place in a tile must fit 16 bits");

    Item items[ITEMS + WW_VECTOR_BYTES / sizeof(Item)];

    static WW_INLINE ww_span span(const ww_tiled_input &input, ww_u64 index)
    {
        ww_u64 start = index * ITEMS;
        bool is_last = index + 1 == input.tiles;

        return {start, index ? 0 : (ww_u32)input.begin,
                is_last ? (ww_u32)(input.end - start) : ITEMS, is_last};
    }

    /* A bit for each of this thread's items that exists, in the given group of 32. */
    static WW_INLINE ww_u32 own_in_span(const ww_span &span, int group)
    {
        int first = threadIdx.x * PER_THREAD + 32 * group;

        return ww_bits_below((int)span.end - first) & ~ww_bits_below((int)span.begin - first) &
               ww_bits_below(PER_THREAD - 32 * group);
    }

    /* Copies this thread's items into registers, as items or packed into wider words. */
    template <class Word>
    WW_INLINE void read_own(Word *words) const
    {
        constexpr int BYTES = ww_access_bytes(THREAD_BYTES), WORDS = BYTES / sizeof(Word);
        struct alignas(BYTES) piece_type {
            Word words[WORDS];
        };
        const piece_type *pieces = (const piece_type *)&items[threadIdx.x * PER_THREAD];

#pragma unroll
        for (int i = 0; i < THREAD_BYTES / BYTES; i++) {
            piece_type piece = pieces[i];
#pragma unroll
            for (int j = 0; j < WORDS; j++)
                words[i * WORDS + j] = piece.words[j];
        }
    }

    WW_INLINE Item after_own() const
    {
        return items[(threadIdx.x + 1) * PER_THREAD];
    }
};

#endif
