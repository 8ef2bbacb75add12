/* The rle_encode suite. Its axes, input and byte count follow CCCL's benchmark, so figures compare.
 */
#include <warpwatch/rle_encode.h>

#include "tile_suite.h"

TILE_SUITE_DATA(rle_encode);

static int set_up(ww_state *state, void *data, ww_err *err)
{
    ww_rle_encode_args *args = data;
    suite_arrays *arrays = &((suite_data *)data)->arrays;
    input_counts runs;

    if (begin_state(state, &args->key_type, &args->items, err) ||
        add_keys(state, arrays, &args->keys, args->key_type, args->items, &runs, err))
        return -1;
    args->length_type = args->items > UINT32_MAX ? WW_U64 : WW_U32;
    if (add_output(state, arrays, "unique_keys", &args->unique_keys, args->key_type, args->items,
                   runs.marked, err) ||
        add_output(state, arrays, "run_lengths", &args->run_lengths, args->length_type, args->items,
                   runs.marked, err))
        return -1;
    count_bytes(state, arrays);
    return add_count(state, arrays, "run_count", &args->run_count, 1, err);
}

TILE_REFERENCE(rle_encode)

static const ww_axis axes[] = {
    {"T", WW_AXIS_TYPE, "[I8,I16,I32,I64,F32,F64]", "[I8,I32]"},
    {"Elements", WW_AXIS_POW2, "[16:28:4]", "[16:24:4]"},
    {"MaxSegSize", WW_AXIS_INT, "[2,16,256]", "[2,256]"},
    {0},
};

TILE_SUITE(rle_encode, "the key and length of each run, for lengths uniform from 1 to MaxSegSize");
