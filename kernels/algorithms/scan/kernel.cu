/* The scan of one tile. The host supplies the typedefs ww_item and ww_op, and the constant
 * WW_EXCLUSIVE. */
#include "kernels/common/scan_work.cuh"
#include "kernels/common/tile_kernel.cuh"

struct scan_work : ww_work<ww_item, ww_op> {
    typedef ww_tile<ww_array<ww_item>> tile_type;
    typedef ww_item counted_type; /* the total of the tile's lower threads */

    template <class Publish>
    WW_INLINE counted_type count(shared_type &shared, tile_type &tile, const ww_span &,
                                 Publish publish) const
    {
        auto [lower, total] =
            shared.scan.scan(ww_reduce_own<ww_op>(ww_own_items<ww_item>(tile.first), {}));

        if (threadIdx.x == 0)
            publish(total);
        return lower;
    }

    WW_INLINE void emit(const shared_type &, tile_type &tile, const ww_span &span, ww_item lower,
                        ww_item before) const
    {
        ww_scan_and_store<ww_op, WW_EXCLUSIVE>(output<ww_item>(0), tile.first, span, {},
                                               constant<ww_item>(0), ww_op()(before, lower));
    }
};

WW_TILE_KERNEL(scan, scan_work)
