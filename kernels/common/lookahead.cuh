/* Lookahead: one pass by G resident blocks that keep loads in flight while offsets resolve.
 *
 * Protocol: block b takes tiles b, b + G, b + 2G and so on, which the copy engine brings into a
 *   ring of stages. The block's workers count its next tiles, and publish those totals, before they
 *   emit its current one. Meanwhile its last warp, the prefix warp, finds the totals before the
 * current tile: those before the block's previous tile, and the G tiles from there on, read in
 * parallel. Ordering: a status is one word, written once, and nothing else is passed between
 * blocks, so relaxed accesses suffice. The prefix warp and workers meet at one barrier for each
 * tile. Progress: the lowest tile that is not yet emitted needs only the totals of lower ones,
 * which were published before those were emitted. Requires: compute capability 9.0, scratch memory
 * that is zero at launch, no more blocks than tiles, and a cooperative launch, so that all blocks
 * run at once. */
#ifndef WW_KERNELS_COMMON_LOOKAHEAD_CUH
#define WW_KERNELS_COMMON_LOOKAHEAD_CUH

#include "kernels/common/tile_load.cuh"

/* Policy has the fields of ww_lookahead_policy as constants. */
template <class Work, class Policy>
class ww_lookahead
{
    typedef typename Work::tile_type tile_type;
    typedef typename Work::counted_type counted_type;
    static constexpr ww_u32 STAGES = Policy::stages, AHEAD = Policy::tiles_ahead;
    static constexpr ww_u64 PUBLISHED = 1ULL << 63;

    /* Statuses that a lane has in flight: the whole window, on a GPU of up to 160 SMs. */
    static constexpr int BATCH = 5 * Policy::blocks_per_sm;

  public:
    struct shared_type {
        tile_type stages[STAGES];
        typename Work::shared_type work;
        ww_u64 mbarriers[STAGES];
        ww_totals before[2]; /* the prefix warp fills one while the workers read the other */
    };

  private:
    static WW_INLINE ww_u64 *statuses(const ww_tiled_input &input)
    {
        return (ww_u64 *)((char *)input.scratch + WW_SCRATCH_HEADER_BYTES);
    }

    /* The tile that this block takes in its given step. */
    static WW_INLINE ww_u32 tile_of(ww_u32 step)
    {
        return step * gridDim.x + blockIdx.x;
    }

    /* This lane's share of the next BATCH * 32 tiles from `first`, below `end`. */
    static WW_INLINE ww_totals read_batch(const ww_tiled_input &input, ww_u32 first, ww_u32 end)
    {
        ww_u64 words[BATCH];
        ww_totals totals = {};

        first += lane();
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            words[i] = first + i * WW_WARP < end ? 0 : PUBLISHED;
        for (;;) {
            ww_u64 all = PUBLISHED;
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (!(words[i] & PUBLISHED))
                    words[i] = ww_load_relaxed(statuses(input) + first + i * WW_WARP);
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                all &= words[i];
            if (!__ballot_sync(ALL_LANES, !all))
                break;
            if (Policy::poll_ns)
                __nanosleep(Policy::poll_ns);
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            ww_report report = {true, (ww_u32)words[i], (ww_u32)((words[i] & ~PUBLISHED) >> 32)};
            totals = Work::combine(totals, Work::widen(first + i * WW_WARP, report));
        }
        return totals;
    }

    static WW_INLINE void find_prefixes(shared_type &shared, const ww_tiled_input &input)
    {
        ww_totals share = {}; /* this lane's, of all tiles so far */

        for (ww_u32 step = 0; tile_of(step) < input.tiles; step++) {
            ww_u32 end = tile_of(step);

            for (ww_u32 first = step ? end - gridDim.x : 0; first < end; first += BATCH * WW_WARP)
                share = Work::combine(share, read_batch(input, first, end));
            ww_totals before = ww_warp_combine<Work>(share);
            if (lane() == 0)
                shared.before[step % 2] = before;
            ww_barrier<WW_PREFIX_BARRIER, Policy::threads_per_block>();
        }
    }

    static WW_INLINE void fetch(shared_type &shared, const ww_tiled_input &input, ww_u32 step)
    {
        if (tile_of(step) < input.tiles)
            ww_fetch_tile(shared.stages[step % STAGES], input, tile_of(step),
                          &shared.mbarriers[step % STAGES]);
    }

    static WW_INLINE void count(const Work &work, shared_type &shared, const ww_tiled_input &input,
                                ww_u32 step, counted_type &counted)
    {
        if (tile_of(step) >= input.tiles)
            return;
        while (!mbarrier_test<false>(&shared.mbarriers[step % STAGES], step / STAGES % 2))
            continue;
        counted = work.count(shared.work, shared.stages[step % STAGES],
                             tile_type::span(input, tile_of(step)));
        if (counted.report.is_mine)
            ww_store_relaxed(statuses(input) + tile_of(step),
                             PUBLISHED | (ww_u64)counted.report.second << 32 |
                                 counted.report.first);
        if constexpr (Work::ARRANGES_IN_TILE)
            work.arrange(shared.work, shared.stages[step % STAGES], counted);
    }

    static WW_INLINE void worker(const Work &work, shared_type &shared, const ww_tiled_input &input)
    {
        counted_type counted[AHEAD + 1] = {}; /* the current tile's, then those of the next ones */

#pragma unroll
        for (ww_u32 step = 0; step < AHEAD; step++) {
            count(work, shared, input, step, counted[step]);
            ww_barrier<WW_TILE_BARRIER, tile_type::THREADS>();
        }
        for (ww_u32 step = 0; tile_of(step) < input.tiles; step++) {
            if constexpr (!Work::ARRANGES_IN_TILE)
                work.arrange(shared.work, shared.stages[step % STAGES], counted[0]);
            count(work, shared, input, step + AHEAD, counted[AHEAD]);
            ww_barrier<WW_PREFIX_BARRIER, Policy::threads_per_block>();
            work.emit(shared.work, shared.stages[step % STAGES],
                      tile_type::span(input, tile_of(step)), counted[0], shared.before[step % 2]);
            ww_barrier<WW_TILE_BARRIER, tile_type::THREADS>(); /* frees the stage */
            if (threadIdx.x == 0)
                fetch(shared, input, step + STAGES);
#pragma unroll
            for (ww_u32 i = 0; i < AHEAD; i++)
                counted[i] = counted[i + 1];
        }
    }

  public:
    static WW_INLINE void run(const Work &work, const ww_tiled_input &input)
    {
        shared_type &shared = *(shared_type *)ww_shared_memory();

        if (threadIdx.x == 0) {
            for (ww_u32 step = 0; step < STAGES; step++) {
                mbarrier_init(&shared.mbarriers[step]);
                fetch(shared, input, step);
            }
        }
        __syncthreads();
        if (threadIdx.x < tile_type::THREADS)
            worker(work, shared, input);
        else
            find_prefixes(shared, input);
    }
};

#endif
