/* The public entry points: to a kernel, to the host version, or to CUB. */
#include <stdio.h>

#include "kernels/algorithms/rle_encode/rle.h"
#include "kernels/common/tile_plan.h"
#include "kernels/common/tile_policy.h"
#include "kernels/runtime/cuda/cub_module.h"
#include "kernels/runtime/device/types.h"

static bool may_fit(const void *policy, const ww_problem *problem)
{
    return ww_tile_policy_may_fit(policy, problem, sizeof(ww_u16)); /* a tail's place */
}

const ww_policy_type ww_rle_encode_policy_type = {
    "rle_encode", sizeof(ww_rle_encode_policy), .check = ww_tile_policy_check,
    .blocks = ww_tile_policy_blocks, .may_fit = may_fit};

static int make_plan(ww_device *device, const ww_rle_encode_args *args,
                     const ww_rle_encode_policy *policy, ww_tile_plan *plan, ww_err *err)
{
    char typedefs[128];
    ww_tile_problem problem = {&ww_rle_encode_policy_type, args->key_type, args->items, typedefs};

    snprintf(typedefs, sizeof typedefs, "typedef %s ww_key;\ntypedef %s ww_length;\n",
             ww_type_for_equality(args->key_type), ww_type_for_equality(args->length_type));
    return ww_tile_plan_make(device, &problem, policy, plan, err);
}

int ww_rle_encode_prepare(ww_device *device, const ww_rle_encode_args *args,
                          const ww_rle_encode_policy *policy, size_t *scratch_bytes, ww_err *err)
{
    ww_tile_plan plan;

    if (ww_rle_check_problem(args, err) || make_plan(device, args, policy, &plan, err))
        return -1;
    *scratch_bytes = plan.scratch_bytes;
    return 0;
}

int ww_rle_encode(ww_device *device, const ww_rle_encode_args *args,
                  const ww_rle_encode_policy *policy, ww_err *err)
{
    ww_rle_params params = {.unique_keys = args->unique_keys,
                            .run_lengths = args->run_lengths,
                            .run_count = (ww_u64 *)args->run_count};
    ww_tile_plan plan;

    if (ww_rle_check_args(args, err) || make_plan(device, args, policy, &plan, err))
        return -1;
    if (!args->items)
        return ww_device_fill(device, args->run_count, 0, sizeof *args->run_count, err);
    if (ww_tile_plan_begin(device, &plan, args->keys, args->scratch, args->scratch_bytes,
                           &params.input, err))
        return -1;
    if (plan.kernel)
        return ww_tile_plan_launch(device, &plan, &params.input, &params, err);
    ww_host_work work = ww_rle_host_work(args, &params);
    *args->run_count = ww_host_pass(device, &plan.policy, &params.input, &work).first;
    return 0;
}

static int call_cub(ww_device *device, const ww_rle_encode_args *args, size_t *scratch_bytes,
                    ww_err *err)
{
    if (args->length_type != WW_U32 || args->items > INT32_MAX)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "the CUB peer takes 32-bit lengths and fewer than 2^31 items");
    return ww_cub_call(device, "ww_cub_rle_encode", args, scratch_bytes, err);
}

int ww_rle_encode_cub_prepare(ww_device *device, const ww_rle_encode_args *args,
                              size_t *scratch_bytes, ww_err *err)
{
    return ww_rle_check_problem(args, err) ? -1 : call_cub(device, args, scratch_bytes, err);
}

int ww_rle_encode_cub(ww_device *device, const ww_rle_encode_args *args, ww_err *err)
{
    if (ww_rle_check_args(args, err) || ww_cub_check_scratch(args->scratch, err))
        return -1;
    return call_cub(device, args, NULL, err);
}
