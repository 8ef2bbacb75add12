/* Lookback and lookahead on the host, where one thread does the work of a block. */
#ifndef WW_KERNELS_COMMON_HOST_PROTOCOLS_H
#define WW_KERNELS_COMMON_HOST_PROTOCOLS_H

#include <warpwatch/operator.h>

#include "kernels/common/tiles.h"
#include "kernels/runtime/device/device.h"

enum {
    WW_HOST_STATUS_BYTES = 64 /* a cache line, so that neighbouring tiles share none */
};

/* A total, as a ww_pair is on a GPU (totals.cuh). */
typedef struct {
    uint64_t count;
    ww_value value;
} ww_total;

/* How an earlier total and a later one combine: the counts add up, and the values go by `op`. In a
 * segmented total, a later count that is not 0 discards the earlier value. */
typedef struct {
    ww_type type;
    ww_operator op;
    bool is_segmented;
} ww_total_kind;

/* The items from `begin` to `end`, and what is known of them. */
typedef struct {
    ww_u64 begin, end;
    ww_total own;    /* once counted */
    ww_total before; /* once resolved */
} ww_host_tile;

typedef struct {
    const void *args;
    ww_total_kind total;
    ww_total (*count)(const void *args, const ww_host_tile *tile);
    void (*emit)(const void *args, const ww_host_tile *tile);
} ww_host_work;

/* Counts and emits every tile, and returns the total of them all. Of `params` it uses the items,
 * the tiles and the scratch memory, which is zero. */
ww_total ww_host_pass(ww_device *device, const ww_tile_policy *policy, const ww_tile_params *params,
                      const ww_host_work *work);

#endif
