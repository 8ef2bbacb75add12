/* The reduce_by_key suite. It follows CCCL's benchmark, but with random values in place of zeros,
 * which would check nothing. */
#include <warpwatch/reduce_by_key.h>

#include "tile_suite.h"

TILE_SUITE_DATA(reduce_by_key);

static int set_up(ww_state *state, void *data, ww_err *err)
{
    ww_reduce_by_key_args *args = data;
    suite_arrays *arrays = &((suite_data *)data)->arrays;
    input_counts runs;

    args->value_type = WW_I32;
    if (operator_on_axis(state, &args->op, err) ||
        begin_state(state, &args->key_type, &args->items, err) ||
        add_keys(state, arrays, &args->keys, args->key_type, args->items, &runs, err) ||
        add_values(state, arrays, "values", &args->values, args->value_type, args->items, err) ||
        add_output(state, arrays, "unique_keys", &args->unique_keys, args->key_type, args->items,
                   runs.marked, err) ||
        add_output(state, arrays, "reductions", &args->reductions, args->value_type, args->items,
                   runs.marked, err))
        return -1;
    count_bytes(state, arrays);
    return add_count(state, arrays, "run_count", &args->run_count, 1, err);
}

TILE_REFERENCE(reduce_by_key)

static const ww_axis axes[] = {
    INTEGERS_AXIS, ELEMENTS_AXIS, RUNS_AXIS, OPERATOR_AXIS, {0},
};

TILE_SUITE(reduce_by_key, "a key of type T and a reduction of I32 values for each run");
