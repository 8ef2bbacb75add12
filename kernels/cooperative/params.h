/* What the host, the kernel and the CUB peer of a ww_coop_plan agree on. */
#ifndef WW_KERNELS_COOPERATIVE_PARAMS_H
#define WW_KERNELS_COOPERATIVE_PARAMS_H

#include <warpwatch/cooperative/constants.h>

#include "kernels/runtime/device/portable.h"

enum {
    WW_COOP_THREADS = 256,
    WW_COOP_CLUSTER_BLOCKS = 4,
};

typedef struct {
    const void *items;
    void *outputs;
    void *grid_scratch;
    ww_u32 repeats;
    ww_u64 zero; /* which the compiler cannot know */
} ww_coop_params;

#endif
