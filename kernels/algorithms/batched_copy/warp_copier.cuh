/* Copies the ranges that a warp's lanes hold, with the load balanced however their lengths differ.
 *
 * The ranges are laid end to end, and in each round the lanes take the next 32 units. So
 * neighbouring lanes write neighbouring addresses, and a small buffer is written by one
 * instruction. A lane finds its range without a search: the owners mark where in the round theirs
 * start, and it counts the marks up to its own place. */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_WARP_COPIER_CUH
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_WARP_COPIER_CUH

#include "kernels/algorithms/batched_copy/buffer.cuh"

/* A part of a lane's buffer. */
struct copy_part {
    ww_u32 offset, bytes;
};

/* One warp's shared memory. */
class warp_copier
{
    static constexpr ww_u32 NOWHERE = ~0U;

    /* The ranges that are not empty. Each is moved back by its start, so that adding a unit's
     * number among all gives its address. */
    ww_u64 sources[2 * WW_WARP], destinations[2 * WW_WARP];

    /* Fills those and this lane's `starts`, and returns the units of the whole warp. */
    template <class Unit, int PARTS>
    WW_INLINE ww_u32 lay_out(const copy_buffer &buffer, const copy_part (&parts)[PARTS],
                             ww_u32 (&starts)[PARTS])
    {
        ww_u32 own = 0, slot = 0;

#pragma unroll
        for (int i = 0; i < PARTS; i++) {
            own += parts[i].bytes / Unit::BYTES;
            slot += __popc(__ballot_sync(ALL_LANES, parts[i].bytes != 0) & ww_lower_lanes());
        }
        ww_u32 end = warp_inclusive_scan(own, ww::sum()), start = end - own;

        __syncwarp(); /* the previous copy is over */
#pragma unroll
        for (int i = 0; i < PARTS; i++) {
            ww_u64 shift = (ww_u64)parts[i].offset - start * Unit::BYTES;

            starts[i] = parts[i].bytes ? start : NOWHERE;
            if (parts[i].bytes) {
                sources[slot] = (ww_u64)buffer.from + shift;
                destinations[slot++] = (ww_u64)buffer.to + shift;
            }
            start += parts[i].bytes / Unit::BYTES;
        }
        __syncwarp();
        return __shfl_sync(ALL_LANES, end, WW_WARP - 1);
    }

    /* A bit for each range that starts among the 32 units from `first`. */
    template <int PARTS>
    static WW_INLINE ww_u32 marks_from(ww_u32 first, const ww_u32 (&starts)[PARTS])
    {
        ww_u32 own = 0;

#pragma unroll
        for (int i = 0; i < PARTS; i++)
            own |= __funnelshift_lc(0, 1, starts[i] - first); /* no bit for a shift past 31 */
        return ww_warp_or(own);
    }

  public:
    /* The whole warp calls it. Each lane has ROUNDS units in flight. */
    template <class Unit, ww_u32 ROUNDS, int PARTS>
    WW_INLINE void copy(const copy_buffer &buffer, const copy_part (&parts)[PARTS])
    {
        constexpr ww_u32 STRIDE = WW_WARP * Unit::BYTES;
        ww_u32 starts[PARTS], total = lay_out<Unit>(buffer, parts, starts);
        ww_u32 through_own_lane = ww_lower_lanes() * 2 + 1;
        int current = -1; /* the last range that started in an earlier round */

        for (ww_u32 first = 0; first < total; first += ROUNDS * WW_WARP) {
            ww_u32 own = first + lane(), slots[ROUNDS];
            ww_u64 offset = (ww_u64)own * Unit::BYTES;
            Unit units[ROUNDS];

#pragma unroll
            for (ww_u32 i = 0; i < ROUNDS; i++) {
                /* Rounds of bytes are cheap, and two of them overlap if no branch separates them.
                 */
                if (i && (Unit::BYTES > 1 || i % 2 == 0) && first + i * WW_WARP >= total)
                    break;
                ww_u32 marks = marks_from(first + i * WW_WARP, starts);

                slots[i] = current + __popc(marks & through_own_lane);
                current += __popc(marks);
                if (own + i * WW_WARP < total)
                    units[i].load((const ww_u8 *)(sources[slots[i]] + offset) + i * STRIDE);
            }
#pragma unroll
            for (ww_u32 i = 0; i < ROUNDS; i++)
                if (own + i * WW_WARP < total)
                    units[i].store((ww_u8 *)(destinations[slots[i]] + offset) + i * STRIDE);
        }
    }
};

#endif
