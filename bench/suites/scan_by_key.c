/* The scan_by_key suite. It follows CCCL's benchmark, but with random values in place of zeros,
 * which would check nothing. */
#include <warpwatch/scan_by_key.h>

#include "tile_suite.h"

TILE_SUITE_DATA(scan_by_key);

static int set_up(ww_state *state, void *data, ww_err *err)
{
    ww_scan_by_key_args *args = data;
    suite_arrays *arrays = &((suite_data *)data)->arrays;
    input_counts runs;

    args->value_type = WW_I32;
    args->exclusive = ww_state_int(state, "Exclusive");
    if (operator_on_axis(state, &args->op, err) ||
        begin_state(state, &args->key_type, &args->items, err) ||
        add_keys(state, arrays, &args->keys, args->key_type, args->items, &runs, err) ||
        add_values(state, arrays, "values", &args->values, args->value_type, args->items, err) ||
        add_output(state, arrays, "output", &args->output, args->value_type, args->items,
                   args->items, err))
        return -1;
    count_bytes(state, arrays);
    return 0;
}

TILE_REFERENCE(scan_by_key)

static const ww_axis axes[] = {
    INTEGERS_AXIS, ELEMENTS_AXIS, RUNS_AXIS, OPERATOR_AXIS, EXCLUSIVE_AXIS, {0},
};

TILE_SUITE(scan_by_key, "a scan of I32 values that starts again at each run of keys of type T");
