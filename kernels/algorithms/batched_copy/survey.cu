/* The kernel before the copies under lookahead. The host never sees the buffers, so this one looks
 * at a sample, sizes the warps' batches, and sorts the list where that pays. It also clears the
 * scratch memory, in place of a memset.
 *
 * Every block takes the same sample, so all decide alike.
 *
 * Requires: a thread for each bin. If there is room for a sorted list, it also needs its shared
 * memory and a cooperative launch. */
#include "kernels/algorithms/batched_copy/sample.cuh"
#include "kernels/algorithms/batched_copy/sorter.cuh"

/* A warp copies this much as soon as less, so smaller batches would only crowd the counters. */
constexpr ww_u32 MIN_BATCH_BYTES = 512;

/* The ends of larger buffers are too small a part of them to be worth a sort. */
constexpr ww_u32 MAX_SORTED_MEAN = 2048;

/* A sort gains where neighbours in the list are far apart in memory, and the buffers together
 * nearly fill their range. Windows that share a bin are written at the same time, so the range may
 * have few for each. */
WW_INLINE bool is_worth_sorting(const ww_batched_copy_params &params, const copy_sample &sample)
{
    ww_u64 bytes = params.buffers * sample.bytes / sample.buffers;
    ww_u64 range = sample.highest - sample.lowest;

    return params.sorted.sources && 2 * sample.distant_pairs > sample.pairs &&
           sample.bytes <= MAX_SORTED_MEAN * sample.pairs && range <= bytes + bytes / 2 &&
           range >> params.window_bits <= 2 * WW_COPY_BINS;
}

/* Small batches keep the warps' work within a narrow range of memory, and give every warp some. */
WW_INLINE ww_u32 batch_for(const ww_batched_copy_params &params, const copy_sample &sample)
{
    ww_u32 share = ((ww_u32)params.buffers + params.warps - 1) / params.warps;
    ww_u32 most = min(params.batch_buffers, sample.buffers_for(ww_policy::group_bytes));

    return max(min(most, max(share, sample.buffers_for(MIN_BATCH_BYTES))), 1U);
}

WW_INLINE void clear(ww_copy_counters *counters)
{
    counters->totals[threadIdx.x] = counters->placed[threadIdx.x] = 0;
    if (threadIdx.x < WW_COPY_DEALERS)
        counters->dealt[threadIdx.x][0] = 0;
}

WW_SHARED_TYPE(window_sorter)

extern "C" __global__ void WW_RESIDENT_BOUNDS(WW_COPY_BINS, 2)
    batched_copy_survey(const ww_batched_copy_params params)
{
    bool sorts = false;

    if (blockIdx.x == 0)
        clear(params.counters);
    if (warp() == 0) {
        copy_sample sample = copy_sample::take(params, ww_policy::threshold);

        sorts = is_worth_sorting(params, sample);
        if (lane() == 0 && blockIdx.x == 0)
            *params.header = {0, 0, 0, batch_for(params, sample), sorts};
    }
    if (__syncthreads_or(sorts))
        ((window_sorter *)ww_shared_memory())->sort(params);
}
