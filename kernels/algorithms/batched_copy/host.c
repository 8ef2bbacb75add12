/* Batched copy on the host, in the kernels' two steps: threads copy the small buffers and queue the
 * large ones, and then share out the queue's tiles. */
#include <string.h>

#include "core/base/alloc.h"
#include "kernels/algorithms/batched_copy/copy.h"
#include "kernels/common/host_protocols.h"
#include "kernels/runtime/host/host_device.h"

enum {
    CACHE_LINE = 64
};

typedef struct {
    const ww_batched_copy_args *args;
    const ww_batched_copy_params *params;
    ww_spread_policy spread;
    uint64_t prefetch_bytes;
} copy_job;

/* The entries and the tiles that these buffers add to the queue. */
static ww_total count_large(const void *context, const ww_host_tile *batch)
{
    const copy_job *job = context;
    ww_total totals = {0, {.u64 = 0}};

    for (ww_u64 i = batch->begin; i < batch->end; i++) {
        uint64_t size = ww_buffer_size(job->args, i);

        if (size > (uint64_t)job->spread.threshold) {
            totals.count++;
            totals.value.u64 += ww_copy_tiles(size, job->spread.tile_bytes);
        }
    }
    return totals;
}

static void copy_or_queue(const void *context, const ww_host_tile *batch)
{
    const copy_job *job = context;
    ww_total next = batch->before;

    for (ww_u64 i = batch->begin; i < batch->end; i++) {
        uint64_t size = ww_buffer_size(job->args, i);

        if (size > (uint64_t)job->spread.threshold) {
            job->params->queue[next.count++] = (ww_copy_entry){(ww_u32)i, (ww_u32)next.value.u64};
            next.value.u64 += ww_copy_tiles(size, job->spread.tile_bytes);
        } else if (size) {
            memcpy(job->args->destinations[i], job->args->sources[i], size);
        }
    }
}

/* One chain carries both counts here, so it has only the first of the two delays. */
static void run_lookback(ww_device *device, const copy_job *job,
                         const ww_small_buffer_policy *small)
{
    const ww_batched_copy_params *params = job->params;
    ww_tile_policy policy = {WW_LOOKBACK,
                             .lookback = {small->threads_per_block, small->buffers_per_thread,
                                          .lookback_delay = small->buffer_lookback_delay}};
    ww_tile_params tiles = {
        .items = params->buffers, .tiles = params->batches, .scratch = params->header};
    ww_total all = ww_host_pass(device, &policy, &tiles,
                                &(ww_host_work){job, {WW_U64, WW_SUM}, count_large, copy_or_queue});

    params->header->queued = ww_copy_queue_size(all.count, all.value.u64);
}

static void prefetch(const copy_job *job, ww_u64 begin, ww_u64 end)
{
    for (ww_u64 i = begin; i < end; i++) {
        uint64_t bytes = WW_MIN(ww_buffer_size(job->args, i), job->prefetch_bytes);

        for (uint64_t at = 0; at < bytes; at += CACHE_LINE) {
            __builtin_prefetch((const char *)job->args->sources[i] + at);
            __builtin_prefetch((char *)job->args->destinations[i] + at, 1);
        }
    }
}

/* Each thread takes one stretch of the buffers, since neighbours often share cache lines. */
static void run_lookahead(void *context, int thread, int threads)
{
    const copy_job *job = context;
    const ww_batched_copy_params *params = job->params;
    ww_u64 end = params->buffers * (thread + 1) / threads;
    ww_host_tile batch = {.end = params->buffers * thread / threads};

    while (batch.end < end) {
        batch = (ww_host_tile){batch.end, WW_MIN(batch.end + params->batch_buffers, end)};
        prefetch(job, batch.end, WW_MIN(batch.end + params->batch_buffers, end));
        ww_total large = count_large(job, &batch);
        if (large.count) {
            ww_u64 before = __atomic_fetch_add(&params->header->queued,
                                               ww_copy_queue_size(large.count, large.value.u64),
                                               __ATOMIC_RELAXED);

            batch.before = (ww_total){before >> 32, {.u64 = (ww_u32)before}};
        }
        copy_or_queue(job, &batch);
    }
}

static void spread(void *context, int thread, int threads)
{
    const copy_job *job = context;
    ww_copy_header *header = job->params->header;
    const ww_copy_entry *entry = job->params->queue, *last = entry + (header->queued >> 32) - 1;
    ww_u64 tiles = (ww_u32)header->queued, tile_bytes = (ww_u64)job->spread.tile_bytes;

    (void)thread, (void)threads;
    for (ww_u64 tile;
         (tile = __atomic_fetch_add(&header->next_tile, 1, __ATOMIC_RELAXED)) < tiles;) {
        while (entry < last && entry[1].first_tile <= tile)
            entry++;
        ww_u64 start = (tile - entry->first_tile) * tile_bytes;

        memcpy((char *)job->args->destinations[entry->buffer] + start,
               (const char *)job->args->sources[entry->buffer] + start,
               WW_MIN(tile_bytes, ww_buffer_size(job->args, entry->buffer) - start));
    }
}

void ww_batched_copy_on_host(ww_device *device, const ww_batched_copy_args *args,
                             const ww_batched_copy_policy *policy,
                             const ww_batched_copy_params *params)
{
    copy_job job = {args, params, ww_spread_policy_of(policy),
                    (uint64_t)policy->lookahead.prefetch_bytes};

    if (policy->algorithm == WW_LOOKBACK)
        run_lookback(device, &job, &policy->lookback.small_buffer);
    else
        ww_host_run(device, params->batches, run_lookahead, &job);
    if (params->header->queued)
        ww_host_run(device, (ww_u32)params->header->queued, spread, &job);
}
