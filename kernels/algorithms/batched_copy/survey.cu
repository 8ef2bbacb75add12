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

/* The ends of larger buffers are too small a part of them to be worth a sort. */
constexpr ww_u32 MAX_SORTED_MEAN = 2048;

/* A smaller range stays in the cache in any order. In a larger one, more than two windows would
 * share a bin, and be written at the same time. */
constexpr ww_u32 MIN_WINDOWS = 3, MAX_WINDOWS = 2 * WW_COPY_BINS;

/* A sort gains where most buffers are far from their neighbours in the list, and yet they together
 * nearly fill their range. A few streams that take turns are not far in that sense. */
WW_INLINE bool is_worth_sorting(const ww_batched_copy_params &params, const copy_sample &sample)
{
    ww_u64 range = sample.highest - sample.lowest, windows = range >> params.window_bits;

    return params.sorted.sources && 8 * sample.strays > 5 * sample.buffers &&
           sample.bytes <= MAX_SORTED_MEAN * sample.buffers && windows >= MIN_WINDOWS &&
           windows <= MAX_WINDOWS &&
           2 * range * sample.buffers <= 3 * params.buffers * sample.bytes;
}

/* Small batches keep the warps' work within a narrow range of memory, and give every warp some. But
 * large buffers are only queued, with one atomic addition for each batch, so there few are better.
 */
WW_INLINE ww_u32 batch_for(const ww_batched_copy_params &params, const copy_sample &sample)
{
    ww_u32 share = ((ww_u32)params.buffers + params.warps - 1) / params.warps;
    ww_u32 most = min(params.batch_buffers, sample.buffers_for(ww_policy::group_bytes));

    return 2 * sample.large > sample.buffers ? most : min(most, share);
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
