/* What a sample of the buffers suggests about them all. Only speed depends on it. */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_SAMPLE_CUH
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_SAMPLE_CUH

#include "kernels/algorithms/batched_copy/buffer.cuh"

struct copy_sample {
    static constexpr ww_u32 NEIGHBOURS = 8; /* that a lane reads */
    static constexpr ww_u32 REGIONS = 8;    /* in a window of the sort */

    ww_u32 buffers, large;

    /* Of those that are neither large nor empty. */
    ww_u32 bytes;
    ww_u32 strays;          /* with no earlier neighbour in the same region of memory */
    ww_u64 lowest, highest; /* destination */

    /* A whole warp calls it. Each lane reads a few neighbours in its own 32nd of the list. */
    static WW_INLINE copy_sample take(const ww_batched_copy_params &params, ww_u32 threshold)
    {
        ww_u32 stretch = max((ww_u32)params.buffers / WW_WARP, NEIGHBOURS);
        /* The offset keeps the lanes out of step with a list that repeats itself. */
        ww_u32 first = lane() * stretch + (lane() + 1) * 2654435761U % (stretch - NEIGHBOURS + 1);
        copy_buffer buffers[NEIGHBOURS];
        ww_u32 regions[NEIGHBOURS];
        copy_sample own = {0, 0, 0, 0, ~0ULL, 0};

#pragma unroll
        for (ww_u32 i = 0; i < NEIGHBOURS; i++)
            buffers[i] = copy_buffer::describe(params, first + i);
#pragma unroll
        for (ww_u32 i = 0; i < NEIGHBOURS; i++) {
            bool is_stray = true;

            regions[i] = (ww_u32)((ww_u64)buffers[i].to * REGIONS >> params.window_bits);
#pragma unroll
            for (ww_u32 earlier = 0; earlier < i; earlier++)
                is_stray &= regions[earlier] != regions[i];
            own.buffers += first + i < params.buffers;
            own.large += buffers[i].size > threshold;
            if (buffers[i].size && buffers[i].size <= threshold)
                own.add(buffers[i], is_stray);
        }
        return own.of_warp();
    }

    WW_INLINE void add(const copy_buffer &buffer, bool is_stray)
    {
        bytes += (ww_u32)buffer.size;
        strays += is_stray;
        lowest = min(lowest, (ww_u64)buffer.to);
        highest = max(highest, (ww_u64)buffer.to);
    }

    WW_INLINE copy_sample of_warp() const
    {
        return {warp_reduce(buffers, ww::sum()),    warp_reduce(large, ww::sum()),
                warp_reduce(bytes, ww::sum()),      warp_reduce(strays, ww::sum()),
                warp_reduce(lowest, ww::minimum()), warp_reduce(highest, ww::maximum())};
    }

    /* How many buffers it takes to have that many bytes, rounded. */
    WW_INLINE ww_u32 buffers_for(ww_u32 wanted_bytes) const
    {
        return bytes ? (wanted_bytes * buffers + bytes / 2) / bytes : ~0U;
    }
};

#endif
