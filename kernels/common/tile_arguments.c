/* The arguments that several tile algorithms have. */
#include <inttypes.h>

#include "kernels/common/tile_algorithm.h"
#include "kernels/runtime/device/types.h"

int ww_use_keys(ww_tile_call *call, const char *name, ww_type type, ww_err *err)
{
    if (ww_check_type(name, type, err))
        return -1;
    ww_buf_printf(&call->declarations, "typedef %s ww_key;\n", ww_type_for_equality(type));
    return 0;
}

/* Sums wrap around alike with a sign and without, so those types share a kernel. */
int ww_use_operator(ww_tile_call *call, const char *name, ww_type type, ww_operator op, ww_err *err)
{
    static const char *const operators[] = {"sum", "minimum", "maximum"};

    if (ww_check_type(name, type, err))
        return -1;
    if ((unsigned)op > WW_MAXIMUM)
        return WW_FAIL(err, "'op' must be a ww_operator, not %d", op);
    ww_buf_printf(&call->declarations,
                  "#include <warpwatch/cooperative/operators.cuh>\n"
                  "typedef %s ww_item;\ntypedef ww::%s ww_op;\n",
                  op == WW_SUM ? ww_type_for_equality(type) : ww_type_builtin(type), operators[op]);
    call->total = (ww_total_kind){type, op, .is_segmented = true};
    return 0;
}

int ww_use_numbers(ww_tile_call *call, const char *name, ww_type type, uint64_t items, ww_err *err)
{
    if (type != WW_U32 && type != WW_U64)
        return WW_FAIL(err, "'%s' must be WW_U32 or WW_U64", name);
    if (type == WW_U32 && items > UINT32_MAX)
        return WW_FAIL(err,
                       "'%s' must be WW_U64 for %" PRIu64
                       " items: a run of 2^32 or more would not fit WW_U32",
                       name, items);
    ww_buf_printf(&call->declarations, "typedef %s ww_number;\n", ww_type_builtin(type));
    return 0;
}
