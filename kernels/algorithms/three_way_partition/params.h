/* What the host and the kernels of three_way_partition agree on. */
#ifndef WW_KERNELS_ALGORITHMS_THREE_WAY_PARTITION_PARAMS_H
#define WW_KERNELS_ALGORITHMS_THREE_WAY_PARTITION_PARAMS_H

#include "kernels/common/tiles.h"

/* Totals are the items in the first part and in the second. The third follows from the position. */
typedef struct {
    ww_tiled_input input;
    ww_u64 bounds[2]; /* each is an item, in the lowest bytes */
    void *parts[3];
    ww_u64 *counts;
} ww_partition_params;

#endif
