/* A plan that runs as kernel.cu. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/buf.h"
#include "kernels/common/plan.h"
#include "kernels/cooperative/plan.h"
#include "kernels/runtime/device/types.h"

static unsigned threads_of(const ww_coop_plan *plan)
{
    return (unsigned)WW_MIN(plan->ranks, WW_COOP_THREADS);
}

static int load_kernel(ww_coop_plan *plan, ww_err *err)
{
    const ww_coop_task *task = &plan->args.task;
    char *declarations =
        ww_format("typedef %s ww_item;\n"
                  "struct ww_task {\n"
                  "static constexpr int operation = %d, items = %d, group = %d, threads = %u;\n"
                  "};\n",
                  ww_type_builtin(task->type), task->operation, task->items_per_rank,
                  plan->args.group, threads_of(plan));
    ww_variant variant = {"cooperative", &ww_result_policy_type, &plan->policy, declarations};

    plan->kernel = ww_variant_kernel(plan->device, &variant, "kernel.cu", "cooperative", err);
    free(declarations);
    return plan->kernel ? 0 : -1;
}

static int make_grid_scratch(ww_coop_plan *plan, ww_err *err)
{
    const ww_coop_task *task = &plan->args.task;
    size_t bytes = WW_GRID_SCRATCH_BYTES(
        plan->ranks / WW_COOP_THREADS, WW_COOP_THREADS,
        WW_COOP_EXCHANGE_BYTES(ww_type_size(task->type), task->items_per_rank));

    plan->grid_scratch = ww_device_alloc(plan->device, bytes, err);
    if (!plan->grid_scratch)
        return -1;
    /* Not queued, since the runs may be on another stream. */
    return ww_device_upload(plan->device, plan->grid_scratch, (char[WW_GRID_BARRIER_BYTES]){0},
                            WW_GRID_BARRIER_BYTES, err);
}

static int prepare(ww_coop_plan *plan, ww_err *err)
{
    if (plan->args.group == WW_GROUP_CLUSTER &&
        ww_device_check_clusters(plan->device, WW_COOP_CLUSTER_BLOCKS, err))
        return -1;
    if (plan->args.group == WW_GROUP_GRID && make_grid_scratch(plan, err))
        return -1;
    return load_kernel(plan, err);
}

static int run(const ww_coop_plan *plan, ww_coop_params *params, ww_err *err)
{
    ww_launch launch = {
        .grid = {(unsigned)plan->ranks / threads_of(plan)},
        .block = {threads_of(plan)},
        .args = (void *[]){params},
        .shared_bytes = plan->kernel->shared_bytes,
        .cooperative = plan->args.group == WW_GROUP_GRID,
        .cluster_blocks = plan->args.group == WW_GROUP_CLUSTER ? WW_COOP_CLUSTER_BLOCKS : 0,
    };

    return ww_device_launch(plan->device, plan->kernel, &launch, err);
}

const ww_coop_runner ww_coop_on_gpu = {prepare, run};
