/* From a call of a tile algorithm to its kernel, its host version, its reference or CUB. */
#include <inttypes.h>
#include <stdio.h>

#include "core/base/alloc.h"
#include "kernels/common/plan.h"
#include "kernels/common/tile_algorithm.h"
#include "kernels/runtime/cuda/cub_module.h"

enum {
    MAX_TILES = INT32_MAX, /* the most blocks in a grid */
    NAME_BYTES = 64,
};

typedef struct {
    ww_tile_policy policy;
    const ww_kernel *kernel; /* NULL on the host */
    uint64_t tiles;
    size_t state_bytes; /* the header and the statuses */
} tile_plan;

static int check_arrays(const ww_array_arg *arrays, int count, ww_err *err)
{
    for (const ww_array_arg *array = arrays; array < arrays + count; array++)
        if (array->name &&
            ww_check_pointer(array->name, array->data, ww_type_size(array->type), err))
            return -1;
    return 0;
}

static int check_pointers(const ww_tile_call *call, ww_err *err)
{
    if (check_arrays(&call->counts, 1, err))
        return -1;
    if (call->items && (check_arrays(call->inputs, WW_MAX_INPUTS, err) ||
                        check_arrays(call->outputs, WW_MAX_OUTPUTS, err)))
        return -1;
    return 0;
}

/* A selector sees only the first input's type, so a wide second input can make its tiles too large.
 * Halving them keeps a thread's share of that input as many vectors as with a type half as wide. */
static void shrink_to_fit(const ww_device *device, const ww_tile_call *call, size_t work_bytes,
                          ww_tile_policy *policy)
{
    int *items = policy->algorithm == WW_LOOKBACK ? &policy->lookback.items_per_thread
                                                  : &policy->lookahead.items_per_thread;
    size_t item_bytes = ww_type_size(call->inputs[0].type) + ww_type_size(call->inputs[1].type);

    while (*items > 1 && !ww_tile_policy_may_fit(policy, &device->info, item_bytes, work_bytes))
        *items /= 2;
}

static int make_plan(ww_device *device, ww_tile_request request, const ww_tile_call *call,
                     const ww_tile_policy *policy, tile_plan *plan, ww_err *err)
{
    const ww_policy_type *type = request.policy_type;
    char folder[NAME_BYTES];
    ww_variant variant = {folder, type, &plan->policy, call->declarations.data};

    if (ww_choose_policy(device, type, call->inputs[0].type, call->items, policy, &plan->policy,
                         err))
        return -1;
    if (!policy && call->inputs[1].name)
        shrink_to_fit(device, call, request.algorithm->work_bytes, &plan->policy);
    plan->tiles = ww_pieces(call->items, (uint64_t)ww_tile_policy_items(&plan->policy));
    if (plan->tiles > MAX_TILES)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "%" PRIu64 " items make more than %d of this policy's tiles", call->items,
                          MAX_TILES);
    plan->state_bytes =
        WW_SCRATCH_HEADER_BYTES +
        plan->tiles * (device->info.is_gpu ? WW_STATUS_BYTES : WW_HOST_STATUS_BYTES);
    snprintf(folder, sizeof folder, "algorithms/%s", type->name);
    if (device->info.is_gpu &&
        !(plan->kernel = ww_variant_kernel(device, &variant, "kernel.cu", type->name, err)))
        return -1;
    return 0;
}

static int launch_kernel(ww_device *device, const tile_plan *plan, ww_tile_params *params,
                         ww_err *err)
{
    ww_launch launch = {.grid = {(unsigned)plan->tiles},
                        .block = {(unsigned)ww_tile_policy_threads(&plan->policy)},
                        .args = (void *[]){params},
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

static int execute(ww_device *device, ww_tile_request request, const ww_tile_call *call,
                   const tile_plan *plan, ww_err *err)
{
    ww_tile_params params = {
        .inputs = {call->inputs[0].data, call->inputs[1].data},
        .outputs = {(void *)call->outputs[0].data, (void *)call->outputs[1].data,
                    (void *)call->outputs[2].data},
        .counts = (ww_u64 *)call->counts.data,
        .constants = {call->constants[0].u64, call->constants[1].u64},
        .items = call->items,
        .tiles = plan->tiles,
    };
    bool clears_itself = plan->kernel && plan->policy.algorithm == WW_LOOKAHEAD;

    if (!call->items)
        return params.counts ? ww_device_fill(device, params.counts, 0,
                                              call->count_elements * sizeof *params.counts, err)
                             : 0;
    params.scratch = ww_claim_scratch(request.scratch, request.scratch_bytes,
                                      plan->state_bytes + WW_SCRATCH_ALIGNMENT, err);
    if (!params.scratch ||
        (!clears_itself && ww_device_fill(device, params.scratch, 0, plan->state_bytes, err)))
        return -1;
    if (plan->kernel)
        return launch_kernel(device, plan, &params, err);
    ww_host_work work = {request.args, call->total, request.algorithm->count,
                         request.algorithm->emit};
    ww_host_pass(device, &plan->policy, &params, &work);
    return 0;
}

int ww_tile_run(ww_device *device, ww_tile_request request, const ww_tile_policy *policy,
                size_t *wanted_bytes, ww_err *err)
{
    ww_tile_call call = {0};
    tile_plan plan = {0};
    int rc = request.algorithm->describe(request.args, device->info.is_gpu, &call, err) ||
             (!wanted_bytes && check_pointers(&call, err)) ||
             make_plan(device, request, &call, policy, &plan, err) ||
             (!wanted_bytes && execute(device, request, &call, &plan, err));

    if (!rc && wanted_bytes)
        *wanted_bytes = plan.state_bytes + WW_SCRATCH_ALIGNMENT;
    ww_buf_free(&call.declarations);
    return rc ? -1 : 0;
}

int ww_tile_run_cub(ww_device *device, ww_tile_request request, size_t *wanted_bytes, ww_err *err)
{
    ww_tile_call call = {0};
    char name[NAME_BYTES];
    int rc = request.algorithm->describe(request.args, true, &call, err);

    ww_buf_free(&call.declarations);
    if (rc || (!wanted_bytes &&
               (check_pointers(&call, err) || ww_cub_check_scratch(request.scratch, err))))
        return -1;
    if (call.items > INT32_MAX)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "the CUB peer takes fewer than 2^31 items");
    snprintf(name, sizeof name, "ww_cub_%s", request.policy_type->name);
    return ww_cub_call(device, name, request.args, wanted_bytes, err);
}

int ww_tile_run_reference(ww_tile_request request, ww_err *err)
{
    ww_tile_call call = {0};
    int rc =
        request.algorithm->describe(request.args, false, &call, err) || check_pointers(&call, err);

    ww_buf_free(&call.declarations);
    if (!rc)
        request.algorithm->reference(request.args);
    return rc ? -1 : 0;
}
