/* A tile in shared memory, and the work that an algorithm does on it.
 *
 * Both protocols (lookback.cuh, lookahead.cuh) drive a class Work, which derives from ww_work and
 * has:
 *
 *   tile_type      a ww_tile
 *   counted_type   what a thread remembers of a tile
 *   count(shared, tile, span, publish)          finds the tile's total, which exactly one thread
 *                                               passes to publish. It contains a barrier, after
 *                                               which it may rearrange the tile
 *   emit(shared, tile, span, counted, before)   writes the output, given the earlier tiles' total
 *
 * The first WW_THREADS threads make each call together, with a barrier before emit. Other tiles may
 * be counted between one tile's calls. The host has put the policy before the source
 * (ww_policy_constants). */
#ifndef WW_KERNELS_COMMON_TILE_CUH
#define WW_KERNELS_COMMON_TILE_CUH

#include "kernels/common/block_scan.cuh"

#ifdef WW_ALGORITHM_lookback
constexpr int WW_THREADS = ww_policy::threads_per_block;
constexpr int WW_TILE_SCAN = ww_policy::scan_algorithm;
#else
constexpr int WW_THREADS = ww_policy::threads_per_block - WW_WARP;
constexpr int WW_TILE_SCAN = WW_SCAN_WARP_SCANS;
#endif

/* Thread t owns the WW_PER_THREAD items from t * WW_PER_THREAD on. */
constexpr int WW_PER_THREAD = ww_policy::items_per_thread;
constexpr ww_u32 WW_TILE_ITEMS = WW_THREADS * WW_PER_THREAD;
static_assert(WW_TILE_ITEMS <= WW_MAX_TILE_ITEMS, "a place in a tile must fit 16 bits");

template <class T, class Op>
using ww_tile_scan = ww_block_scan<T, Op, WW_THREADS, WW_TILE_SCAN>;

WW_INLINE int ww_first_own()
{
    return threadIdx.x * WW_PER_THREAD;
}

/* Where a tile lies in the input. */
struct ww_span {
    ww_u64 start;
    ww_u32 items; /* only the last tile can have fewer than WW_TILE_ITEMS */
    bool is_last;

    static WW_INLINE ww_span of(const ww_tile_params &params, ww_u32 index)
    {
        ww_u64 start = (ww_u64)index * WW_TILE_ITEMS;
        bool is_last = index + 1 == (ww_u32)params.tiles;

        return {start, is_last ? (ww_u32)(params.items - start) : WW_TILE_ITEMS, is_last};
    }
};

/* One input's part of a tile. With NEIGHBOURS, the items just before and after the tile are there
 * too. A place whose item is not in the input holds anything. */
template <class Item, bool NEIGHBOURS = false>
struct alignas(128) ww_array {
    typedef Item item_type;
    static constexpr int BYTES = WW_TILE_ITEMS * sizeof(Item), HALO = NEIGHBOURS ? sizeof(Item) : 0;
    static constexpr int FRONT = NEIGHBOURS ? 128 : 0;

    /* An unaligned input reaches into the first spare vector, and ww_straddling reads the next. */
    char storage[FRONT + BYTES + 2 * WW_VECTOR_BYTES];

    WW_INLINE char *bytes() const
    {
        return (char *)storage + FRONT;
    }

    WW_INLINE Item *items() const
    {
        return (Item *)bytes();
    }
};

/* The arrays hold the kernel's inputs, in their order. */
template <class First, class Second = void>
struct ww_tile {
    static constexpr bool HAS_SECOND = true;
    First first;
    Second second;
};

template <class First>
struct ww_tile<First> {
    static constexpr bool HAS_SECOND = false;
    First first;
};

/* Total and Op are as totals.cuh describes them. The block scans values of the type Scanned. */
template <class Total, class Op, class Scanned = Total, class ScanOp = Op>
struct ww_work {
    typedef Total total_type;
    typedef Op operator_type;

    struct shared_type {
        ww_tile_scan<Scanned, ScanOp> scan;
    };

    const ww_tile_params &params;

    /* Called before emit's barrier, once the previous tile is emitted. Work can replace it, to
     * prepare the output in shared memory that all its tiles use. */
    template <class Shared, class Counted>
    WW_INLINE void arrange(Shared &, const Counted &) const
    {
    }

    template <class Item>
    WW_INLINE Item *output(int index) const
    {
        return (Item *)params.outputs[index];
    }

    template <class Item>
    WW_INLINE Item constant(int index) const
    {
        return from_word<Item>(params.constants[index]);
    }

    /* The last tile writes it. */
    WW_INLINE void report_count(const ww_span &span, int index, ww_u64 count) const
    {
        if (span.is_last && threadIdx.x == 0)
            params.counts[index] = count;
    }
};

#endif
