/* The last kernel under either algorithm: spreads the queued buffers over the grid.
 *
 * Blocks draw tiles from a counter, so that together they sweep through memory in order. A block
 * asks for its next tile before it copies the current one. */
#include "kernels/algorithms/batched_copy/buffer.cuh"

constexpr ww_u32 THREADS = ww_policy::threads_per_block, TILE_BYTES = ww_policy::tile_bytes;
constexpr ww_u32 LINE_BYTES = 128;

struct shared_type {
    ww_u64 next_tiles[2]; /* one is written while the other may still be read */
};

/* The entry that has the tile, from `low` on. The lanes try 32 places at a time. */
WW_INLINE ww_u32 find_entry(const ww_copy_entry *queue, ww_u32 low, ww_u32 end, ww_u32 tile)
{
    /* Every entry has a tile, which bounds how far on it can be. */
    ww_u32 count = min(end - low, tile - __ldg(&queue[low].first_tile) + 1);

    while (count > 1) {
        ww_u32 step = (count + WW_WARP - 1) / WW_WARP, place = lane() * step;
        bool has_begun = place < count && __ldg(&queue[low + place].first_tile) <= tile;
        ww_u32 skipped = (__popc(__ballot_sync(ALL_LANES, has_begun)) - 1) * step;

        low += skipped;
        count = min(count - skipped, step);
    }
    return low;
}

/* A tile is a stretch of the body. The last one, which has the least of that, takes the ends. */
WW_INLINE void copy_tile(const copy_buffer &buffer, ww_u32 tile)
{
    auto cut = copy_cut<ww_size>::of<LINE_BYTES>(buffer);
    ww_size start = (ww_size)tile * TILE_BYTES;

    if (start < cut.body)
        copy_range<copy_vector, THREADS, ww_policy::bytes_per_thread / WW_VECTOR_BYTES>(
            buffer.to + cut.head + start, buffer.from + cut.head + start,
            (ww_u32)min(cut.body - start, (ww_size)TILE_BYTES), threadIdx.x);
    if (buffer.size - start <= TILE_BYTES)
        copy_ends<THREADS>(buffer, cut, threadIdx.x);
}

WW_SHARED_TYPE(shared_type)

extern "C" __global__ void __launch_bounds__(THREADS)
    batched_copy_spread(const ww_batched_copy_params params)
{
    shared_type &shared = *(shared_type *)ww_shared_memory();
    ww_u64 queued = params.header->queued;
    ww_u32 entries = (ww_u32)(queued >> 32), tiles = (ww_u32)queued, entry = 0;
    bool is_sorted = params.header->is_sorted;

    for (ww_u64 step = 0, tile = blockIdx.x; tile < tiles; step++) {
        ww_u64 drawn = threadIdx.x ? 0 : atomicAdd(&params.header->next_tile, 1ULL);

        entry = find_entry(params.queue, entry, entries, (ww_u32)tile);
        copy_tile(copy_buffer::describe(params, __ldg(&params.queue[entry].buffer), is_sorted),
                  (ww_u32)tile - __ldg(&params.queue[entry].first_tile));
        if (threadIdx.x == 0)
            shared.next_tiles[step % 2] = gridDim.x + drawn;
        __syncthreads();
        tile = shared.next_tiles[step % 2];
    }
}
