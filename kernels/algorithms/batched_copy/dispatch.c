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

/* Where the parts of scratch memory start. The header comes first. */
typedef struct {
    size_t state;                        /* the statuses or the counters */
    size_t queue;                        /* all before it must be zero for the copies */
    size_t sources, destinations, sizes; /* of the sorted list */
    size_t end;
} scratch_layout;

typedef struct {
    ww_batched_copy_policy policy;
    ww_spread_policy spread;
    const ww_kernel *surveyor, *copier, *spreader; /* NULL where they do not run */
    uint32_t batch_buffers;                        /* at most */
    bool may_sort;
    scratch_layout layout;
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

static size_t add_part(scratch_layout *layout, size_t bytes)
{
    size_t start = layout->end;

    layout->end += ww_pieces(bytes, WW_SCRATCH_ALIGNMENT) * WW_SCRATCH_ALIGNMENT;
    return start;
}

static scratch_layout lay_out(const ww_batched_copy_args *args, size_t state_bytes, bool may_sort)
{
    scratch_layout layout = {.end = WW_SCRATCH_HEADER_BYTES};
    uint64_t sorted = may_sort ? args->buffers : 0;

    layout.state = add_part(&layout, state_bytes);
    layout.queue = add_part(&layout, args->buffers * sizeof(ww_copy_entry));
    layout.sources = add_part(&layout, sorted * sizeof *args->sources);
    layout.destinations = add_part(&layout, sorted * sizeof *args->destinations);
    layout.sizes = add_part(&layout, sorted * ww_type_size(args->size_type));
    return layout;
}

static int make_plan(ww_device *device, const ww_batched_copy_args *args,
                     const ww_batched_copy_policy *policy, copy_plan *plan, ww_err *err)
{
    const ww_small_buffer_policy *small = &plan->policy.lookback.small_buffer;
    const ww_device_info *info = &device->info;
    size_t state_bytes;

    *plan = (copy_plan){0};
    if (ww_choose_policy(device, &ww_batched_copy_policy_type, args->size_type, args->buffers,
                         policy, &plan->policy, err))
        return -1;
    plan->spread = ww_spread_policy_of(&plan->policy);
    if (plan->policy.algorithm == WW_LOOKBACK) {
        size_t per_batch = info->is_gpu ? 2 * WW_STATUS_BYTES : WW_HOST_STATUS_BYTES;

        plan->batch_buffers = (uint32_t)(small->threads_per_block * small->buffers_per_thread);
        state_bytes = ww_pieces(args->buffers, plan->batch_buffers) * per_batch;
    } else {
        plan->batch_buffers = (uint32_t)plan->policy.lookahead.buffers_per_warp;
        state_bytes = info->is_gpu ? sizeof(ww_copy_counters) : 0;
        plan->may_sort =
            info->is_gpu && args->buffers >= info->cache_bytes / CACHE_BYTES_PER_BUFFER;
    }
    plan->layout = lay_out(args, state_bytes, plan->may_sort);
    plan->scratch_bytes = plan->layout.end + WW_SCRATCH_ALIGNMENT;
    return info->is_gpu ? load_kernels(device, args, plan, err) : 0;
}

static ww_batched_copy_params params_for(const ww_batched_copy_args *args, const copy_plan *plan,
                                         char *scratch)
{
    const scratch_layout *at = &plan->layout;
    ww_batched_copy_params params = {
        .given = {args->sources, args->destinations, args->sizes},
        .buffers = args->buffers,
        .batch_buffers = plan->batch_buffers,
        .batches = ww_pieces(args->buffers, plan->batch_buffers),
        .header = (ww_copy_header *)scratch,
        .queue = (ww_copy_entry *)(scratch + at->queue),
        .statuses = scratch + at->state,
        .counters = (ww_copy_counters *)(scratch + at->state),
    };

    if (plan->may_sort)
        params.sorted = (ww_copy_list){(const void **)(scratch + at->sources),
                                       (void **)(scratch + at->destinations), scratch + at->sizes};
    return params;
}

static ww_launch launch_of(const ww_kernel *kernel, int threads, void **args)
{
    return (ww_launch){
        .block = {(unsigned)threads}, .args = args, .shared_bytes = kernel->shared_bytes};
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
    launch.cooperative = plan->may_sort;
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
    if (!scratch || (!plan.surveyor && ww_device_fill(device, scratch, 0, plan.layout.queue, err)))
        return -1;
    ww_batched_copy_params params = params_for(args, &plan, scratch);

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
