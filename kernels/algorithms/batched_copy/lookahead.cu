/* The copies of small buffers under lookahead: resident warps that never wait for each other.
 *
 * A batch has at most one buffer for each lane. A warp's first batches are fixed, and it draws the
 * others from a counter, so that the warps move through the list together. Dealer d of D hands out
 * every Dth batch. While a warp copies one batch, with several loads ahead of each store, the next
 * one's descriptors are on their way to its registers; with `prefetch_bytes`, that batch's data is
 * on its way to L2 as well. Large buffers need no particular order in the queue, so one atomic
 * addition reserves their entries and their tiles, in place of a look back.
 *
 * Requires: the grid has `warps` warps, and survey.cu has run or the header and the counters are
 * zero. */
#include "kernels/algorithms/batched_copy/warp_copier.cuh"

constexpr ww_u32 THREADS = ww_policy::threads_per_block, WARPS = THREADS / WW_WARP;

/* The body starts on a sector, so that each sector is written by one instruction. */
constexpr ww_u32 SECTOR_BYTES = 32;
constexpr ww_u32 PREFETCH_STRIDE = 64;

/* The batches whose descriptors are held or on the way. Data can be fetched only once they arrive.
 */
constexpr ww_u32 AHEAD = ww_policy::prefetch_bytes ? 2 : 1;

struct shared_type {
    warp_copier copiers[WARPS];
};

WW_INLINE void prefetch(const copy_buffer &buffer)
{
#pragma unroll
    for (int at = 0; at < ww_policy::prefetch_bytes; at += PREFETCH_STRIDE)
        if (at < buffer.size)
            ww_prefetch(buffer.from + at);
}

WW_INLINE void queue_large(const ww_batched_copy_params &params, ww_u32 index, ww_u64 size)
{
    ww_u32 tiles = ww_copy_tiles(size, ww_policy::block_level_tile_size);
    ww_u32 through_own = warp_inclusive_scan(tiles, ww::sum()),
           lanes = __ballot_sync(ALL_LANES, size != 0);
    ww_u64 before = 0;

    if (lane() == WW_WARP - 1)
        before = atomicAdd(&params.header->queued, ww_copy_queue_size(__popc(lanes), through_own));
    before = __shfl_sync(ALL_LANES, before, WW_WARP - 1);
    if (size)
        params.queue[(before >> 32) + __popc(lanes & ww_lower_lanes())] = {
            index, (ww_u32)before + through_own - tiles};
}

/* Ends and bodies are copied in separate passes, and share cache lines. So the batch is taken in
 * groups of lanes whose bytes are still in the cache for the second. */
WW_INLINE void copy_in_groups(warp_copier &copier, const copy_buffer &buffer)
{
    ww_u32 size = (ww_u32)buffer.size, width = WW_WARP;
    auto cut = size > ww_policy::vector_threshold ? copy_cut<ww_u32>::of<SECTOR_BYTES>(buffer)
                                                  : copy_cut<ww_u32>{size, 0, 0};

    for (ww_u32 bytes = warp_reduce(size, ww::sum()); bytes > ww_policy::group_bytes && width > 1;
         bytes /= 2)
        width /= 2;
    for (ww_u32 first = 0; first < WW_WARP; first += width) {
        auto own = lane() - first < width ? cut : copy_cut<ww_u32>{};
        copy_part ends[] = {{0, own.head}, {own.head + own.body, own.tail}};
        copy_part body[] = {{own.head, own.body}};

        if (!__ballot_sync(ALL_LANES, own.head + own.body != 0))
            continue;
        copier.copy<copy_vector, ww_policy::vectors_per_thread>(buffer, body);
        copier.copy<copy_byte, ww_policy::bytes_per_thread>(buffer, ends);
    }
}

/* Up to a mean of `vector_threshold`, the vectors would save less than it costs to find them. */
WW_INLINE bool is_tiny(const copy_buffer &buffer, ww_u32 batch_buffers)
{
    constexpr ww_u32 TOO_LARGE = ww_policy::vector_threshold * WW_WARP + 1;
    bool counts = buffer.size < TOO_LARGE && buffer.size <= ww_policy::block_level_threshold;

    return warp_reduce(counts ? (ww_u32)buffer.size : TOO_LARGE, ww::sum()) <=
           ww_policy::vector_threshold * batch_buffers;
}

/* Among large buffers few warps have anything to copy, and the GPU would wait for those. So a batch
 * that has a large buffer queues its medium ones too. */
WW_INLINE void copy_batch(const ww_batched_copy_params &params, ww_u32 batch_buffers, ww_u32 index,
                          copy_buffer buffer)
{
    warp_copier &copier = ((shared_type *)ww_shared_memory())->copiers[warp()];

    if (is_tiny(buffer, batch_buffers)) {
        copy_part whole[] = {{0, (ww_u32)buffer.size}};

        copier.copy<copy_byte, ww_policy::bytes_per_thread>(buffer, whole);
        return;
    }
    if (__ballot_sync(ALL_LANES, buffer.size > ww_policy::block_level_threshold)) {
        bool is_queued = buffer.size > ww_policy::block_level_threshold / 4;

        queue_large(params, index, is_queued ? buffer.size : 0);
        buffer.size = is_queued ? 0 : buffer.size;
    }
    copy_in_groups(copier, buffer);
}

/* A warp's next batches: the current one, and those that it has drawn. */
class batch_stream
{
    const ww_batched_copy_params &params;
    const ww_u32 batch_buffers, dealers;
    const bool is_sorted;
    ww_u32 dealer, firsts[AHEAD + 1]; /* the number of each batch's first buffer */
    copy_buffer buffers[AHEAD + 1];

    /* This lane's buffer in a batch, or a number that no buffer has. */
    WW_INLINE ww_u32 index_in(ww_u32 i) const
    {
        return lane() < batch_buffers ? firsts[i] + lane() : ~0U;
    }

    WW_INLINE void step()
    {
        /* The compiler would merge an atomicAdd with those of other lanes, and wait for its result
         * at once. It leaves atomicInc alone, whose limit is never reached. */
        ww_u32 dealt = lane() ? 0 : atomicInc(params.counters->dealt[dealer], ~1U);

        buffers[AHEAD] = copy_buffer::describe(params, index_in(AHEAD), is_sorted);
        prefetch(buffers[1]);
        /* A write of a few bytes is faster if their line is already in L2. */
        if (is_sorted && buffers[0].size)
            ww_prefetch(buffers[0].to);
        copy_batch(params, batch_buffers, index_in(0), buffers[0]);
#pragma unroll
        for (ww_u32 i = 0; i < AHEAD; i++) {
            buffers[i] = buffers[i + 1];
            firsts[i] = firsts[i + 1];
        }
        dealt = __shfl_sync(ALL_LANES, dealt, 0);
        firsts[AHEAD] = ((AHEAD + 1) * params.warps + dealt * dealers + dealer) * batch_buffers;
    }

  public:
    WW_INLINE explicit batch_stream(const ww_batched_copy_params &given)
        : params(given), batch_buffers(max(params.header->batch_buffers, 1U)),
          dealers(min(params.warps, (ww_u32)WW_COPY_DEALERS)), is_sorted(params.header->is_sorted)
    {
        /* The shuffle shows the compiler that a warp never splits at the loop. */
        ww_u32 own = __shfl_sync(ALL_LANES, blockIdx.x * WARPS + warp(), 0);

        /* Each dealer has warps from all over the GPU, so that none falls behind. */
        dealer = (own + own / WW_COPY_DEALERS) % WW_COPY_DEALERS;
#pragma unroll
        for (ww_u32 i = 0; i <= AHEAD; i++)
            firsts[i] = (own + i * params.warps) * batch_buffers;
#pragma unroll
        for (ww_u32 i = 0; i < AHEAD; i++)
            buffers[i] = copy_buffer::describe(params, index_in(i), is_sorted);
    }

    WW_INLINE void copy_all()
    {
        while (firsts[0] < (ww_u32)params.buffers)
            step();
    }
};

WW_SHARED_TYPE(shared_type)

extern "C" __global__ void WW_RESIDENT_BOUNDS(THREADS, ww_policy::blocks_per_sm)
    batched_copy(const ww_batched_copy_params params)
{
    batch_stream(params).copy_all();
}
