#include "kernels/algorithms/three_way_partition/partition.h"
#include "kernels/common/plan.h"
#include "kernels/runtime/device/types.h"

static int check_predicate(const ww_predicate *predicate, bool on_gpu, ww_err *err)
{
    if ((unsigned)predicate->relation > WW_CUSTOM)
        return WW_FAIL(err, "'relation' must be a ww_relation, not %d", predicate->relation);
    if (predicate->relation != WW_CUSTOM && (predicate->expression || predicate->function))
        return WW_FAIL(err, "an 'expression' or a 'function' needs the relation WW_CUSTOM");
    if (predicate->relation == WW_CUSTOM && on_gpu && !predicate->expression)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "WW_CUSTOM needs an 'expression' on a GPU");
    if (predicate->relation == WW_CUSTOM && !on_gpu && !predicate->function)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "WW_CUSTOM needs a 'function' on the host");
    return 0;
}

int ww_partition_check_problem(const ww_three_way_partition_args *args, bool on_gpu, ww_err *err)
{
    for (int i = 0; i < 2; i++)
        if (check_predicate(&args->predicates[i], on_gpu, err))
            return WW_FAIL_IN(err, "predicates[%d]", i);
    return ww_check_type("type", args->type, err);
}

int ww_partition_check_args(const ww_three_way_partition_args *args, bool on_gpu, ww_err *err)
{
    if (ww_partition_check_problem(args, on_gpu, err) ||
        ww_check_pointer("counts", args->counts, sizeof *args->counts, err))
        return -1;
    size_t size = ww_type_size(args->type);

    if (args->items && (ww_check_pointer("input", args->input, size, err) ||
                        ww_check_pointer("parts[0]", args->parts[0], size, err) ||
                        ww_check_pointer("parts[1]", args->parts[1], size, err) ||
                        ww_check_pointer("parts[2]", args->parts[2], size, err)))
        return -1;
    return 0;
}
