/* The start of a Work whose output follows from the places of some marked items.
 *
 * Threads list the places of their own marks in shared memory. The work then divides the list
 * evenly among them, so that neighbouring lanes write neighbouring outputs however the marks are
 * spread. A total counts the marks, and its value is the position after the last, or 0 for none. */
#ifndef WW_KERNELS_COMMON_LIST_WORK_CUH
#define WW_KERNELS_COMMON_LIST_WORK_CUH

#include "kernels/common/masks.cuh"
#include "kernels/common/totals.cuh"

struct ww_list_work : ww_work<ww_pair<ww_u64, ww_u64>, ww_counting<ww::maximum>> {
    struct shared_type {
        ww_u16 places[WW_TILE_ITEMS];
        ww_tile_scan<ww_u32, ww::sum> scan;
    };

    struct counted_type {
        ww_mask own;
        ww_u32 through_own; /* the marks of this thread and the lower ones */
        ww_u32 marks;       /* of the tile */
    };

    /* The thread with the last mark knows the whole total. */
    template <class Publish>
    WW_INLINE counted_type count_marks(shared_type &shared, const ww_mask &own, const ww_span &span,
                                       Publish publish) const
    {
        ww_u32 count = own.count();
        auto [before, marks] = shared.scan.scan(count);

        if (marks ? count && before + count == marks : threadIdx.x == 0) {
            ww_u64 after = 0;
#pragma unroll
            for (int i = 0; i < ww_mask::WORDS; i++)
                if (own.words[i])
                    after = span.start + (ww_first_own() + 32 * (i + 1) - __clz(own.words[i]));
            publish({marks, after});
        }
        return {own, before + count, marks};
    }

    /* It works from the last mark, since the highest bit takes one instruction to find and the
     * lowest two. */
    WW_INLINE void arrange(shared_type &shared, const counted_type &counted) const
    {
        ww_u16 *end = shared.places + counted.through_own;

#pragma unroll
        for (int i = ww_mask::WORDS - 1; i >= 0; i--) {
            for (ww_u32 bits = counted.own.words[i]; bits;) {
                ww_u32 bit = 31 - __clz(bits);

                *--end = (ww_u16)(ww_first_own() + 32 * i + bit);
                bits ^= 1U << bit;
            }
        }
    }

    /* Calls first() for the tile's output 0 and other(i) for each further one. The threads are
     * shifted so that each warp's stores start on a multiple of 32 outputs, and fill whole sectors.
     */
    template <class First, class Other>
    static WW_INLINE void for_each_output(ww_u64 outputs_before, ww_u32 outputs, First first,
                                          Other other)
    {
        int i = (int)threadIdx.x - (int)(outputs_before % WW_WARP);

        if (i == 0 && outputs)
            first();
        if (i <= 0)
            i += WW_THREADS;
#pragma unroll 4
        for (; i < (int)outputs; i += WW_THREADS)
            other(i);
    }
};

#endif
