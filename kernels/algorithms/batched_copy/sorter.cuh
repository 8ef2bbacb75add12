/* A counting sort of the list of buffers by the window of memory that each destination lies in.
 *
 * Memory is written in sectors, and a sector that leaves the cache half written must first be read.
 * So scattered buffers cost several accesses each, however small they are. In the sorted list the
 * buffers of one window follow each other, and the cache gathers them into whole lines.
 *
 * Requires: a cooperative launch, a thread for each bin, and that block 0 has cleared the counters.
 */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_SORTER_CUH
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_SORTER_CUH

#include "kernels/algorithms/batched_copy/buffer.cuh"
#include "kernels/common/block_scan.cuh"
#include "kernels/common/grid_barrier.cuh"

/* A block's shared memory. */
class window_sorter
{
    static constexpr ww_u32 THREADS = WW_COPY_BINS;

    /* Larger tiles have longer runs for each bin. They need the shared memory of 8.0, 9.0 or 10.0.
     */
    static constexpr ww_u32 PER_THREAD = WW_THREADS_PER_SM == 2048 && __CUDA_ARCH__ >= 800 ? 8 : 4;
    static constexpr ww_u32 TILE = THREADS * PER_THREAD;

    ww_block_scan<ww_u32, ww::sum, THREADS> bin_scan;
    ww_u32 counts[WW_COPY_BINS];
    ww_u32 starts[WW_COPY_BINS]; /* of each bin's run in the tile */
    ww_u32 shifts[WW_COPY_BINS]; /* from there to its place in the sorted list */
    const ww_u8 *sources[TILE];
    ww_u8 *destinations[TILE];
    ww_size sizes[TILE];

    static WW_INLINE ww_u32 bin_of(const ww_batched_copy_params &params, const void *destination)
    {
        return (ww_u32)((ww_u64)destination >> params.window_bits) % WW_COPY_BINS;
    }

    /* Calls step(i, place) for this thread's places in the tile that starts at `first`. */
    template <class Step>
    static WW_INLINE void each_own(const ww_batched_copy_params &params, ww_u32 first, Step step)
    {
#pragma unroll
        for (ww_u32 i = 0; i < PER_THREAD; i++)
            if (first + i * THREADS + threadIdx.x < (ww_u32)params.buffers)
                step(i, i * THREADS + threadIdx.x);
    }

    WW_INLINE void count_tile(const ww_batched_copy_params &params, ww_u32 first)
    {
        void *to[PER_THREAD] = {};

        each_own(params, first,
                 [&](ww_u32 i, ww_u32 place) { to[i] = params.given.destinations[first + place]; });
        each_own(params, first,
                 [&](ww_u32 i, ww_u32) { atomicAdd(&counts[bin_of(params, to[i])], 1U); });
    }

    /* The count of this thread's bin, which starts again from zero. */
    WW_INLINE ww_u32 take_count()
    {
        ww_u32 count = counts[threadIdx.x];

        counts[threadIdx.x] = 0;
        return count;
    }

    /* Sorts a tile into shared memory, and reserves the places of its runs. Runs that are reserved
     * one after the other are written at about the same time, so they too meet in the cache. */
    WW_INLINE void stage_tile(const ww_batched_copy_params &params, ww_u32 first, ww_u32 bin_start)
    {
        copy_buffer buffers[PER_THREAD] = {};
        ww_u32 ranks[PER_THREAD] = {};

        each_own(params, first, [&](ww_u32 i, ww_u32 place) {
            buffers[i] = copy_buffer::describe(params, first + place);
        });
        each_own(params, first, [&](ww_u32 i, ww_u32) {
            ranks[i] = atomicAdd(&counts[bin_of(params, buffers[i].to)], 1U);
        });
        __syncthreads();
        ww_u32 count = take_count();
        ww_u32 placed = count ? atomicAdd(&params.counters->placed[threadIdx.x], count) : 0;
        ww_u32 start = starts[threadIdx.x] = bin_scan.scan(count).before;

        __syncthreads();
        each_own(params, first, [&](ww_u32 i, ww_u32) {
            ww_u32 place = starts[bin_of(params, buffers[i].to)] + ranks[i];

            sources[place] = buffers[i].from;
            destinations[place] = buffers[i].to;
            sizes[place] = buffers[i].size;
        });
        shifts[threadIdx.x] = bin_start + placed - start;
        __syncthreads();
    }

    WW_INLINE void write_tile(const ww_batched_copy_params &params, ww_u32 first) const
    {
        const ww_copy_list &sorted = params.sorted;

        each_own(params, first, [&](ww_u32, ww_u32 place) {
            ww_u32 index = place + shifts[bin_of(params, destinations[place])];

            ((const void **)sorted.sources)[index] = sources[place];
            ((void **)sorted.destinations)[index] = destinations[place];
            ((ww_size *)sorted.sizes)[index] = sizes[place];
        });
    }

  public:
    /* The whole grid calls it. */
    WW_INLINE void sort(const ww_batched_copy_params &params)
    {
        ww_u32 own_first = blockIdx.x * TILE, stride = gridDim.x * TILE;
        ww_u32 *total = &params.counters->totals[threadIdx.x];

        counts[threadIdx.x] = 0;
        __syncthreads();
        for (ww_u32 first = own_first; first < (ww_u32)params.buffers; first += stride)
            count_tile(params, first);
        ww_sync_grid();
        if (ww_u32 count = take_count())
            atomicAdd(total, count);
        ww_sync_grid();
        ww_u32 bin_start = bin_scan.scan(__ldcg(total)).before;

        for (ww_u32 first = own_first; first < (ww_u32)params.buffers; first += stride) {
            stage_tile(params, first, bin_start);
            write_tile(params, first);
        }
    }
};

#endif
