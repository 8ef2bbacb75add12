#include "kernels/common/tile_plan.h"

#include <inttypes.h>

#include "core/alloc.h"
#include "kernels/common/host_protocols.h"
#include "kernels/common/tile_policy.h"

enum {
    MAX_TILES = INT32_MAX, /* the most blocks in a grid */
    SCRATCH_ALIGNMENT = 128,
};

static uint64_t tiles_for(const ww_tile_policy *policy, uint64_t items)
{
    uint64_t tile_items = (uint64_t)ww_tile_policy_items(policy);

    return items / tile_items + (items % tile_items != 0);
}

static size_t state_bytes(const ww_tile_plan *plan, uint64_t tiles)
{
    size_t per_tile = !plan->kernel                           ? WW_HOST_STATUS_BYTES
                      : plan->policy.algorithm == WW_LOOKBACK ? WW_LOOKBACK_STATUS_BYTES
                                                              : WW_LOOKAHEAD_STATUS_BYTES;

    return WW_SCRATCH_HEADER_BYTES + tiles * per_tile;
}

static int choose_policy(ww_device *device, const ww_tile_problem *problem,
                         const ww_tile_policy *given, ww_tile_policy *policy, ww_err *err)
{
    ww_problem question = {problem->policy_type, &device->info, problem->type, problem->items,
                           WW_ALGORITHM_ANY};

    if (given)
        *policy = *given;
    if (given ? ww_policy_validate(problem->policy_type, policy, err)
              : ww_device_select(device, &question, policy, err))
        return -1;
    return ww_policy_check_device(problem->policy_type, policy->algorithm, &device->info, err);
}

static int load_kernel(ww_device *device, const ww_tile_problem *problem, ww_tile_plan *plan,
                       ww_err *err)
{
    const char *name = problem->policy_type->name;
    ww_buf source = {0};

    ww_buf_puts(&source, problem->typedefs);
    ww_policy_constants(problem->policy_type, &plan->policy, &source);
    ww_buf_printf(&source, "#include \"kernels/%s/kernel.cu\"\n", name);
    plan->kernel = ww_device_kernel(device, source.data, name, err);
    ww_buf_free(&source);
    return plan->kernel ? 0 : -1;
}

int ww_tile_plan_make(ww_device *device, const ww_tile_problem *problem,
                      const ww_tile_policy *policy, ww_tile_plan *plan, ww_err *err)
{
    *plan = (ww_tile_plan){.item_size = ww_type_size(problem->type), .items = problem->items};
    if (choose_policy(device, problem, policy, &plan->policy, err))
        return -1;
    /* An unaligned input can reach into one more tile. */
    uint64_t most_tiles = tiles_for(&plan->policy, problem->items) + 1;
    if (most_tiles > MAX_TILES)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "%" PRIu64 " items make more than %d of this policy's tiles",
                          problem->items, MAX_TILES);
    if (device->info.is_gpu && load_kernel(device, problem, plan, err))
        return -1;
    plan->scratch_bytes = state_bytes(plan, most_tiles) + SCRATCH_ALIGNMENT;
    return 0;
}

int ww_tile_plan_begin(ww_device *device, const ww_tile_plan *plan, const void *items,
                       void *scratch, size_t scratch_bytes, ww_tiled_input *input, ww_err *err)
{
    size_t skew = plan->kernel ? (uintptr_t)items % WW_VECTOR_BYTES : 0;

    if (!scratch || scratch_bytes < plan->scratch_bytes)
        return WW_FAIL(err, "'scratch' must hold %zu bytes, not %zu", plan->scratch_bytes,
                       scratch ? scratch_bytes : 0);
    input->base = (const void *)((uintptr_t)items - skew);
    input->begin = skew / plan->item_size;
    input->end = input->begin + plan->items;
    input->tiles = tiles_for(&plan->policy, input->end);
    input->scratch = (char *)scratch + -(uintptr_t)scratch % SCRATCH_ALIGNMENT;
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
        int per_sm = 0;

        if (device->ops->occupancy(device, plan->kernel, &launch, &per_sm, err))
            return -1;
        per_sm = WW_MIN(per_sm, plan->policy.lookahead.blocks_per_sm);
        launch.grid.x = WW_MIN(launch.grid.x, (unsigned)(per_sm * device->info.processors));
    }
    return ww_device_launch(device, plan->kernel, &launch, err);
}
