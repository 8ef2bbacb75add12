#include "coop_suite.h"

#include <string.h>

#include "helpers.h"

enum {
    LEAST_LAUNCH_NS = 180000, /* so that starting the kernel is about 2% of it */
    HOST_REPEATS = 4,
};

const ww_axis coop_axes[] = {
    {"Group", WW_AXIS_STRING, "[warp,block,cluster,grid]", "[warp,block]"},
    {"T", WW_AXIS_TYPE, "[I32,I64,F32,F64]", "F32"},
    {"ItemsPerRank", WW_AXIS_INT, "[1,4,16]", "4"},
    {0},
};

/* Whole numbers. Those that are summed are small, so that every order of adding them is exact. */
static int value_at(ww_coop_operation operation, size_t index, size_t count)
{
    uint64_t random = (index + 1) * 0x9e3779b97f4a7c15;

    random = (random ^ random >> 29) * 0xbf58476d1ce4e5b9;
    if (operation == WW_COOP_ANY_OF)
        return index == count - 1;
    if (operation == WW_COOP_SORT)
        return (int)(random >> 40) - (1 << 23);
    return (int)(random >> 60) - 7;
}

static void *make_items(ww_state *state, const coop_problem *problem, ww_err *err)
{
    const ww_coop_task *task = &problem->args.task;
    size_t count = (size_t)problem->ranks * (size_t)task->items_per_rank;
    void *items = ww_state_temporary(state, count * ww_type_size(task->type), err);

    for (size_t i = 0; items && i < count; i++) {
        int value = value_at(task->operation, i, count);

        if (task->type == WW_I32)
            ((int32_t *)items)[i] = value;
        else if (task->type == WW_I64)
            ((int64_t *)items)[i] = value;
        else if (task->type == WW_F32)
            ((float *)items)[i] = (float)value;
        else
            ((double *)items)[i] = value;
    }
    return items;
}

int coop_set_up(ww_state *state, coop_problem *problem, ww_coop_operation operation, ww_err *err)
{
    ww_device *device = ww_state_device(state);
    int64_t items_per_rank = ww_state_int(state, "ItemsPerRank");
    ww_type type = ww_state_type(state, "T");

    if (items_per_rank < 1 || items_per_rank > 32)
        return WW_SKIP(err, "ItemsPerRank must be from 1 to 32");
    if (ww_group_parse(ww_state_string(state, "Group"), &problem->args.group, err)) {
        err->kind = WW_ERR_UNSUPPORTED;
        return -1;
    }
    problem->args.task = (ww_coop_task){operation, type, (int)items_per_rank};
    problem->ranks = ww_coop_ranks(device, problem->args.group);
    size_t count = (size_t)(problem->ranks * items_per_rank);
    const void *items = make_items(state, problem, err);

    ww_state_set_items(state, count);
    record_host_compiler(state);
    if (items)
        problem->items = ww_state_input(state, "items", items, count * ww_type_size(type), err);
    return problem->items ? 0 : -1;
}

/* The work takes from nanoseconds to a millisecond, so no one count would do. It comes from a rough
 * guess and not from a trial, so that every run uses the same. */
static unsigned repeats_for(ww_state *state, const coop_problem *problem, ww_result_kind result)
{
    static const double exchange_ns[WW_GROUP_COUNT] = {40, 100, 300, 1400};
    const ww_coop_task *task = &problem->args.task;
    double exchange = exchange_ns[problem->args.group], ranks = problem->ranks;
    double rank_bytes = (double)ww_type_size(task->type) * task->items_per_rank;
    double ns =
        task->operation == WW_COOP_SORT ? exchange * (8 + rank_bytes / 2) : exchange + rank_bytes;
    unsigned repeats = 2;

    if (!ww_device_describe(ww_state_device(state))->is_gpu)
        return HOST_REPEATS;
    if (WW_COOP_GIVES_ARRAY(task->operation))
        ns += exchange * (result == WW_DISTRIBUTED ? 0.5 : 3);
    if (WW_COOP_GIVES_ARRAY(task->operation) && result == WW_BROADCASTED)
        ns += rank_bytes * ranks * ranks / 150;
    while (repeats * ns < LEAST_LAUNCH_NS)
        repeats *= 2;
    return repeats;
}

double coop_launch_ns(ww_state *state)
{
    (void)state;
    return LEAST_LAUNCH_NS;
}

static ww_coop_args args_for(ww_state *state, const coop_problem *problem, ww_result_kind result)
{
    ww_coop_args args = problem->args;

    args.repeats = repeats_for(state, problem, result);
    ww_state_set_repeats(state, args.repeats);
    return args;
}

static int keep_plan(ww_state *state, ww_coop_plan *plan, ww_err *err)
{
    coop_trial *trial = ww_state_policy_data(state);

    if (!plan)
        return -1;
    *trial = (coop_trial){plan, ww_state_output(state, "outputs", ww_coop_plan_bytes(plan), err)};
    if (!trial->outputs)
        ww_coop_release(plan);
    return trial->outputs ? 0 : -1;
}

int coop_prepare(ww_state *state, void *data, ww_err *err)
{
    const ww_result_policy *policy = ww_state_policy(state);
    ww_coop_args args = args_for(state, data, policy->result);

    return keep_plan(state, ww_coop_prepare(ww_state_device(state), &args, policy, err), err);
}

static int prepare_peer(ww_state *state, const coop_problem *problem, ww_coop_peer peer,
                        ww_err *err)
{
    ww_coop_args args = args_for(state, problem, WW_DISTRIBUTED);

    if (keep_plan(state, ww_coop_cub_prepare(ww_state_device(state), &args, peer, err), err))
        return -1;
    ww_state_set_environment(state, "cccl", ww_cub_version());
    return 0;
}

int coop_prepare_cub(ww_state *state, void *data, ww_err *err)
{
    return prepare_peer(state, data, WW_COOP_CUB, err);
}

int coop_prepare_cub_radix(ww_state *state, void *data, ww_err *err)
{
    return prepare_peer(state, data, WW_COOP_CUB_RADIX, err);
}

int coop_launch(ww_state *state, void *data, ww_err *err)
{
    const coop_trial *trial = ww_state_policy_data(state);

    return ww_coop_run(trial->plan, ((coop_problem *)data)->items, trial->outputs, err);
}

/* Every receiver's output, bit for bit. */
int coop_check(ww_state *state, void *data, ww_err *err)
{
    const coop_problem *problem = data;
    const coop_trial *trial = ww_state_policy_data(state);
    const ww_coop_task *task = &problem->args.task;
    const ww_result_policy *policy = ww_coop_plan_policy(trial->plan);
    size_t each = ww_coop_output_bytes(task, problem->ranks, policy->result);
    size_t bytes = ww_coop_plan_bytes(trial->plan);
    char *items, *right, *outputs;

    if (!(items = make_items(state, problem, err)) ||
        !(right = ww_state_temporary(
              state, ww_coop_output_bytes(task, problem->ranks, WW_RETURNED_TO), err)) ||
        !(outputs = downloaded(state, trial->outputs, bytes, err)) ||
        ww_coop_reference(task, problem->ranks, items, right, err))
        return -1;
    for (size_t at = 0; at < bytes; at += each)
        if (memcmp(outputs + at, right + (policy->result == WW_DISTRIBUTED ? at : 0), each))
            return WW_FAIL(err, "the output of rank %zu differs from the reference",
                           policy->result == WW_RETURNED_TO ? (size_t)policy->rank : at / each);
    return 0;
}

int coop_release(ww_state *state, void *data, ww_err *err)
{
    (void)data, (void)err;
    ww_coop_release(((coop_trial *)ww_state_policy_data(state))->plan);
    return 0;
}
