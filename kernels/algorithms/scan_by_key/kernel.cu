/* The segmented scan of one tile. The host supplies the typedefs ww_key, ww_item and ww_op, and the
 * constant WW_EXCLUSIVE. A total counts the heads, and combines the values from the last one on. */
#include "kernels/common/runs.cuh"
#include "kernels/common/scan_work.cuh"
#include "kernels/common/tile_kernel.cuh"

typedef ww_pair<ww_u32, ww_item> tile_total;

struct scan_by_key_work : ww_work<ww_pair<ww_u64, ww_item>, ww_segmented<ww_op>, tile_total> {
    typedef ww_tile<ww_array<ww_key, true>, ww_array<ww_item>> tile_type;

    struct counted_type {
        ww_mask heads;
        tile_total lower; /* of the tile's lower threads */
    };

    template <class Publish>
    WW_INLINE counted_type count(shared_type &shared, tile_type &tile, const ww_span &span,
                                 Publish publish) const
    {
        ww_mask heads = ww_runs<ww_key>(tile.first).heads(span);
        ww_item own = ww_reduce_own<ww_op>(ww_own_items<ww_item>(tile.second), heads);
        auto [lower, total] = shared.scan.scan({heads.count(), own});

        if (threadIdx.x == 0)
            publish({total.count, total.value});
        return {heads, lower};
    }

    WW_INLINE void emit(const shared_type &, tile_type &tile, const ww_span &span,
                        const counted_type &counted, total_type before) const
    {
        tile_total carried = operator_type()(tile_total{0, before.value}, counted.lower);

        ww_scan_and_store<ww_op, WW_EXCLUSIVE>(output<ww_item>(0), tile.second, span, counted.heads,
                                               constant<ww_item>(0), carried.value);
    }
};

WW_TILE_KERNEL(scan_by_key, scan_by_key_work)
