/* The public entry points: to the kernels, to the host version, or to CUB. */
#include <limits.h>
#include <stdio.h>

#include "core/base/alloc.h"
#include "kernels/algorithms/batched_copy/copy.h"
#include "kernels/common/host_protocols.h"
#include "kernels/common/plan.h"
#include "kernels/runtime/cuda/cub_module.h"
#include "kernels/runtime/device/types.h"

typedef struct {
    ww_batched_copy_policy policy;
    ww_spread_policy spread;
    const ww_kernel *first, *second; /* NULL on the host */
    uint32_t batch_buffers;          /* at most */
    size_t state_bytes;              /* the header and the statuses, which the queue follows */
    size_t scratch_bytes;
} copy_plan;

static int load_kernels(ww_device *device, ww_type size_type, copy_plan *plan, ww_err *err)
{
    char typedefs[64];
    ww_variant first = {"algorithms/batched_copy", &ww_batched_copy_policy_type, &plan->policy,
                        typedefs};
    ww_variant second = {first.folder, &ww_spread_policy_type, &plan->spread, typedefs};
    const char *file = plan->policy.algorithm == WW_LOOKBACK ? "lookback.cu" : "lookahead.cu";

    snprintf(typedefs, sizeof typedefs, "typedef %s ww_size;\n", ww_type_builtin(size_type));
    if (!(plan->first = ww_variant_kernel(device, &first, file, "batched_copy", err)) ||
        !(plan->second =
              ww_variant_kernel(device, &second, "spread.cu", "batched_copy_spread", err)))
        return -1;
    return 0;
}

static int make_plan(ww_device *device, const ww_batched_copy_args *args,
                     const ww_batched_copy_policy *policy, copy_plan *plan, ww_err *err)
{
    const ww_small_buffer_policy *small = &plan->policy.lookback.small_buffer;

    *plan = (copy_plan){.state_bytes = WW_SCRATCH_HEADER_BYTES};
    if (ww_choose_policy(device, &ww_batched_copy_policy_type, args->size_type, args->buffers,
                         policy, &plan->policy, err))
        return -1;
    plan->spread = ww_spread_policy_of(&plan->policy);
    if (plan->policy.algorithm == WW_LOOKBACK) {
        size_t per_batch = device->info.is_gpu ? 2 * WW_STATUS_BYTES : WW_HOST_STATUS_BYTES;

        plan->batch_buffers = (uint32_t)(small->threads_per_block * small->buffers_per_thread);
        plan->state_bytes += ww_pieces(args->buffers, plan->batch_buffers) * per_batch;
    } else {
        plan->batch_buffers = (uint32_t)plan->policy.lookahead.buffers_per_warp;
    }
    plan->scratch_bytes =
        plan->state_bytes + args->buffers * sizeof(ww_copy_entry) + WW_SCRATCH_ALIGNMENT;
    return device->info.is_gpu ? load_kernels(device, args->size_type, plan, err) : 0;
}

static ww_launch launch_of(const ww_kernel *kernel, int threads, void **args)
{
    return (ww_launch){
        .block = {(unsigned)threads}, .args = args, .shared_bytes = kernel->shared_bytes};
}

static int launch_lookback(ww_device *device, const copy_plan *plan, ww_batched_copy_params *params,
                           ww_err *err)
{
    ww_launch launch = launch_of(plan->first, plan->policy.lookback.small_buffer.threads_per_block,
                                 (void *[]){params});

    launch.grid.x = params->batches;
    return ww_device_launch(device, plan->first, &launch, err);
}

/* Where there are few buffers, a warp takes fewer at once, so that every warp has some. */
static int launch_lookahead(ww_device *device, const copy_plan *plan,
                            ww_batched_copy_params *params, ww_err *err)
{
    const ww_batched_copy_lookahead_policy *policy = &plan->policy.lookahead;
    ww_launch launch = launch_of(plan->first, policy->threads_per_block, (void *[]){params});
    uint64_t warps_per_block = (uint64_t)policy->threads_per_block / WW_WARP;
    unsigned resident;

    if (ww_resident_blocks(device, plan->first, &launch, policy->blocks_per_sm, &resident, err))
        return -1;
    params->batch_buffers =
        WW_MIN(params->batch_buffers, ww_pieces(params->buffers, resident * warps_per_block));
    params->batches = ww_pieces(params->buffers, params->batch_buffers);
    launch.grid.x = WW_MIN(resident, ww_pieces(params->batches, warps_per_block));
    return ww_device_launch(device, plan->first, &launch, err);
}

/* Only the GPU knows how much is queued, so the grid is what it holds at once. */
static int launch_spread(ww_device *device, const copy_plan *plan, ww_batched_copy_params *params,
                         ww_err *err)
{
    ww_launch launch = launch_of(plan->second, plan->spread.threads_per_block, (void *[]){params});

    if (ww_resident_blocks(device, plan->second, &launch, INT_MAX, &launch.grid.x, err))
        return -1;
    return ww_device_launch(device, plan->second, &launch, err);
}

int ww_batched_copy_prepare(ww_device *device, const ww_batched_copy_args *args,
                            const ww_batched_copy_policy *policy, size_t *scratch_bytes,
                            ww_err *err)
{
    copy_plan plan;

    if (ww_batched_copy_check_problem(args, err) || make_plan(device, args, policy, &plan, err))
        return -1;
    *scratch_bytes = plan.scratch_bytes;
    return 0;
}

int ww_batched_copy(ww_device *device, const ww_batched_copy_args *args,
                    const ww_batched_copy_policy *policy, ww_err *err)
{
    copy_plan plan;

    if (ww_batched_copy_check_args(args, err) || make_plan(device, args, policy, &plan, err))
        return -1;
    if (!args->buffers)
        return 0;
    char *scratch = ww_claim_scratch(args->scratch, args->scratch_bytes, plan.scratch_bytes, err);
    if (!scratch || ww_device_fill(device, scratch, 0, plan.state_bytes, err))
        return -1;
    ww_batched_copy_params params = {
        .sources = args->sources,
        .destinations = args->destinations,
        .sizes = args->sizes,
        .buffers = args->buffers,
        .batch_buffers = plan.batch_buffers,
        .batches = ww_pieces(args->buffers, plan.batch_buffers),
        .header = (ww_copy_header *)scratch,
        .statuses = scratch + WW_SCRATCH_HEADER_BYTES,
        .queue = (ww_copy_entry *)(scratch + plan.state_bytes),
    };
    if (!device->info.is_gpu) {
        ww_batched_copy_on_host(device, args, &plan.policy, &params);
        return 0;
    }
    if (plan.policy.algorithm == WW_LOOKBACK ? launch_lookback(device, &plan, &params, err)
                                             : launch_lookahead(device, &plan, &params, err))
        return -1;
    return launch_spread(device, &plan, &params, err);
}

int ww_batched_copy_cub_prepare(ww_device *device, const ww_batched_copy_args *args,
                                size_t *scratch_bytes, ww_err *err)
{
    if (ww_batched_copy_check_problem(args, err))
        return -1;
    return ww_cub_call(device, "ww_cub_batched_copy", args, scratch_bytes, err);
}

int ww_batched_copy_cub(ww_device *device, const ww_batched_copy_args *args, ww_err *err)
{
    if (ww_batched_copy_check_args(args, err) || ww_cub_check_scratch(args->scratch, err))
        return -1;
    return ww_cub_call(device, "ww_cub_batched_copy", args, NULL, err);
}
