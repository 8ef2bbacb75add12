/* A plan that runs as a team, on threads of its own: a team may have more than the device. */
#include "kernels/cooperative/plan.h"
#include "kernels/runtime/device/thread_pool.h"

static int prepare(ww_coop_plan *plan, ww_err *err)
{
    plan->team = ww_team_create(plan->ranks, plan->args.task.items_per_rank, err);
    plan->threads = plan->team ? ww_pool_start(plan->ranks, err) : NULL;
    return plan->threads ? 0 : -1;
}

typedef struct {
    const ww_coop_plan *plan;
    const ww_coop_params *params;
} job;

/* The team's barrier keeps each repetition behind the one before. */
static void repeat_task(void *context, int rank, int ranks)
{
    const ww_coop_plan *plan = ((job *)context)->plan;
    const ww_coop_params *params = ((job *)context)->params;
    const ww_coop_task *task = &plan->args.task;
    size_t item_bytes = task->items_per_rank * ww_type_size(task->type);
    size_t place = plan->policy.result == WW_RETURNED_TO ? 0 : (size_t)rank;
    char *out =
        (char *)params->outputs + place * ww_coop_output_bytes(task, ranks, plan->policy.result);
    ww_err checked_before;

    for (ww_u32 i = 0; i < params->repeats; i++)
        ww_team_call(plan->team, rank, task, &plan->policy,
                     (const char *)params->items + rank * item_bytes, out, &checked_before);
}

static int run(const ww_coop_plan *plan, ww_coop_params *params, ww_err *err)
{
    (void)err;
    ww_pool_run(plan->threads, plan->ranks, repeat_task, &(job){plan, params});
    return 0;
}

const ww_coop_runner ww_coop_on_host = {prepare, run};
