/* The runs longer than one in a tile. The host supplies the typedefs ww_key and ww_number.
 *
 * The marked items are those that are a head or a tail, but not both. They alternate between the
 * start of such a run and its end, so an odd count before a tile means that a run is open. A run
 * belongs to the tile that holds its end. */
#include "kernels/common/list_work.cuh"
#include "kernels/common/runs.cuh"
#include "kernels/common/tile_kernel.cuh"

struct non_trivial_runs_work : ww_list_work {
    typedef ww_tile<ww_array<ww_key, true>> tile_type;

    template <class Publish>
    WW_INLINE counted_type count(shared_type &shared, tile_type &tile, const ww_span &span,
                                 Publish publish) const
    {
        ww_runs<ww_key> runs(tile.first);
        ww_mask marks = runs.heads(span), tails = runs.tails(span);

#pragma unroll
        for (int i = 0; i < ww_mask::WORDS; i++)
            marks.words[i] ^= tails.words[i];
        return count_marks(shared, marks, span, publish);
    }

    WW_INLINE void emit(const shared_type &shared, const tile_type &, const ww_span &span,
                        const counted_type &counted, total_type before) const
    {
        ww_u32 open = before.count % 2, runs = (open + counted.marks) / 2;
        ww_number *offsets = output<ww_number>(0) + before.count / 2;
        ww_number *lengths = output<ww_number>(1) + before.count / 2;
        const ww_u16 *ends = shared.places + 1 - open; /* every other one, each after its start */

        for_each_output(
            before.count / 2, runs,
            [&] {
                ww_u64 start = open ? before.value - 1 : span.start + shared.places[0];

                offsets[0] = start;
                lengths[0] = span.start + ends[0] + 1 - start;
            },
            [&](int run) {
                ww_u32 start = ends[2 * run - 1], end = ends[2 * run];

                offsets[run] = span.start + start;
                lengths[run] = end + 1 - start;
            });
        report_count(span, 0, before.count / 2 + runs);
    }
};

WW_TILE_KERNEL(non_trivial_runs, non_trivial_runs_work)
