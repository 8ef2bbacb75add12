/* The three-way partition of one tile. The host supplies the typedef ww_item and the classes
 * ww_predicate_0 and ww_predicate_1. A total counts the first part, and its value the second.
 *
 * Threads take their items into registers and test them. Once the block's scan has passed, nobody
 * needs the tile as it was, so they write the items back into it, sorted by part. That leaves three
 * ranges to store, in whole vectors whatever the type. */
#include "kernels/common/predicate.cuh"
#include "kernels/common/tile_kernel.cuh"
#include "kernels/common/tile_store.cuh"

struct three_way_partition_work
    : ww_work<ww_pair<ww_u64, ww_u64>, ww_counting<ww::sum>, ww_u32, ww::sum> {
    typedef ww_tile<ww_array<ww_item>> tile_type;

    struct counted_type {
        ww_u32 firsts, seconds;
    };

    /* Both bits of an item are put in one word. */
    static WW_INLINE void scatter(const ww_own_items<ww_item> &own, const ww_mask &first,
                                  const ww_mask &second, ww_item *const (&places)[3])
    {
        constexpr ww_u32 LOW = 0x0f0f0f0f;
        ww_u32 next[] = {shared_address(places[0]), shared_address(places[1]),
                         shared_address(places[2])};

#pragma unroll
        for (int i = 0; i < WW_PER_THREAD; i++) {
            ww_u32 firsts = first.words[i / 32], either = firsts | second.words[i / 32];
            ww_u32 bits = i & 4 ? (firsts >> 4 & LOW) | (either & ~LOW)
                                : (firsts & LOW) | (either << 4 & ~LOW);
            ww_u32 bit = 1U << (i % 32 & ~4);

            own.store(i, ww_take_one_of(bits, bit, bit << 4, next, sizeof(ww_item)));
        }
    }

    template <class Publish>
    WW_INLINE counted_type count(shared_type &shared, tile_type &tile, const ww_span &span,
                                 Publish publish) const
    {
        ww_own_items<ww_item> own(tile.first);
        ww_mask first = ww_passing<ww_predicate_0>(own, constant<ww_item>(0), span);
        ww_mask second = ww_passing<ww_predicate_1>(own, constant<ww_item>(1), span);

#pragma unroll
        for (int i = 0; i < ww_mask::WORDS; i++)
            second.words[i] &= ~first.words[i];
        ww_scanned<ww_u32> both = shared.scan.scan(first.count() | second.count() << 16);
        counted_type all = {both.total & 0xffff, both.total >> 16};
        counted_type lower = {both.before & 0xffff, both.before >> 16};
        ww_u32 lower_thirds = ww_first_own() - lower.firsts - lower.seconds;
        ww_item *items = tile.first.items();

        if (threadIdx.x == 0)
            publish({all.firsts, all.seconds});
        scatter(own, first, second,
                {items + lower.firsts, items + all.firsts + lower.seconds,
                 items + all.firsts + all.seconds + lower_thirds});
        return all;
    }

    /* The places past the end of the input went to the end of the third part. */
    WW_INLINE void emit(const shared_type &, const tile_type &tile, const ww_span &span,
                        const counted_type &counted, total_type before) const
    {
        ww_u32 both = counted.firsts + counted.seconds;
        ww_u64 thirds_before = span.start - before.count - before.value;

        ww_store_items<0, 3>(output<ww_item>(0) + before.count, tile.first, 0, counted.firsts);
        ww_store_items<1, 3>(output<ww_item>(1) + before.value, tile.first, counted.firsts, both);
        ww_store_items<2, 3>(output<ww_item>(2) + thirds_before, tile.first, both, span.items);
        report_count(span, 0, before.count + counted.firsts);
        report_count(span, 1, before.value + counted.seconds);
    }
};

WW_TILE_KERNEL(three_way_partition, three_way_partition_work)
