/* What the host and a kernel agree on for one pass over an array, tile by tile. */
#ifndef WW_KERNELS_COMMON_TILES_H
#define WW_KERNELS_COMMON_TILES_H

#include "kernels/runtime/device/portable.h"

enum {
    WW_WARP = 32,
    WW_VECTOR_BYTES = 16,
    WW_MAX_TILE_ITEMS = 1 << 16, /* so that a place in a tile fits 16 bits */

    /* Scratch memory is a header, then one status for each tile; all zero at launch. */
    WW_SCRATCH_HEADER_BYTES = 128,
    WW_LOOKBACK_STATUS_BYTES = 16,
    WW_LOOKAHEAD_STATUS_BYTES = 8,
};

/* What tiles tell later tiles: two numbers below 2^62, whose meaning the algorithm gives. It also
 * says how to combine them, in any order, with zero as the identity. */
typedef struct {
    ww_u64 first, second;
} ww_totals;

/* How many pieces of that size it takes to hold `count`. */
WW_INLINE ww_u64 ww_pieces(ww_u64 count, ww_u64 size)
{
    return count / size + (count % size != 0);
}

/* The way to combine totals that are both counts. */
WW_INLINE ww_totals ww_add_totals(ww_totals a, ww_totals b)
{
    ww_totals both = {a.first + b.first, a.second + b.second};

    return both;
}

/* Tiles are cut from `base`, the input's address rounded down to a whole vector, so that they are
 * aligned wherever the input starts. Only the items from `begin` to `end` exist. */
typedef struct {
    const void *base;
    ww_u64 begin, end;
    ww_u64 tiles;
    void *scratch;
} ww_tiled_input;

#endif
