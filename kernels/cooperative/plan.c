/* The public entry points for a plan, and the limits that hold on every device. */
#include "kernels/cooperative/plan.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "kernels/common/plan.h"
#include "kernels/cooperative/task.h"
#include "kernels/runtime/device/thread_pool.h"

enum {
    MAX_ITEMS_PER_RANK = 32,
    MAX_OUTPUT_MIB = 256,
    SMALLEST_TEAM = 8,
};

int ww_coop_ranks(const ww_device *device, ww_group_kind group)
{
    const int on_gpu[WW_GROUP_COUNT] = {32, WW_COOP_THREADS,
                                        WW_COOP_THREADS * WW_COOP_CLUSTER_BLOCKS,
                                        WW_COOP_THREADS * device->info.processors};

    if ((unsigned)group >= WW_GROUP_COUNT)
        return 0;
    return device->info.is_gpu ? on_gpu[group] : SMALLEST_TEAM << group;
}

const ww_result_policy *ww_coop_plan_policy(const ww_coop_plan *plan)
{
    return &plan->policy;
}

size_t ww_coop_plan_bytes(const ww_coop_plan *plan)
{
    size_t receivers = plan->policy.result == WW_RETURNED_TO ? 1 : (size_t)plan->ranks;

    return receivers * ww_coop_output_bytes(&plan->args.task, plan->ranks, plan->policy.result);
}

static int check(const ww_coop_plan *plan, ww_err *err)
{
    const ww_coop_task *task = &plan->args.task;

    if (!plan->ranks)
        return WW_FAIL(err, "'group' must be a ww_group_kind, not %d", plan->args.group);
    if (ww_coop_check(task, plan->ranks, &plan->policy, err))
        return -1;
    if (task->items_per_rank > MAX_ITEMS_PER_RANK)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "a rank can have %d items, not %d",
                          MAX_ITEMS_PER_RANK, task->items_per_rank);
    if (ww_coop_plan_bytes(plan) > (size_t)MAX_OUTPUT_MIB << 20)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "a copy of the whole array for each of the %s's %d ranks takes %zu MiB, "
                          "and the limit is %d MiB",
                          ww_group_names[plan->args.group], plan->ranks,
                          ww_coop_plan_bytes(plan) >> 20, MAX_OUTPUT_MIB);
    return 0;
}

static ww_coop_plan *prepare(ww_coop_plan wanted, ww_err *err)
{
    ww_coop_plan *plan = ww_alloc(1, sizeof *plan);

    *plan = wanted;
    plan->ranks = ww_coop_ranks(plan->device, plan->args.group);
    if (check(plan, err) || plan->runner->prepare(plan, err)) {
        ww_coop_release(plan);
        return NULL;
    }
    return plan;
}

ww_coop_plan *ww_coop_prepare(ww_device *device, const ww_coop_args *args,
                              const ww_result_policy *policy, ww_err *err)
{
    const ww_coop_runner *runner = device->info.is_gpu ? &ww_coop_on_gpu : &ww_coop_on_host;

    return prepare((ww_coop_plan){runner, device, *args, *policy}, err);
}

ww_coop_plan *ww_coop_cub_prepare(ww_device *device, const ww_coop_args *args, ww_coop_peer peer,
                                  ww_err *err)
{
    ww_result_policy own = {WW_COOP_GIVES_ARRAY(args->task.operation) ? WW_DISTRIBUTED
                                                                      : WW_RETURNED_TO};

    return prepare((ww_coop_plan){&ww_coop_by_cub, device, *args, own, .peer = peer}, err);
}

int ww_coop_run(ww_coop_plan *plan, const void *items, void *outputs, ww_err *err)
{
    ww_coop_params params = {items, outputs, plan->grid_scratch, WW_MAX(plan->args.repeats, 1)};
    size_t size = ww_type_size(plan->args.task.type);

    if (ww_check_pointer("items", items, size, err) ||
        ww_check_pointer("outputs", outputs, size, err))
        return -1;
    return plan->runner->run(plan, &params, err);
}

void ww_coop_release(ww_coop_plan *plan)
{
    if (!plan)
        return;
    ww_device_free(plan->device, plan->grid_scratch);
    ww_pool_stop(plan->threads);
    ww_team_free(plan->team);
    free(plan);
}
