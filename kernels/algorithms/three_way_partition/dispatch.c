/* The public entry points: to a kernel, to the host version, or to CUB. */
#include "core/base/buf.h"
#include "kernels/algorithms/three_way_partition/params.h"
#include "kernels/algorithms/three_way_partition/partition.h"
#include "kernels/common/tile_plan.h"
#include "kernels/common/tile_policy.h"
#include "kernels/runtime/cuda/cub_module.h"
#include "kernels/runtime/device/types.h"

/* The kernel scans both counts at once, in the halves of a word. */
static int check_policy(const void *policy, ww_err *err)
{
    return ww_tile_policy_check_with(policy, UINT16_MAX, err);
}

static bool may_fit(const void *policy, const ww_problem *problem)
{
    return ww_tile_policy_may_fit(policy, problem, 0);
}

const ww_policy_type ww_three_way_partition_policy_type = {
    "three_way_partition", sizeof(ww_three_way_partition_policy), .check = check_policy,
    .blocks = ww_tile_policy_blocks, .may_fit = may_fit};

/* The #line makes a compiler's message point into the caller's expression. */
static void declare_predicate(int index, const ww_predicate *predicate, ww_buf *out)
{
#define ROW(relation, OP, unused) [relation] = "x " #OP " bound",
    static const char *const comparisons[] = {WW_EACH_RELATION(ROW, )};
    bool compares = predicate->relation != WW_CUSTOM;

    ww_buf_printf(out,
                  "struct ww_predicate_%d { typedef ww_item T; enum { IS_COMPARISON = %d };\n"
                  "static WW_INLINE bool test(T x, T bound) { return (\n"
                  "#line 1 \"predicates[%d]\"\n%s\n); } };\n",
                  index, compares, index,
                  compares ? comparisons[predicate->relation] : predicate->expression);
}

static int make_plan(ww_device *device, const ww_three_way_partition_args *args,
                     const ww_three_way_partition_policy *policy, ww_tile_plan *plan, ww_err *err)
{
    ww_buf source = {0};

    ww_buf_printf(&source, "#include \"kernels/runtime/device/portable.h\"\ntypedef %s ww_item;\n",
                  ww_type_builtin(args->type));
    for (int i = 0; device->info.is_gpu && i < 2; i++)
        declare_predicate(i, &args->predicates[i], &source);
    ww_tile_problem problem = {&ww_three_way_partition_policy_type, args->type, args->items,
                               source.data};
    int rc = ww_tile_plan_make(device, &problem, policy, plan, err);
    ww_buf_free(&source);
    return rc;
}

int ww_three_way_partition_prepare(ww_device *device, const ww_three_way_partition_args *args,
                                   const ww_three_way_partition_policy *policy,
                                   size_t *scratch_bytes, ww_err *err)
{
    ww_tile_plan plan;

    if (ww_partition_check_problem(args, device->info.is_gpu, err) ||
        make_plan(device, args, policy, &plan, err))
        return -1;
    *scratch_bytes = plan.scratch_bytes;
    return 0;
}

int ww_three_way_partition(ww_device *device, const ww_three_way_partition_args *args,
                           const ww_three_way_partition_policy *policy, ww_err *err)
{
    ww_partition_params params = {
        .bounds = {args->predicates[0].bound.u64, args->predicates[1].bound.u64},
        .parts = {args->parts[0], args->parts[1], args->parts[2]},
        .counts = (ww_u64 *)args->counts};
    ww_tile_plan plan;

    if (ww_partition_check_args(args, device->info.is_gpu, err) ||
        make_plan(device, args, policy, &plan, err))
        return -1;
    if (!args->items)
        return ww_device_fill(device, args->counts, 0, 2 * sizeof *args->counts, err);
    if (ww_tile_plan_begin(device, &plan, args->input, args->scratch, args->scratch_bytes,
                           &params.input, err))
        return -1;
    if (plan.kernel)
        return ww_tile_plan_launch(device, &plan, &params.input, &params, err);
    ww_host_work work = ww_partition_host_work(args);
    ww_totals totals = ww_host_pass(device, &plan.policy, &params.input, &work);
    args->counts[0] = totals.first;
    args->counts[1] = totals.second;
    return 0;
}

static int call_cub(ww_device *device, const ww_three_way_partition_args *args,
                    size_t *scratch_bytes, ww_err *err)
{
    if (args->predicates[0].relation != WW_LESS || args->predicates[1].relation != WW_LESS ||
        args->items > INT32_MAX)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "the CUB peer takes WW_LESS and fewer than 2^31 items");
    return ww_cub_call(device, "ww_cub_three_way_partition", args, scratch_bytes, err);
}

int ww_three_way_partition_cub_prepare(ww_device *device, const ww_three_way_partition_args *args,
                                       size_t *scratch_bytes, ww_err *err)
{
    if (ww_partition_check_problem(args, true, err))
        return -1;
    return call_cub(device, args, scratch_bytes, err);
}

int ww_three_way_partition_cub(ww_device *device, const ww_three_way_partition_args *args,
                               ww_err *err)
{
    if (ww_partition_check_args(args, true, err) || ww_cub_check_scratch(args->scratch, err))
        return -1;
    return call_cub(device, args, NULL, err);
}
