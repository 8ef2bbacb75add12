/* The three-way partition of one tile, under either protocol. The host supplies the typedef ww_item
 * and the classes ww_predicate_0 and ww_predicate_1.
 *
 * Threads take their items into registers and test them. Once the block's scan has passed, nobody
 * needs the tile as it was, so they write the items back into it, sorted by part. That leaves three
 * ranges to store, in whole vectors whatever the type. */
#include "kernels/algorithms/three_way_partition/own_items.cuh"
#include "kernels/algorithms/three_way_partition/params.h"
#include "kernels/common/tile_kernel.cuh"
#include "kernels/common/vectors.cuh"

struct partition_work {
    typedef ww_policy_tile<ww_item> tile_type;
    static constexpr bool ARRANGES_IN_TILE = true;

    struct shared_type {
        ww_policy_scan scan;
    };

    struct counted_type {
        partition_items<tile_type> items;
        ww_u32 firsts_before, seconds_before; /* in lower threads */
        ww_report report;                     /* every thread knows the totals */
    };

    const ww_partition_params &params;

    static WW_INLINE ww_totals widen(ww_u64, const ww_report &report)
    {
        return {report.first, report.second};
    }

    static WW_INLINE ww_totals combine(ww_totals a, ww_totals b)
    {
        return ww_add_totals(a, b);
    }

    WW_INLINE counted_type count(shared_type &shared, const tile_type &tile,
                                 const ww_span &span) const
    {
        auto items = partition_items<tile_type>::test(tile, span, params.bounds);
        ww_scanned<ww_u32> both = shared.scan.scan(items.count(0) | items.count(1) << 16);

        return {items,
                both.before & 0xffff,
                both.before >> 16,
                {threadIdx.x == 0, both.total & 0xffff, both.total >> 16}};
    }

    WW_INLINE void arrange(shared_type &, tile_type &tile, const counted_type &counted) const
    {
        ww_u32 firsts = counted.report.first, seconds = counted.report.second;
        ww_u32 thirds_before =
            threadIdx.x * tile_type::PER_THREAD - counted.firsts_before - counted.seconds_before;

        counted.items.scatter(tile, counted.firsts_before, firsts + counted.seconds_before,
                              firsts + seconds + thirds_before);
    }

    /* Each part starts with other warps, which evens out their work. */
    template <int PART>
    WW_INLINE void store(const tile_type &tile, ww_u32 begin, ww_u32 end, ww_u64 before) const
    {
        constexpr ww_u32 THREADS = tile_type::THREADS,
                         ROTATION = THREADS / WW_WARP * PART / 3 * WW_WARP;
        ww_u32 rank =
            threadIdx.x < ROTATION ? threadIdx.x + THREADS - ROTATION : threadIdx.x - ROTATION;

        ww_store_range<THREADS>((char *)((ww_item *)params.parts[PART] + before),
                                (const char *)tile.items, begin * sizeof(ww_item),
                                (end - begin) * sizeof(ww_item), rank);
    }

    /* Places outside the span were put in the third part, and so lie at its two ends. */
    WW_INLINE void emit(const shared_type &, const tile_type &tile, const ww_span &span,
                        const counted_type &counted, ww_totals before) const
    {
        ww_u32 firsts = counted.report.first, both = firsts + counted.report.second;
        ww_u64 items_before = span.start + span.begin - params.input.begin;

        store<0>(tile, 0, firsts, before.first);
        store<1>(tile, firsts, both, before.second);
        store<2>(tile, both + span.begin, span.end, items_before - before.first - before.second);
        if (span.is_last && threadIdx.x == 0) {
            params.counts[0] = before.first + firsts;
            params.counts[1] = before.second + counted.report.second;
        }
    }
};

WW_TILE_KERNEL(three_way_partition, partition_work, ww_partition_params)
