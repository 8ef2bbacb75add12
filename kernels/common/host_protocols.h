/* Lookback and lookahead on the host, where one thread does the work of a block. */
#ifndef WW_KERNELS_COMMON_HOST_PROTOCOLS_H
#define WW_KERNELS_COMMON_HOST_PROTOCOLS_H

#include "kernels/common/tiles.h"
#include "kernels/runtime/device/device.h"

enum {
    WW_HOST_STATUS_BYTES = 64 /* a cache line, so that neighbouring tiles share none */
};

/* The items from `begin` to `end`, and what is known of them. */
typedef struct {
    ww_u64 begin, end;
    ww_totals own;    /* once counted */
    ww_totals before; /* once resolved */
} ww_host_tile;

typedef struct {
    const void *params;
    ww_totals (*count)(const void *params, const ww_host_tile *tile);
    void (*emit)(const void *params, const ww_host_tile *tile);
    ww_totals (*combine)(ww_totals a, ww_totals b);
} ww_host_work;

/* Counts and emits every tile, and returns the totals of them all. */
ww_totals ww_host_pass(ww_device *device, const ww_tile_policy *policy, const ww_tiled_input *input,
                       const ww_host_work *work);

#endif
