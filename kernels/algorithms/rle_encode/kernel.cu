/* Run-length encoding of one tile, under either protocol. The host supplies the typedefs ww_key
 * and ww_length.
 *
 * Threads find the tails among their own items and list their places in shared memory. The runs are
 * then divided evenly among the threads, so that neighbouring lanes write neighbouring outputs
 * however the runs are spread. A length is the distance between two listed places; only the tile's
 * first run needs more, namely where the run before it ended. */
#include "kernels/algorithms/rle_encode/params.h"
#include "kernels/algorithms/rle_encode/tails.cuh"
#include "kernels/common/tile_kernel.cuh"

struct rle_work {
    typedef ww_policy_tile<ww_key> tile_type;
    static constexpr bool ARRANGES_IN_TILE = false;

    struct shared_type {
        ww_u16 tail_places[tile_type::ITEMS];
        ww_policy_scan scan;
    };

    struct counted_type {
        rle_tails<tile_type> tails;
        ww_u32 runs_through_mine; /* of this thread and the lower ones */
        ww_u32 runs;              /* of the tile */
        ww_report report;
    };

    const ww_rle_params &params;

    static WW_INLINE ww_totals widen(ww_u64 index, const ww_report &report)
    {
        return {report.first, report.second ? index * tile_type::ITEMS + report.second : 0};
    }

    static WW_INLINE ww_totals combine(ww_totals a, ww_totals b)
    {
        return ww_rle_combine(a, b);
    }

    WW_INLINE counted_type count(shared_type &shared, const tile_type &tile,
                                 const ww_span &span) const
    {
        rle_tails<tile_type> tails = rle_tails<tile_type>::find(tile, span);
        ww_u32 mine = tails.count();
        ww_scanned<ww_u32> runs = shared.scan.scan(mine);
        /* The thread with the last tail knows both totals. */
        bool reports = runs.total ? mine && runs.before + mine == runs.total : threadIdx.x == 0;

        return {tails, runs.before + mine, runs.total, {reports, runs.total, tails.end()}};
    }

    WW_INLINE void arrange(shared_type &shared, const tile_type &,
                           const counted_type &counted) const
    {
        counted.tails.list(shared.tail_places + counted.runs_through_mine);
    }

    WW_INLINE void emit(const shared_type &shared, const tile_type &tile, const ww_span &span,
                        const counted_type &counted, ww_totals before) const
    {
        ww_key *keys = (ww_key *)params.unique_keys + before.first;
        ww_length *lengths = (ww_length *)params.run_lengths + before.first;
        /* Shifted so that each warp's stores start on a multiple of 32 runs and fill sectors. */
        int run = (int)threadIdx.x - (int)(before.first % WW_WARP);

        if (run == 0 && counted.runs) {
            ww_u32 place = shared.tail_places[0];

            keys[0] = tile.items[place];
            lengths[0] = span.start + place + 1 - max(before.second, params.input.begin);
        }
        if (run <= 0)
            run += tile_type::THREADS;
#pragma unroll 4
        for (; run < (int)counted.runs; run += tile_type::THREADS) {
            ww_u32 place = shared.tail_places[run];

            keys[run] = tile.items[place];
            lengths[run] = place - shared.tail_places[run - 1];
        }
        if (span.is_last && threadIdx.x == 0)
            *params.run_count = before.first + counted.runs;
    }
};

WW_TILE_KERNEL(rle_encode, rle_work, ww_rle_params)
