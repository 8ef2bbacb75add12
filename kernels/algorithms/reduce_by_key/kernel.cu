/* The reductions of the runs that end in one tile. The host supplies the typedefs ww_key, ww_item
 * and ww_op. A total counts the tails, and combines the values after the last one.
 *
 * Once the block's scan has passed, threads write the key and the reduction of each tail back to
 * the start of the tile. Only the first run can have begun in an earlier tile. */
#include "kernels/common/runs.cuh"
#include "kernels/common/tile_kernel.cuh"
#include "kernels/common/tile_store.cuh"

struct reduce_by_key_work
    : ww_work<ww_pair<ww_u64, ww_item>, ww_segmented<ww_op>, ww_pair<ww_u32, ww_item>> {
    typedef ww_tile<ww_array<ww_key, true>, ww_array<ww_item>> tile_type;
    typedef ww_u32 counted_type; /* the runs */

    /* Replaces each value with its run's reduction so far, and returns that of the open run. */
    static WW_INLINE ww_item accumulate(ww_own_items<ww_item> &values, const ww_mask &tails)
    {
        ww_item running = ww_op::identity<ww_item>();

#pragma unroll
        for (int i = 0; i < WW_PER_THREAD; i++) {
            running = ww_op()(running, values[i]);
            values.set(i, running);
            running = tails[i] ? ww_op::identity<ww_item>() : running;
        }
        return running;
    }

    template <class Publish>
    WW_INLINE counted_type count(shared_type &shared, tile_type &tile, const ww_span &span,
                                 Publish publish) const
    {
        ww_own_items<ww_key> keys(tile.first);
        ww_own_items<ww_item> values(tile.second);
        ww_mask tails = ww_runs<ww_key>(tile.first, keys).tails(span);
        auto [lower, total] = shared.scan.scan({tails.count(), accumulate(values, tails)});
        ww_item *reductions = tile.second.items() + lower.count;

        if (threadIdx.x == 0)
            publish({total.count, total.value});
        keys.compact(tails, tile.first.items() + lower.count);
        values.compact(tails, reductions);
        if (tails.count()) /* this thread's first run can have begun in a lower one */
            *reductions = ww_op()(lower.value, *reductions);
        return total.count;
    }

    WW_INLINE void emit(const shared_type &, const tile_type &tile, const ww_span &span,
                        counted_type runs, total_type before) const
    {
        ww_item *reductions = output<ww_item>(1) + before.count;

        report_count(span, 0, before.count + runs);
        if (!runs)
            return;
        if (threadIdx.x == 0)
            reductions[0] = ww_op()(before.value, tile.second.items()[0]);
        ww_store_items<0, 2>(reductions + 1, tile.second, 1, runs);
        ww_store_items<1, 2>(output<ww_key>(0) + before.count, tile.first, 0, runs);
    }
};

WW_TILE_KERNEL(reduce_by_key, reduce_by_key_work)
