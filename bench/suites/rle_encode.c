/* The rle_encode suite. Its axes, input and byte count follow CCCL's benchmark, so figures compare.
 */
#include <warpwatch/rle_encode.h>

#include "helpers.h"
#include "rle_input.h"
#include "suites.h"

static const char input_source[] = {
#include "rle_input.h.inc"
};

enum {
    RUNS_PER_CHUNK = 128, /* at least, so that few are cut short */
    MIN_CHUNK_ITEMS = 4096,
};

typedef struct {
    ww_rle_encode_args args;
    uint64_t runs;
} problem;

static int make_input(ww_state *state, problem *p, uint64_t max_length, ww_err *err)
{
    rle_recipe recipe = {(void *)p->args.keys, p->args.items, ww_type_size(p->args.key_type),
                         MIN_CHUNK_ITEMS + RUNS_PER_CHUNK * max_length, max_length};
    uint64_t chunks = recipe.items / recipe.chunk_items + 1, *runs;

    if (!(recipe.chunk_runs = ww_state_input(state, "runs", NULL, chunks * sizeof *runs, err)) ||
        generate(state, GENERATOR_OF(input_source, fill_chunk), &recipe, chunks, err) ||
        !(runs = downloaded(state, recipe.chunk_runs, chunks * sizeof *runs, err)))
        return -1;
    for (uint64_t chunk = 0; chunk < chunks; chunk++)
        p->runs += runs[chunk];
    return 0;
}

static int set_up(ww_state *state, void *data, ww_err *err)
{
    problem *p = data;
    ww_rle_encode_args *args = &p->args;
    int64_t items = ww_state_int(state, "Elements"), max_length = ww_state_int(state, "MaxSegSize");

    if (items < 0 || items > (int64_t)1 << 48)
        return WW_SKIP(err, "Elements must be from 0 to 2^48");
    if (max_length < 1 || max_length > UINT32_MAX)
        return WW_SKIP(err, "MaxSegSize must be from 1 to 2^32 - 1");
    *args = (ww_rle_encode_args){ww_state_type(state, "T"), items > UINT32_MAX ? WW_U64 : WW_U32,
                                 (uint64_t)items};
    size_t key_size = ww_type_size(args->key_type), length_size = ww_type_size(args->length_type);

    if (!(args->keys = ww_state_input(state, "keys", NULL, args->items * key_size, err)) ||
        !(args->unique_keys = ww_state_output(state, "unique_keys", args->items * key_size, err)) ||
        !(args->run_lengths =
              ww_state_output(state, "run_lengths", args->items * length_size, err)) ||
        !(args->run_count = ww_state_output(state, "run_count", sizeof *args->run_count, err)) ||
        make_input(state, p, (uint64_t)max_length, err))
        return -1;
    ww_state_set_type(state, args->key_type);
    ww_state_set_items(state, args->items);
    ww_state_set_bytes(state, args->items * key_size + p->runs * (key_size + length_size));
    record_host_compiler(state);
    return 0;
}

static int reference(ww_state *state, void *data, ww_err *err)
{
    const ww_rle_encode_args *args = &((problem *)data)->args;
    size_t key_size = ww_type_size(args->key_type), length_size = ww_type_size(args->length_type);
    ww_rle_encode_args right = *args;
    uint64_t runs = 0;

    right.run_count = &runs;
    if (!(right.keys = downloaded(state, args->keys, args->items * key_size, err)) ||
        !(right.unique_keys = ww_state_temporary(state, args->items * key_size, err)) ||
        !(right.run_lengths = ww_state_temporary(state, args->items * length_size, err)) ||
        ww_rle_encode_reference(&right, err))
        return -1;
    if (runs != ((problem *)data)->runs)
        return WW_FAIL(err, "the input does not have the runs that its byte count assumes");
    if (ww_state_expect(state, args->unique_keys, right.unique_keys, runs, key_size, err) ||
        ww_state_expect(state, args->run_lengths, right.run_lengths, runs, length_size, err))
        return -1;
    return ww_state_expect(state, args->run_count, &runs, 1, sizeof runs, err);
}

ALGORITHM_HOOKS(ww_rle_encode);

static const ww_axis axes[] = {
    {"T", WW_AXIS_TYPE, "[I8,I16,I32,I64,F32,F64]", "[I8,I32]"},
    {"Elements", WW_AXIS_POW2, "[16:28:4]", "[16:24:4]"},
    {"MaxSegSize", WW_AXIS_INT, "[2,16,256]", "[2,256]"},
    {0},
};

const ww_benchmark rle_encode_benchmark = {
    .name = "rle_encode",
    .description = "the key and length of each run, for lengths uniform from 1 to MaxSegSize",
    .axes = axes,
    .policies = policies,
    .policy_type = &ww_rle_encode_policy_type,
    .data_size = sizeof(problem),
    .policy_data_size = sizeof(ww_rle_encode_args),
    .set_up = set_up,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
