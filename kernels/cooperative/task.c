#include "kernels/cooperative/task.h"

#include "core/base/text.h"
#include "kernels/runtime/device/types.h"

const char *const ww_group_names[WW_GROUP_COUNT] = {"warp", "block", "cluster", "grid"};

int ww_group_parse(const char *name, ww_group_kind *group, ww_err *err)
{
    int index =
        ww_find_name("group", name, ww_group_names, WW_GROUP_COUNT, sizeof *ww_group_names, err);

    if (index < 0)
        return -1;
    *group = (ww_group_kind)index;
    return 0;
}

int ww_coop_check_task(const ww_coop_task *task, int ranks, ww_err *err)
{
    if ((unsigned)task->operation >= WW_COOP_OPERATION_COUNT)
        return WW_FAIL(err, "'operation' must be a ww_coop_operation, not %d", task->operation);
    if (task->items_per_rank < 1)
        return WW_FAIL(err, "'items_per_rank' must be at least 1, not %d", task->items_per_rank);
    if (ranks < 1)
        return WW_FAIL(err, "a group must have at least 1 rank, not %d", ranks);
    return ww_check_type("type", task->type, err);
}

int ww_coop_check(const ww_coop_task *task, int ranks, const ww_result_policy *policy, ww_err *err)
{
    if (ww_coop_check_task(task, ranks, err) ||
        ww_policy_validate(&ww_result_policy_type, policy, err))
        return -1;
    if (policy->result == WW_DISTRIBUTED && !WW_COOP_GIVES_ARRAY(task->operation))
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "%s gives a single value, which has no slices to be distributed",
                          task->operation == WW_COOP_ANY_OF ? "any_of" : "reduce");
    if (policy->result == WW_RETURNED_TO && policy->rank >= ranks)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "rank %d is outside the group, whose ranks are 0 to %d", policy->rank,
                          ranks - 1);
    return 0;
}

size_t ww_coop_output_bytes(const ww_coop_task *task, int ranks, ww_result_kind result)
{
    size_t size = ww_type_size(task->type);

    if (!WW_COOP_GIVES_ARRAY(task->operation))
        return task->operation == WW_COOP_ANY_OF ? sizeof(bool) : size;
    return size * (size_t)task->items_per_rank * (size_t)(result == WW_DISTRIBUTED ? 1 : ranks);
}
