/* The copies of small buffers under lookback: one batch of buffers for each block.
 *
 * Small buffers are copied byte by byte by the threads of the warp that read their descriptors.
 * Medium ones are listed in shared memory, and each is copied by a warp. Large ones are queued in
 * input order: one chain (chain.cuh) finds their places in the queue, and another their first
 * tiles.
 *
 * Requires: the header and the statuses are zero at launch, and there is one block for each batch.
 */
#include "kernels/algorithms/batched_copy/warp_copier.cuh"
#include "kernels/common/block_scan.cuh"
#include "kernels/common/chain.cuh"

constexpr ww_u32 THREADS = ww_policy::small_buffer_threads_per_block, WARPS = THREADS / WW_WARP;
constexpr ww_u32 PER_THREAD = ww_policy::small_buffer_buffers_per_thread;
constexpr ww_u32 BATCH = THREADS * PER_THREAD;
constexpr ww_u32 TILE_BYTES = ww_policy::small_buffer_block_level_tile_size;
constexpr ww_u32 VECTORS_IN_FLIGHT = 2;

WW_INLINE constexpr int bits_for(ww_u32 number)
{
    return number ? 1 + bits_for(number / 2) : 0;
}

/* The counts of medium and of large buffers share a word, so that one scan serves both. */
constexpr int COUNTER_BITS = !ww_policy::small_buffer_prefer_pow2_bits ? bits_for(BATCH)
                             : bits_for(BATCH) <= 8                    ? 8
                                                                       : 16;
constexpr ww_u32 ONE_MEDIUM = 1, ONE_LARGE = 1U << COUNTER_BITS;

using entry_chain_type = WW_CHAIN(ww_u32, ww::sum, small_buffer_buffer_lookback_delay);
using tile_chain_type = WW_CHAIN(ww_u32, ww::sum, small_buffer_block_lookback_delay);

struct shared_type {
    warp_copier copiers[WARPS];
    ww_block_scan<ww_u32, ww::sum, THREADS> counter_scan, tile_scan;
    ww_u16 medium_places[BATCH];
    ww_u32 batch, entries_before, tiles_before;
};

WW_INLINE bool is_large(const copy_buffer &buffer)
{
    return buffer.size > ww_policy::small_buffer_block_level_threshold;
}

WW_INLINE bool is_small(const copy_buffer &buffer)
{
    return buffer.size <= ww_policy::small_buffer_warp_level_threshold;
}

/* A warp publishes the batch's count, and leaves in `before` that of all earlier batches. */
template <class Chain>
WW_INLINE void resolve(const Chain &chain, ww_u32 batch, ww_u32 own, ww_u32 &before)
{
    if (lane() == 0)
        chain.publish_own(batch, own);
    ww_u32 earlier = chain.look_back(batch);
    if (lane() == 0) {
        chain.publish_prefix(batch, earlier, own);
        before = earlier;
    }
}

class batch_copier
{
    const ww_batched_copy_params &params;
    shared_type &shared;
    ww_u32 batch;
    copy_buffer buffers[PER_THREAD];
    ww_scanned<ww_u32> counters, tiles;

    WW_INLINE ww_u32 index_of(ww_u32 place) const
    {
        return batch * BATCH + place;
    }

    WW_INLINE void classify()
    {
        ww_u32 own_counters = 0, own_tiles = 0;

#pragma unroll
        for (ww_u32 i = 0; i < PER_THREAD; i++)
            buffers[i] = copy_buffer::describe(params, index_of(i * THREADS + threadIdx.x));
#pragma unroll
        for (ww_u32 i = 0; i < PER_THREAD; i++) {
            own_counters += is_large(buffers[i])   ? ONE_LARGE
                            : is_small(buffers[i]) ? 0
                                                   : ONE_MEDIUM;
            own_tiles += is_large(buffers[i]) ? ww_copy_tiles(buffers[i].size, TILE_BYTES) : 0;
        }
        counters = shared.counter_scan.scan(own_counters);
        tiles = shared.tile_scan.scan(own_tiles);
    }

    WW_INLINE void look_back() const
    {
        entry_chain_type entry_chain(params.statuses);
        tile_chain_type tile_chain(params.statuses + (ww_u64)params.batches * WW_STATUS_BYTES);

        if (warp() == 0)
            resolve(entry_chain, batch, counters.total / ONE_LARGE, shared.entries_before);
        if (warp() == WARPS - 1)
            resolve(tile_chain, batch, tiles.total, shared.tiles_before);
    }

    WW_INLINE void copy_small_and_list_medium() const
    {
        ww_u32 listed = counters.before % ONE_LARGE;

#pragma unroll
        for (ww_u32 i = 0; i < PER_THREAD; i++) {
            copy_part whole[] = {{0, is_small(buffers[i]) ? (ww_u32)buffers[i].size : 0}};

            shared.copiers[warp()].copy<copy_byte, ww_policy::small_buffer_bytes_per_thread>(
                buffers[i], whole);
            if (!is_small(buffers[i]) && !is_large(buffers[i]))
                shared.medium_places[listed++] = (ww_u16)(i * THREADS + threadIdx.x);
        }
    }

    WW_INLINE void queue_large() const
    {
        ww_u32 entry = shared.entries_before + counters.before / ONE_LARGE;
        ww_u32 tile = shared.tiles_before + tiles.before;

#pragma unroll
        for (ww_u32 i = 0; i < PER_THREAD; i++) {
            if (is_large(buffers[i])) {
                params.queue[entry++] = {index_of(i * THREADS + threadIdx.x), tile};
                tile += ww_copy_tiles(buffers[i].size, TILE_BYTES);
            }
        }
        if (batch + 1 == params.batches && threadIdx.x == THREADS - 1)
            params.header->queued = ww_copy_queue_size(entry, tile);
    }

    WW_INLINE void copy_medium() const
    {
        for (ww_u32 i = warp(); i < counters.total % ONE_LARGE; i += WARPS) {
            copy_buffer buffer = copy_buffer::describe(params, index_of(shared.medium_places[i]));
            auto cut = copy_cut<ww_u32>::of<WW_VECTOR_BYTES>(buffer);

            copy_range<copy_vector, WW_WARP, VECTORS_IN_FLIGHT>(
                buffer.to + cut.head, buffer.from + cut.head, cut.body, lane());
            copy_ends<WW_WARP>(buffer, cut, lane());
        }
    }

  public:
    WW_INLINE explicit batch_copier(const ww_batched_copy_params &given)
        : params(given), shared(*(shared_type *)ww_shared_memory())
    {
    }

    WW_INLINE void run()
    {
        batch = ww_take_tile((ww_u32 *)&params.header->next_batch, shared.batch);
        classify();
        look_back();
        copy_small_and_list_medium();
        __syncthreads();
        queue_large();
        copy_medium();
    }
};

WW_SHARED_TYPE(shared_type)

extern "C" __global__ void __launch_bounds__(THREADS)
    batched_copy(const ww_batched_copy_params params)
{
    batch_copier(params).run();
}
