/* What the host and the kernels of batched_copy agree on. */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_PARAMS_H
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_PARAMS_H

#include "kernels/common/tiles.h"

enum {
    WW_COPY_BINS = 512,   /* of the sort */
    WW_COPY_DEALERS = 32, /* counters that hand out batches; a single one could not keep up */
};

/* The arrays that describe the buffers. */
typedef struct {
    const void *const *sources;
    void *const *destinations;
    const void *sizes;
} ww_copy_list;

/* The start of scratch memory. Its counters are zero before the copies. */
typedef struct {
    ww_u64 next_batch; /* the counter from which a lookback's blocks take their batches */
    ww_u64 queued;     /* as ww_copy_queue_size makes it */
    ww_u64 next_tile;
    ww_u32 batch_buffers; /* what the survey chose; 0 means 1 */
    ww_u32 is_sorted;     /* whether the copies and the queue use `sorted` in place of `given` */
} ww_copy_header;

/* What follows the header under lookahead. */
typedef struct {
    ww_u32 dealt[WW_COPY_DEALERS][32]; /* each counter has a cache line to itself */
    ww_u32 totals[WW_COPY_BINS], placed[WW_COPY_BINS];
} ww_copy_counters;

/* A large buffer in the queue. All their tiles are numbered in the queue's order. */
typedef struct {
    ww_u32 buffer, first_tile;
} ww_copy_entry;

typedef struct {
    ww_copy_list given;
    ww_u64 buffers;
    ww_u32 batch_buffers; /* what a lookback's block takes at once, or a lookahead's warp at most */
    ww_u32 batches;
    ww_copy_header *header;
    ww_copy_entry *queue;

    /* Under lookback. */
    char *statuses; /* those of one chain and then those of the other */

    /* Under lookahead. */
    ww_copy_counters *counters;
    ww_copy_list sorted; /* in scratch memory, or NULL where there are too few buffers to sort */
    ww_u32 warps;        /* that copy */
    ww_u32 window_bits;  /* the sort's windows have 2^window_bits bytes */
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
