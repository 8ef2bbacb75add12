/* What a sample of the buffers suggests about them all. Only speed depends on it. */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_SAMPLE_CUH
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_SAMPLE_CUH

#include "kernels/algorithms/batched_copy/buffer.cuh"

/* Of the buffers that a warp would copy. Large ones count as empty. */
struct copy_sample {
    ww_u32 buffers, bytes;
    ww_u32 pairs;           /* of neighbours in the list */
    ww_u32 distant_pairs;   /* whose destinations are at least half a window apart */
    ww_u64 lowest, highest; /* destination */

    /* A whole warp calls it. Each lane reads a few neighbours in its own 32nd of the list. */
    static WW_INLINE copy_sample take(const ww_batched_copy_params &params, ww_u32 threshold)
    {
        constexpr ww_u32 NEIGHBOURS = 8;
        ww_u32 stretch = max((ww_u32)params.buffers / WW_WARP, NEIGHBOURS);
        /* The offset keeps the lanes out of step with a list that repeats itself. */
        ww_u32 first = lane() * stretch + lane() * lane() * 67 % (stretch - NEIGHBOURS + 1);
        copy_buffer buffers[NEIGHBOURS];
        copy_sample own = {0, 0, 0, 0, ~0ULL, 0};

#pragma unroll
        for (ww_u32 i = 0; i < NEIGHBOURS; i++)
            buffers[i] = copy_buffer::describe(params, first + i);
#pragma unroll
        for (ww_u32 i = 0; i < NEIGHBOURS; i++) {
            own.buffers += first + i < params.buffers;
            if (buffers[i].size && buffers[i].size <= threshold)
                own.add(buffers[i], i ? buffers[i - 1] : copy_buffer{}, params.window_bits - 1);
        }
        return own.of_warp();
    }

    WW_INLINE void add(const copy_buffer &buffer, const copy_buffer &previous, ww_u32 near_bits)
    {
        ww_u64 to = (ww_u64)buffer.to, other = (ww_u64)previous.to;

        bytes += (ww_u32)buffer.size;
        lowest = min(lowest, to);
        highest = max(highest, to);
        pairs += previous.size != 0;
        distant_pairs += previous.size && (max(to, other) - min(to, other)) >> near_bits;
    }

    WW_INLINE copy_sample of_warp() const
    {
        return {warp_reduce(buffers, ww::sum()),    warp_reduce(bytes, ww::sum()),
                warp_reduce(pairs, ww::sum()),      warp_reduce(distant_pairs, ww::sum()),
                warp_reduce(lowest, ww::minimum()), warp_reduce(highest, ww::maximum())};
    }

    /* How many buffers it takes to have that many bytes, rounded. */
    WW_INLINE ww_u32 buffers_for(ww_u32 wanted_bytes) const
    {
        return bytes ? (wanted_bytes * buffers + bytes / 2) / bytes : ~0U;
    }
};

#endif
