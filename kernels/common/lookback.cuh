/* Lookback: one pass, with one tile for each block, which waits on a chain for the total before it.
 *
 * Requires: scratch memory is zero at launch, and there is one block for each tile. */
#ifndef WW_KERNELS_COMMON_LOOKBACK_CUH
#define WW_KERNELS_COMMON_LOOKBACK_CUH

#include "kernels/common/chain.cuh"
#include "kernels/common/tile_load.cuh"

template <class Work>
struct ww_lookback {
    typedef typename Work::total_type total_type;
    typedef WW_CHAIN(total_type, typename Work::operator_type, lookback_delay) chain_type;

    struct shared_type {
        typename Work::tile_type tile;
        typename Work::shared_type work;
        total_type before;
        ww_u32 index;
    };

    static WW_INLINE void run(const Work &work)
    {
        shared_type &shared = *(shared_type *)ww_shared_memory();
        chain_type chain((char *)work.params.scratch + WW_SCRATCH_HEADER_BYTES);
        ww_u32 index = ww_take_tile((ww_u32 *)work.params.scratch, shared.index);
        ww_span span = ww_span::of(work.params, index);
        total_type own = {};
        bool publishes = false;

        ww_load_tile(shared.tile, work.params, span);
        auto counted = work.count(shared.work, shared.tile, span, [&](total_type total) {
            chain.publish_own(index, own = total);
            publishes = true;
        });
        work.arrange(shared.work, counted);
        if (warp() == 0) {
            total_type before = chain.look_back(index);

            if (lane() == 0)
                shared.before = before;
        }
        __syncthreads();

        if (publishes)
            chain.publish_prefix(index, shared.before, own);
        work.emit(shared.work, shared.tile, span, counted, shared.before);
    }
};

#endif
