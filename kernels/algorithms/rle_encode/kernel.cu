/* Run-length encoding of one tile. The host supplies the typedefs ww_key and ww_number.
 *
 * A run belongs to the tile that holds its tail. A length is the distance between two listed tails;
 * only the tile's first run needs more, namely where the run before it ended. */
#include "kernels/common/list_work.cuh"
#include "kernels/common/runs.cuh"
#include "kernels/common/tile_kernel.cuh"

struct rle_encode_work : ww_list_work {
    typedef ww_tile<ww_array<ww_key, true>> tile_type;

    template <class Publish>
    WW_INLINE counted_type count(shared_type &shared, tile_type &tile, const ww_span &span,
                                 Publish publish) const
    {
        return count_marks(shared, ww_runs<ww_key>(tile.first).tails(span), span, publish);
    }

    WW_INLINE void emit(const shared_type &shared, const tile_type &tile, const ww_span &span,
                        const counted_type &counted, total_type before) const
    {
        ww_key *keys = output<ww_key>(0) + before.count;
        ww_number *lengths = output<ww_number>(1) + before.count;
        const ww_u16 *tails = shared.places;

        for_each_output(
            before.count, counted.marks,
            [&] {
                keys[0] = tile.first.items()[tails[0]];
                lengths[0] = span.start + tails[0] + 1 - before.value;
            },
            [&](int run) {
                ww_u32 tail = tails[run];

                keys[run] = tile.first.items()[tail];
                lengths[run] = tail - tails[run - 1];
            });
        report_count(span, 0, before.count + counted.marks);
    }
};

WW_TILE_KERNEL(rle_encode, rle_encode_work)
