/* Decoupled look-back (Merrill and Garland, 2016): one pass, one tile per block.
 *
 * Protocol: a block draws its tile number from an atomic counter and publishes the tile's own
 *   totals (LOCAL). Its first warp combines earlier tiles back to the nearest PREFIX, 32 at a time.
 *   The block then publishes the totals up to and including its tile (PREFIX).
 * Ordering: a status is two words, and each carries the state beside its number. Nothing else is
 *   passed between blocks, so relaxed accesses suffice. A reader that finds different states in
 *   the two words has caught an update half way, and reads again.
 * Progress: a block waits only on lower tile numbers, each held by a block that has started.
 * Requires: scratch memory is zero at launch, and there is one block for each tile. */
#ifndef WW_KERNELS_COMMON_LOOKBACK_CUH
#define WW_KERNELS_COMMON_LOOKBACK_CUH

#include "kernels/common/delay.h"
#include "kernels/common/tile_load.cuh"

/* Policy has the fields of ww_lookback_policy as constants. */
template <class Work, class Policy>
class ww_lookback
{
    enum state_type : ww_u32 {
        EMPTY,
        LOCAL,
        PREFIX
    };
    static constexpr int STATE_SHIFT = 62;

    static WW_INLINE ww_u64 *status_of(const ww_tiled_input &input, ww_u64 index)
    {
        return (ww_u64 *)((char *)input.scratch + WW_SCRATCH_HEADER_BYTES +
                          index * WW_LOOKBACK_STATUS_BYTES);
    }

    static WW_INLINE void publish(ww_u64 *status, state_type state, ww_totals totals)
    {
        ww_u64 tag = (ww_u64)state << STATE_SHIFT;

        ww_store_relaxed_pair(status, tag | totals.first, tag | totals.second);
    }

    static WW_INLINE state_type read(const ww_u64 *status, ww_totals &totals)
    {
        constexpr ww_u64 NUMBER = (1ULL << STATE_SHIFT) - 1;
        ww_u64 first, second;

        ww_load_relaxed_pair(status, first, second);
        totals = {first & NUMBER, second & NUMBER};
        return (first ^ second) >> STATE_SHIFT ? EMPTY : (state_type)(first >> STATE_SHIFT);
    }

    /* Lane i reads the (i + 1)th tile below `above`; lanes beyond the nearest PREFIX get zero.
     * Returns whether there was a PREFIX. */
    static WW_INLINE bool read_window(const ww_tiled_input &input, ww_u32 above, ww_delay &delay,
                                      ww_totals &totals)
    {
        state_type state = ww_lane() < above ? EMPTY : PREFIX; /* nothing precedes tile 0 */

        for (totals = {};;) {
            if (state == EMPTY)
                state = read(status_of(input, above - 1 - ww_lane()), totals);
            ww_u32 prefixes = __ballot_sync(WW_ALL_LANES, state == PREFIX);
            bool needed = !(prefixes & ((1U << ww_lane()) - 1));

            if (!__ballot_sync(WW_ALL_LANES, needed && state == EMPTY)) {
                totals = needed ? totals : ww_totals{};
                return prefixes;
            }
            if (Policy::lookback_delay_algorithm != WW_NO_DELAY)
                __nanosleep(ww_delay_next(&delay, Policy::lookback_delay_algorithm));
        }
    }

    static WW_INLINE ww_totals look_back(const ww_tiled_input &input, ww_u32 index)
    {
        ww_delay delay = {Policy::lookback_delay_ns, index};
        ww_totals before = {}, window;

        if (Policy::lookback_delay_l2_write_latency && index)
            __nanosleep(Policy::lookback_delay_l2_write_latency);
        for (bool reached_prefix = false; !reached_prefix; index -= WW_WARP) {
            reached_prefix = read_window(input, index, delay, window);
            before = Work::combine(before, window);
        }
        return ww_warp_combine<Work>(before);
    }

  public:
    struct shared_type {
        typename Work::tile_type tile;
        typename Work::shared_type work;
        ww_totals before;
        ww_u32 index;
    };

    static WW_INLINE void run(const Work &work, const ww_tiled_input &input)
    {
        shared_type &shared = *(shared_type *)ww_shared_memory();

        if (threadIdx.x == 0)
            shared.index = atomicAdd((ww_u32 *)input.scratch, 1);
        __syncthreads();
        ww_u32 index = shared.index;
        ww_span span = Work::tile_type::span(input, index);
        ww_load_tile<Policy::load_algorithm, Policy::load_modifier>(shared.tile, input, span);
        __syncthreads();

        typename Work::counted_type counted = work.count(shared.work, shared.tile, span);
        ww_totals own = Work::widen(index, counted.report);
        if (counted.report.is_mine)
            publish(status_of(input, index), LOCAL, own);
        work.arrange(shared.work, counted);
        if (ww_warp() == 0) {
            ww_totals before = look_back(input, index);
            if (ww_lane() == 0)
                shared.before = before;
        }
        __syncthreads();

        if (counted.report.is_mine)
            publish(status_of(input, index), PREFIX, Work::combine(shared.before, own));
        work.emit(shared.work, shared.tile, span, counted, shared.before);
    }
};

#endif
