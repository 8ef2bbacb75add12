/* What the host and the kernels of rle_encode agree on. */
#ifndef WW_KERNELS_ALGORITHMS_RLE_ENCODE_PARAMS_H
#define WW_KERNELS_ALGORITHMS_RLE_ENCODE_PARAMS_H

#include "kernels/common/tiles.h"

typedef struct {
    ww_tiled_input input;
    void *unique_keys;
    void *run_lengths;
    ww_u64 *run_count;
} ww_rle_params;

/* A run belongs to the tile that holds its last item. Totals are the number of runs, and the
 * position just after the last of them, or 0 while there is none. */
WW_INLINE ww_totals ww_rle_combine(ww_totals a, ww_totals b)
{
    ww_totals both = {a.first + b.first, a.second > b.second ? a.second : b.second};

    return both;
}

#endif
