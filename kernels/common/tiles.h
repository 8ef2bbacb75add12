/* What the host and a kernel agree on for one pass over an array, tile by tile. */
#ifndef WW_KERNELS_COMMON_TILES_H
#define WW_KERNELS_COMMON_TILES_H

#include "kernels/runtime/device/portable.h"

enum {
    WW_WARP = 32,
    WW_VECTOR_BYTES = 16,
    WW_MAX_TILE_ITEMS = 1 << 16, /* so that a place in a tile fits 16 bits */

    /* Scratch memory is a header, and then one status for each tile. */
    WW_SCRATCH_HEADER_BYTES = 128,
    WW_STATUS_BYTES = 16,

    WW_MAX_INPUTS = 2,
    WW_MAX_OUTPUTS = 3,
};

/* How many pieces of that size it takes to hold `count`. */
WW_INLINE ww_u64 ww_pieces(ww_u64 count, ww_u64 size)
{
    return count / size + (count % size != 0);
}

/* The argument of every such kernel. Its algorithm says what the arrays and constants mean. */
typedef struct {
    const void *inputs[WW_MAX_INPUTS]; /* each has `items` elements */
    void *outputs[WW_MAX_OUTPUTS];
    ww_u64 *counts;
    ww_u64 constants[2]; /* each is an item, in the lowest bytes */
    ww_u64 items, tiles;
    void *scratch;
} ww_tile_params;

#endif
