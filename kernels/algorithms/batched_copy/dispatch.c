/* The public entry points: to the kernels, to the host version, or to CUB. */
#include <limits.h>
#include <stdio.h>

#include "core/base/alloc.h"
#include "kernels/algorithms/batched_copy/copy.h"
#include "kernels/common/host_protocols.h"
#include "kernels/common/plan.h"
#include "kernels/runtime/cuda/cub_module.h"
#include "kernels/runtime/device/types.h"

enum {
    /* Fewer are done before a survey could pay for its own time. */
    MIN_SURVEYED_BUFFERS = 1024,
    /* A sort pays from one buffer for each so many bytes of the L2 cache. */
    CACHE_BYTES_PER_BUFFER = 128,
    /* The cache also holds the sources, and the windows before and after. */
    WINDOWS_IN_CACHE = 4,
};

/* Scratch memory has the header, the statuses or counters, the queue and the sorted list. */
typedef struct {
    ww_batched_copy_policy policy;
    ww_spread_policy spread;
    const ww_kernel *surveyor, *copier, *spreader; /* NULL where they do not run */
    uint32_t batch_buffers;                        /* at most */
    size_t state_bytes;                            /* before the queue */
    size_t list_stride; /* between the arrays of the sorted list, or 0 for no list */
    size_t scratch_bytes;
} copy_plan;

static int load_kernels(ww_device *device, const ww_batched_copy_args *args, copy_plan *plan,
                        ww_err *err)
{
    char typedefs[64];
    bool looks_back = plan->policy.algorithm == WW_LOOKBACK;
    ww_survey_policy surveyed = {plan->policy.lookahead.group_bytes, plan->spread.threshold};
    ww_variant copy = {"algorithms/batched_copy", &ww_batched_copy_policy_type, &plan->policy,
                       typedefs};
    ww_variant spread = {copy.folder, &ww_spread_policy_type, &plan->spread, typedefs};
    ww_variant survey = {copy.folder, &ww_survey_policy_type, &surveyed, typedefs};

    snprintf(typedefs, sizeof typedefs, "typedef %s ww_size;\n", ww_type_builtin(args->size_type));
    if (!looks_back && args->buffers >= MIN_SURVEYED_BUFFERS &&
        !(plan->surveyor =
              ww_variant_kernel(device, &survey, "survey.cu", "batched_copy_survey", err)))
        return -1;
    if (!(plan->copier = ww_variant_kernel(
              device, &copy, looks_back ? "lookback.cu" : "lookahead.cu", "batched_copy", err)) ||
        !(plan->spreader =
              ww_variant_kernel(device, &spread, "spread.cu", "batched_copy_spread", err)))
        return -1;
    return 0;
}

/* The bytes of an array that has 8 for each buffer, up to where the next one can start. */
static size_t array_bytes(uint64_t buffers)
{
    return ww_pieces(buffers * sizeof(uint64_t), WW_SCRATCH_ALIGNMENT) * WW_SCRATCH_ALIGNMENT;
}

static int make_plan(ww_device *device, const ww_batched_copy_args *args,
                     const ww_batched_copy_policy *policy, copy_plan *plan, ww_err *err)
{
    const ww_small_buffer_policy *small = &plan->policy.lookback.small_buffer;
    const ww_device_info *info = &device->info;

    *plan = (copy_plan){.state_bytes = WW_SCRATCH_HEADER_BYTES};
    if (ww_choose_policy(device, &ww_batched_copy_policy_type, args->size_type, args->buffers,
                         policy, &plan->policy, err))
        return -1;
    plan->spread = ww_spread_policy_of(&plan->policy);
    if (plan->policy.algorithm == WW_LOOKBACK) {
        size_t per_batch = info->is_gpu ? 2 * WW_STATUS_BYTES : WW_HOST_STATUS_BYTES;

        plan->batch_buffers = (uint32_t)(small->threads_per_block * small->buffers_per_thread);
        plan->state_bytes += ww_pieces(args->buffers, plan->batch_buffers) * per_batch;
    } else {
        plan->batch_buffers = (uint32_t)plan->policy.lookahead.buffers_per_warp;
        plan->state_bytes += sizeof(ww_copy_counters);
        if (info->is_gpu && args->buffers >= info->cache_bytes / CACHE_BYTES_PER_BUFFER)
            plan->list_stride = array_bytes(args->buffers);
    }
    plan->scratch_bytes = plan->state_bytes + array_bytes(args->buffers) + WW_SCRATCH_ALIGNMENT;
    if (plan->list_stride)
        plan->scratch_bytes +=
            2 * plan->list_stride + args->buffers * ww_type_size(args->size_type);
    return info->is_gpu ? load_kernels(device, args, plan, err) : 0;
}

static ww_batched_copy_params lay_out(const ww_batched_copy_args *args, const copy_plan *plan,
                                      char *scratch)
{
    char *state = scratch + WW_SCRATCH_HEADER_BYTES, *queue = scratch + plan->state_bytes;
    size_t stride = plan->list_stride;
    ww_batched_copy_params params = {
        .given = {args->sources, args->destinations, args->sizes},
        .buffers = args->buffers,
        .batch_buffers = plan->batch_buffers,
        .batches = ww_pieces(args->buffers, plan->batch_buffers),
        .header = (ww_copy_header *)scratch,
        .queue = (ww_copy_entry *)queue,
        .statuses = state,
        .counters = (ww_copy_counters *)state,
    };

    if (stride)
        params.sorted = (ww_copy_list){(const void **)(queue + stride),
                                       (void **)(queue + 2 * stride), queue + 3 * stride};
    return params;
}

static ww_launch launch_of(const ww_kernel *kernel, int threads, void **args)
{
    return (ww_launch){.grid = {1},
                       .block = {(unsigned)threads},
                       .args = args,
                       .shared_bytes = kernel->shared_bytes};
}

static int launch_lookback(ww_device *device, const copy_plan *plan, ww_batched_copy_params *params,
                           ww_err *err)
{
    ww_launch launch = launch_of(plan->copier, plan->policy.lookback.small_buffer.threads_per_block,
                                 (void *[]){params});

    launch.grid.x = params->batches;
    return ww_device_launch(device, plan->copier, &launch, err);
}

/* Unless it may sort, one block without shared memory is enough. */
static int launch_survey(ww_device *device, const copy_plan *plan, ww_batched_copy_params *params,
                         ww_err *err)
{
    ww_launch launch = launch_of(plan->surveyor, WW_COPY_BINS, (void *[]){params});

    while (device->info.cache_bytes / WINDOWS_IN_CACHE >> params->window_bits > 1)
        params->window_bits++;
    launch.cooperative = plan->list_stride != 0;
    launch.shared_bytes = launch.cooperative ? launch.shared_bytes : 0;
    if (launch.cooperative &&
        ww_resident_blocks(device, plan->surveyor, &launch, INT_MAX, &launch.grid.x, err))
        return -1;
    return ww_device_launch(device, plan->surveyor, &launch, err);
}

static int launch_lookahead(ww_device *device, const copy_plan *plan,
                            ww_batched_copy_params *params, ww_err *err)
{
    const ww_batched_copy_lookahead_policy *policy = &plan->policy.lookahead;
    ww_launch launch = launch_of(plan->copier, policy->threads_per_block, (void *[]){params});
    unsigned warps_per_block = (unsigned)policy->threads_per_block / WW_WARP, resident;

    if (ww_resident_blocks(device, plan->copier, &launch, policy->blocks_per_sm, &resident, err))
        return -1;
    launch.grid.x = WW_MIN(resident, ww_pieces(params->buffers, warps_per_block));
    params->warps = launch.grid.x * warps_per_block;
    if (plan->surveyor && launch_survey(device, plan, params, err))
        return -1;
    return ww_device_launch(device, plan->copier, &launch, err);
}

/* Only the GPU knows how much is queued, so the grid is what it holds at once. */
static int launch_spread(ww_device *device, const copy_plan *plan, ww_batched_copy_params *params,
                         ww_err *err)
{
    ww_launch launch =
        launch_of(plan->spreader, plan->spread.threads_per_block, (void *[]){params});

    if (ww_resident_blocks(device, plan->spreader, &launch, INT_MAX, &launch.grid.x, err))
        return -1;
    return ww_device_launch(device, plan->spreader, &launch, err);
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
    if (!scratch || (!plan.surveyor && ww_device_fill(device, scratch, 0, plan.state_bytes, err)))
        return -1;
    ww_batched_copy_params params = lay_out(args, &plan, scratch);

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
