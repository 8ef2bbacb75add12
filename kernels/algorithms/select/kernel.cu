/* Selection in one tile. The host supplies the typedef ww_item, the constant WW_KEEPS_REJECTED, and
 * one of the macros WW_BY_PREDICATE (with the class ww_predicate_0), WW_BY_FLAGS and WW_BY_RUN.
 *
 * Threads take their items into registers. Once the block's scan has passed, they write the
 * selected ones back to the start of the tile, and the rejected ones from its end downwards. */
#include "kernels/common/predicate.cuh"
#include "kernels/common/runs.cuh"
#include "kernels/common/tile_kernel.cuh"
#include "kernels/common/tile_store.cuh"

#if defined(WW_BY_PREDICATE)
typedef ww_tile<ww_array<ww_item>> select_tile;

WW_INLINE ww_mask choose(const select_tile &, const ww_own_items<ww_item> &own, ww_item bound,
                         const ww_span &span)
{
    return ww_passing<ww_predicate_0>(own, bound, span);
}

#elif defined(WW_BY_FLAGS)
typedef ww_tile<ww_array<ww_item>, ww_array<ww_u8>> select_tile;

struct exceeds {
    static constexpr bool IS_COMPARISON = true;

    static WW_INLINE bool test(ww_u8 flag, ww_u8 bound)
    {
        return flag > bound;
    }
};

WW_INLINE ww_mask choose(const select_tile &tile, const ww_own_items<ww_item> &, ww_item,
                         const ww_span &span)
{
    return ww_passing<exceeds>(ww_own_items<ww_u8>(tile.second), ww_u8(0), span);
}

#else
typedef ww_tile<ww_array<ww_item, true>> select_tile;

WW_INLINE ww_mask choose(const select_tile &tile, const ww_own_items<ww_item> &own, ww_item,
                         const ww_span &span)
{
    return ww_runs<ww_item>(tile.first, own).heads(span);
}
#endif

struct select_work : ww_work<ww_u64, ww::sum, ww_u32> {
    typedef select_tile tile_type;
    typedef ww_u32 counted_type; /* the selected items */

    static WW_INLINE void scatter(const ww_own_items<ww_item> &own, const ww_mask &chosen,
                                  ww_item *items, ww_u32 lower)
    {
        ww_u32 selected = shared_address(items + lower);
        ww_u32 rejected = shared_address(items + WW_TILE_ITEMS - 1 - (ww_first_own() - lower));

#pragma unroll
        for (int i = 0; i < WW_PER_THREAD; i++)
            own.store(i, ww_take_either(chosen.words[i / 32], 1U << i % 32, selected, rejected,
                                        sizeof *items));
    }

    template <class Publish>
    WW_INLINE counted_type count(shared_type &shared, tile_type &tile, const ww_span &span,
                                 Publish publish) const
    {
        ww_own_items<ww_item> own(tile.first);
        ww_mask chosen = choose(tile, own, constant<ww_item>(0), span);
        auto [lower, selected] = shared.scan.scan(chosen.count());

        if (threadIdx.x == 0)
            publish(selected);
        if (selected == span.items) /* they are in place already */
            return selected;
        if (WW_KEEPS_REJECTED)
            scatter(own, chosen, tile.first.items(), lower);
        else if (selected)
            own.compact(chosen, tile.first.items() + lower);
        return selected;
    }

    WW_INLINE void emit(const shared_type &, const tile_type &tile, const ww_span &span,
                        counted_type selected, ww_u64 before) const
    {
        ww_u32 rejected = span.items - selected;
        ww_item *rejected_end = output<ww_item>(0) + params.items - (span.start - before);

        ww_store_items(output<ww_item>(0) + before, tile.first, 0, selected);
        if (WW_KEEPS_REJECTED)
            ww_store_items<1, 2>(rejected_end - rejected, tile.first, WW_TILE_ITEMS - rejected,
                                 WW_TILE_ITEMS);
        report_count(span, 0, before + selected);
    }
};

WW_TILE_KERNEL(select, select_work)
