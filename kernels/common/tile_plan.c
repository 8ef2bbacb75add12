#include "kernels/common/tile_plan.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/alloc.h"
#include "kernels/common/host_protocols.h"
#include "kernels/common/plan.h"
#include "kernels/common/tile_policy.h"

enum {
    MAX_TILES = INT32_MAX, /* the most blocks in a grid */
};

static uint64_t tiles_for(const ww_tile_policy *policy, uint64_t items)
{
    return ww_pieces(items, (uint64_t)ww_tile_policy_items(policy));
}

static size_t state_bytes(const ww_tile_plan *plan, uint64_t tiles)
{
    size_t per_tile = !plan->kernel                           ? WW_HOST_STATUS_BYTES
                      : plan->policy.algorithm == WW_LOOKBACK ? WW_LOOKBACK_STATUS_BYTES
                                                              : WW_LOOKAHEAD_STATUS_BYTES;

    return WW_SCRATCH_HEADER_BYTES + tiles * per_tile;
}

int ww_tile_plan_make(ww_device *device, const ww_tile_problem *problem,
                      const ww_tile_policy *policy, ww_tile_plan *plan, ww_err *err)
{
    const ww_policy_type *type = problem->policy_type;
    char folder[64];
    ww_variant variant = {folder, type, &plan->policy, problem->declarations};

    snprintf(folder, sizeof folder, "algorithms/%s", type->name);
    *plan = (ww_tile_plan){.item_size = ww_type_size(problem->type), .items = problem->items};
    if (ww_choose_policy(device, type, problem->type, problem->items, policy, &plan->policy, err))
        return -1;
    /* An unaligned input can reach into one more tile. */
    uint64_t most_tiles = tiles_for(&plan->policy, problem->items) + 1;
    if (most_tiles > MAX_TILES)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "%" PRIu64 " items make more than %d of this policy's tiles",
                          problem->items, MAX_TILES);
    if (device->info.is_gpu &&
        !(plan->kernel = ww_variant_kernel(device, &variant, "kernel.cu", type->name, err)))
        return -1;
    plan->scratch_bytes = state_bytes(plan, most_tiles) + WW_SCRATCH_ALIGNMENT;
    return 0;
}

int ww_tile_plan_begin(ww_device *device, const ww_tile_plan *plan, const void *items,
                       void *scratch, size_t scratch_bytes, ww_tiled_input *input, ww_err *err)
{
    size_t skew = plan->kernel ? (uintptr_t)items % WW_VECTOR_BYTES : 0;

    input->scratch = ww_claim_scratch(scratch, scratch_bytes, plan->scratch_bytes, err);
    if (!input->scratch)
        return -1;
    input->base = (const void *)((uintptr_t)items - skew);
    input->begin = skew / plan->item_size;
    input->end = input->begin + plan->items;
    input->tiles = tiles_for(&plan->policy, input->end);
    return ww_device_fill(device, input->scratch, 0, state_bytes(plan, input->tiles), err);
}

int ww_tile_plan_launch(ww_device *device, const ww_tile_plan *plan, const ww_tiled_input *input,
                        const void *params, ww_err *err)
{
    ww_launch launch = {.grid = {(unsigned)input->tiles},
                        .block = {(unsigned)ww_tile_policy_threads(&plan->policy)},
                        .args = (void *[]){(void *)params},
                        .shared_bytes = plan->kernel->shared_bytes,
                        .cooperative = plan->policy.algorithm == WW_LOOKAHEAD};

    if (launch.cooperative) {
        unsigned resident;

        if (ww_resident_blocks(device, plan->kernel, &launch, plan->policy.lookahead.blocks_per_sm,
                               &resident, err))
            return -1;
        launch.grid.x = WW_MIN(launch.grid.x, resident);
    }
    return ww_device_launch(device, plan->kernel, &launch, err);
}
