/* Lookback: one pass, with one tile for each block, which waits on a chain for its offset.
 *
 * Requires: scratch memory is zero at launch, and there is one block for each tile. */
#ifndef WW_KERNELS_COMMON_LOOKBACK_CUH
#define WW_KERNELS_COMMON_LOOKBACK_CUH

#include "kernels/common/chain.cuh"
#include "kernels/common/tile_load.cuh"

/* Policy has the fields of ww_lookback_policy as constants. */
template <class Work, class Policy>
struct ww_lookback {
    using chain_type = WW_CHAIN(Work, Policy, lookback_delay);

    struct shared_type {
        typename Work::tile_type tile;
        typename Work::shared_type work;
        ww_totals before;
        ww_u32 index;
    };

    static WW_INLINE void run(const Work &work, const ww_tiled_input &input)
    {
        shared_type &shared = *(shared_type *)ww_shared_memory();
        chain_type chain((char *)input.scratch + WW_SCRATCH_HEADER_BYTES);
        ww_u32 index = ww_draw_tile((ww_u32 *)input.scratch, shared.index);
        ww_span span = Work::tile_type::span(input, index);

        ww_load_tile<Policy::load_algorithm, Policy::load_modifier>(shared.tile, input, span);
        __syncthreads();

        typename Work::counted_type counted = work.count(shared.work, shared.tile, span);
        ww_totals own = Work::widen(index, counted.report);
        if (counted.report.is_mine)
            chain.publish_own(index, own);
        work.arrange(shared.work, shared.tile, counted);
        if (warp() == 0) {
            ww_totals before = chain.look_back(index);
            if (lane() == 0)
                shared.before = before;
        }
        __syncthreads();

        if (counted.report.is_mine)
            chain.publish_prefix(index, shared.before, own);
        work.emit(shared.work, shared.tile, span, counted, shared.before);
    }
};

#endif
