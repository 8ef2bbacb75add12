/* The scan suite. Its axes, input and byte count follow CCCL's benchmark, so figures compare. */
#include <warpwatch/scan.h>

#include "tile_suite.h"

TILE_SUITE_DATA(scan);

static int set_up(ww_state *state, void *data, ww_err *err)
{
    ww_scan_args *args = data;
    suite_arrays *arrays = &((suite_data *)data)->arrays;

    args->exclusive = ww_state_int(state, "Exclusive");
    if (operator_on_axis(state, &args->op, err) ||
        begin_state(state, &args->type, &args->items, err) ||
        add_values(state, arrays, "input", &args->input, args->type, args->items, err) ||
        add_output(state, arrays, "output", &args->output, args->type, args->items, args->items,
                   err))
        return -1;
    count_bytes(state, arrays);
    return 0;
}

TILE_REFERENCE(scan)

static const ww_axis axes[] = {
    {"T", WW_AXIS_TYPE, "[I8,I16,I32,I64,F32,F64]", "I32"},
    ELEMENTS_AXIS,
    OPERATOR_AXIS,
    EXCLUSIVE_AXIS,
    {0},
};

TILE_SUITE(scan, "a prefix sum, minimum or maximum");
