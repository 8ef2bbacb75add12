/* Lookahead: one pass by G resident blocks that keep loads in flight while their prefixes resolve.
 *
 * Protocol: block b takes tiles b, b + G, b + 2G and so on, which the copy engine brings into a
 *   ring of stages. The block's workers count its next tiles, and publish those totals, before they
 *   emit its current one. Meanwhile its last warp, the prefix warp, finds the total before the
 *   current tile: that before the block's previous tile, and the G tiles from there on, which it
 *   reads in parallel. Totals are grouped by their tile numbers alone, so they always round alike.
 * Ordering: each block clears the statuses of its own tiles, and the prefix warps pass a grid
 *   barrier before they read any. That overlaps the first loads, which a memset would delay. The
 *   prefix warp and the workers meet at one barrier for each tile.
 * Progress: the lowest tile that is not yet emitted needs only the totals of lower ones, which were
 *   published before those were emitted.
 * Requires: compute capability 9.0, no more blocks than tiles, and a cooperative launch, so that
 *   all blocks run at once. */
#ifndef WW_KERNELS_COMMON_LOOKAHEAD_CUH
#define WW_KERNELS_COMMON_LOOKAHEAD_CUH

#include "kernels/common/grid_barrier.cuh"
#include "kernels/common/status.cuh"
#include "kernels/common/tile_source.cuh"

template <class Work>
class ww_lookahead
{
    typedef typename Work::tile_type tile_type;
    typedef typename Work::counted_type counted_type;
    typedef typename Work::total_type total_type;
    typedef typename Work::operator_type operator_type;
    typedef ww_status<total_type> status_type;
    static constexpr ww_u32 STAGES = ww_policy::stages, AHEAD = ww_policy::tiles_ahead;

    /* Statuses that a lane has in flight: all G, for one or two blocks on each of 144 SMs. */
    static constexpr int BATCH = ww_policy::blocks_per_sm == 1 ? 5 : 9;

  public:
    struct shared_type {
        tile_type stages[STAGES];
        typename Work::shared_type work;
        ww_u64 mbarriers[STAGES];
        total_type before[2]; /* the prefix warp fills one while the workers read the other */
    };

  private:
    const Work &work;
    shared_type &shared;
    ww_u32 warp_index; /* by a shuffle, which shows the compiler that a warp never splits on it */

    WW_INLINE explicit ww_lookahead(const Work &given)
        : work(given), shared(*(shared_type *)ww_shared_memory()), warp_index(from_lane(warp(), 0))
    {
    }

    WW_INLINE void *statuses() const
    {
        return (char *)work.params.scratch + WW_SCRATCH_HEADER_BYTES;
    }

    static WW_INLINE ww_u32 tile_of(ww_u32 step)
    {
        return step * gridDim.x + blockIdx.x;
    }

    WW_INLINE bool has(ww_u32 step) const
    {
        return tile_of(step) < (ww_u32)work.params.tiles;
    }

    /* Appends the next BATCH windows of tiles from `first`, below `end`, to `windows`. */
    WW_INLINE void read_batch(ww_u32 first, ww_u32 end, total_type &windows) const
    {
        status_type batch[BATCH];

#pragma unroll
        for (int i = 0; i < BATCH; i++)
            batch[i] = status_type(first + i * WW_WARP + lane() < end ? WW_EMPTY : WW_LOCAL,
                                   operator_type::template identity<total_type>());
        for (;;) {
            bool waits = false;
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                if (batch[i].state() == WW_EMPTY)
                    batch[i].load(statuses(), first + i * WW_WARP + lane());
#pragma unroll
            for (int i = 0; i < BATCH; i++)
                waits |= batch[i].state() == WW_EMPTY;
            if (!__ballot_sync(ALL_LANES, waits))
                break;
            if (ww_policy::poll_ns)
                __nanosleep(ww_policy::poll_ns);
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            windows = operator_type()(windows, ww_window_total<operator_type>(batch[i].total()));
    }

    WW_INLINE void find_prefixes() const
    {
        total_type windows = operator_type::template identity<total_type>();

        if (gridDim.x > 1)
            ww_pass_grid_barrier();
        for (ww_u32 step = 0; has(step); step++) {
            ww_u32 end = tile_of(step);

            for (ww_u32 first = step ? end - gridDim.x : 0; first < end; first += BATCH * WW_WARP)
                read_batch(first, end, windows);
            total_type before = ww_warp_total<operator_type>(windows);
            if (lane() == 0)
                shared.before[step % 2] = before;
            ww_barrier<WW_PREFIX_BARRIER, ww_policy::threads_per_block>();
        }
    }

    /* Returns the bytes that the copy engine brings. */
    template <class Array>
    WW_INLINE ww_u32 fetch_array(Array &array, int input, ww_u32 step) const
    {
        ww_source source(array, work.params, input, ww_span::of(work.params, tile_of(step)));

        if (lane() == 0 && source.vector_bytes())
            ww_bulk_load(array.bytes() + source.vectors_begin, source.from + source.vectors_begin,
                         source.vector_bytes(), &shared.mbarriers[step % STAGES]);
        source.copy_ends(array.bytes());
        return source.vector_bytes();
    }

    WW_INLINE void fetch(ww_u32 step) const
    {
        tile_type &tile = shared.stages[step % STAGES];

        if (warp_index || !has(step))
            return;
        ww_u32 bytes = fetch_array(tile.first, 0, step);
        if constexpr (tile_type::HAS_SECOND)
            bytes += fetch_array(tile.second, 1, step);
        if (lane() == 0)
            mbarrier_expect(&shared.mbarriers[step % STAGES], bytes);
    }

    WW_INLINE void count(ww_u32 step, counted_type &counted) const
    {
        tile_type &tile = shared.stages[step % STAGES];

        if (!has(step))
            return;
        while (!mbarrier_test<false>(&shared.mbarriers[step % STAGES], step / STAGES % 2))
            continue;
        ww_realign(tile, work.params);
        counted = work.count(
            shared.work, tile, ww_span::of(work.params, tile_of(step)),
            [&](total_type own) { status_type(WW_LOCAL, own).store(statuses(), tile_of(step)); });
    }

    WW_INLINE void process_tiles() const
    {
        counted_type counted[AHEAD + 1] = {}; /* the current tile's, then those of the next ones */

#pragma unroll 1
        for (ww_u32 step = 0; step < STAGES; step++)
            fetch(step);

            /* The first AHEAD steps only count. */
#pragma unroll 1
        for (int step = -(int)AHEAD; step < 0 || has(step); step++) {
            if (step >= 0)
                work.arrange(shared.work, counted[0]);
            count(step + AHEAD, counted[AHEAD]);
            if (step >= 0) {
                ww_barrier<WW_PREFIX_BARRIER, ww_policy::threads_per_block>();
                work.emit(shared.work, shared.stages[(ww_u32)step % STAGES],
                          ww_span::of(work.params, tile_of(step)), counted[0],
                          shared.before[step & 1]);
            }
            ww_barrier<WW_TILE_BARRIER, WW_THREADS>(); /* frees the stage and the scan's memory */
            if (step >= 0)
                fetch(step + STAGES);
#pragma unroll
            for (ww_u32 i = 0; i < AHEAD; i++)
                counted[i] = counted[i + 1];
        }
    }

  public:
    static WW_INLINE void run(const Work &work)
    {
        ww_lookahead block(work);

        if (threadIdx.x == 0) {
#pragma unroll /* compute-sanitizer tracks as many mbarriers as the code initialises */
            for (ww_u64 &mbarrier : block.shared.mbarriers)
                mbarrier_init(&mbarrier);
        }
#pragma unroll 1
        for (ww_u32 step = threadIdx.x; block.has(step); step += ww_policy::threads_per_block)
            status_type().store(block.statuses(), tile_of(step));
        __syncthreads();
        if (block.warp_index < WW_THREADS / WW_WARP)
            block.process_tiles();
        else
            block.find_prefixes();
    }
};

#endif
