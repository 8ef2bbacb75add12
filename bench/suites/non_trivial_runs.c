/* The non_trivial_runs suite. Its axes, input and byte count follow CCCL's benchmark, so figures
 * compare. */
#include <warpwatch/non_trivial_runs.h>

#include "tile_suite.h"

TILE_SUITE_DATA(non_trivial_runs);

static int set_up(ww_state *state, void *data, ww_err *err)
{
    ww_non_trivial_runs_args *args = data;
    suite_arrays *arrays = &((suite_data *)data)->arrays;
    input_counts runs;

    if (begin_state(state, &args->key_type, &args->items, err) ||
        add_keys(state, arrays, &args->keys, args->key_type, args->items, &runs, err))
        return -1;
    args->offset_type = args->items > UINT32_MAX ? WW_U64 : WW_U32;
    if (add_output(state, arrays, "run_offsets", &args->run_offsets, args->offset_type,
                   args->items / 2, runs.long_runs, err) ||
        add_output(state, arrays, "run_lengths", &args->run_lengths, args->offset_type,
                   args->items / 2, runs.long_runs, err))
        return -1;
    count_bytes(state, arrays);
    return add_count(state, arrays, "run_count", &args->run_count, 1, err);
}

TILE_REFERENCE(non_trivial_runs)

static const ww_axis axes[] = {
    INTEGERS_AXIS,
    ELEMENTS_AXIS,
    RUNS_AXIS,
    {0},
};

TILE_SUITE(non_trivial_runs, "the offset and length of each run longer than one");
