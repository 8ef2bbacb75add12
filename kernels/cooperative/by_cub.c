/* A plan that runs as cub_peer.cu, which has kernels for just the tasks of the suites. */
#include "kernels/cooperative/plan.h"
#include "kernels/runtime/cuda/cub_module.h"

static bool is_built(const ww_coop_task *task)
{
    ww_coop_operation operation = task->operation;
    int items = task->items_per_rank;

    return operation != WW_COOP_MIN && operation != WW_COOP_MAX &&
           operation != WW_COOP_EXCLUSIVE_SCAN &&
           (task->type == WW_I32 || task->type == WW_I64 || task->type == WW_F32 ||
            task->type == WW_F64) &&
           (items == 1 || items == 4 || items == 16);
}

static int prepare(ww_coop_plan *plan, ww_err *err)
{
    size_t no_scratch;

    if (plan->args.group > WW_GROUP_BLOCK)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "CUB has it only for a warp and a block");
    if (plan->peer == WW_COOP_CUB_RADIX &&
        (plan->args.group != WW_GROUP_BLOCK || plan->args.task.operation != WW_COOP_SORT))
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "CUB's radix sort only sorts a block");
    if (!is_built(&plan->args.task))
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "the CUB peer is built for the sum, any_of, the inclusive scan and the "
                          "sort of 1, 4 or 16 items of I32, I64, F32 or F64");
    return ww_cub_call(plan->device, "ww_cub_cooperative", NULL, &no_scratch, err);
}

static int run(const ww_coop_plan *plan, ww_coop_params *params, ww_err *err)
{
    return ww_cub_call(plan->device, "ww_cub_cooperative", &(ww_coop_cub_call){plan, params}, NULL,
                       err);
}

const ww_coop_runner ww_coop_by_cub = {prepare, run};
