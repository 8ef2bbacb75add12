/* From a problem and a ww_tile_policy to a launch: what algorithms that work tile by tile share. */
#ifndef WW_KERNELS_COMMON_TILE_PLAN_H
#define WW_KERNELS_COMMON_TILE_PLAN_H

#include "kernels/common/tiles.h"
#include "kernels/runtime/device/device.h"

typedef struct {
    const ww_policy_type *policy_type; /* its name is the kernel's, and its folder's */
    ww_type type;
    uint64_t items;
    const char *declarations; /* CUDA source that goes before the kernel's */
} ww_tile_problem;

typedef struct {
    ww_tile_policy policy;
    size_t item_size;
    uint64_t items;
    const ww_kernel *kernel; /* NULL on the host */
    size_t scratch_bytes;
} ww_tile_plan;

/* With a NULL policy, asks the device's selector. */
int ww_tile_plan_make(ww_device *device, const ww_tile_problem *problem,
                      const ww_tile_policy *policy, ww_tile_plan *plan, ww_err *err);

/* Cuts an input of at least one item into tiles, and zeroes the scratch memory. */
int ww_tile_plan_begin(ww_device *device, const ww_tile_plan *plan, const void *items,
                       void *scratch, size_t scratch_bytes, ww_tiled_input *input, ww_err *err);

/* `params` is the kernel's argument, which holds `input`. */
int ww_tile_plan_launch(ww_device *device, const ww_tile_plan *plan, const ww_tiled_input *input,
                        const void *params, ww_err *err);

#endif
