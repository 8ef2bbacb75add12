/* What the host and the kernels of batched_copy agree on. */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_PARAMS_H
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_PARAMS_H

#include "kernels/common/tiles.h"

/* The start of scratch memory; zero at launch. */
typedef struct {
    ww_u64 next_batch; /* the counter from which a lookback's blocks take their batches */
    ww_u64 queued;     /* as ww_copy_queue_size makes it */
    ww_u64 next_tile;
} ww_copy_header;

/* A large buffer in the queue. All their tiles are numbered in the queue's order. */
typedef struct {
    ww_u32 buffer, first_tile;
} ww_copy_entry;

typedef struct {
    const void *const *sources;
    void *const *destinations;
    const void *sizes;
    ww_u64 buffers;
    ww_u32 batch_buffers; /* how many a lookback's block, or a lookahead's warp, takes at once */
    ww_u32 batches;
    ww_copy_header *header;
    char *statuses; /* under lookback, those of one chain and then those of the other */
    ww_copy_entry *queue;
} ww_batched_copy_params;

/* Entries and tiles in one word, so that one atomic addition reserves both in the same order. */
WW_INLINE ww_u64 ww_copy_queue_size(ww_u64 entries, ww_u64 tiles)
{
    return entries << 32 | tiles;
}

WW_INLINE ww_u32 ww_copy_tiles(ww_u64 size, ww_u32 tile_bytes)
{
    return (ww_u32)ww_pieces(size, tile_bytes);
}

#endif
