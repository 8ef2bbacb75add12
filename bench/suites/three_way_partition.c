/* The three_way_partition suite. Its axes, input and byte count follow CCCL's benchmark, so figures
 * compare. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include <warpwatch/three_way_partition.h>

#include "helpers.h"
#include "partition_input.h"
#include "suites.h"

static const char input_source[] = {
#include "partition_input.h.inc"
};

/* The entropy of a bit, in thousandths, after the AND of that many draws. */
static int draws_for(const char *entropy, uint64_t *draws, ww_err *err)
{
    static const int entropies[] = {0, 1000, 811, 544, 337, 201};
    char *end;
    double thousandths = 1000 * strtod(entropy, &end);

    for (*draws = 0; !*end && *draws < sizeof entropies / sizeof *entropies; ++*draws)
        if (fabs(thousandths - entropies[*draws]) < 0.5)
            return 0;
    return WW_SKIP(err, "Entropy must be 1.000, 0.811, 0.544, 0.337, 0.201 or 0.000");
}

static partition_recipe recipe_for(ww_type type)
{
    partition_recipe recipe = {.item_size = ww_type_size(type)};

    recipe.value_bits = 8 * recipe.item_size - (type <= WW_I64);
    recipe.largest_real = type == WW_F32 ? FLT_MAX : type == WW_F64 ? DBL_MAX : 0;
    return recipe;
}

static ww_predicate below_thirds(partition_recipe recipe, uint64_t thirds)
{
    ww_predicate predicate = {WW_LESS};

    put_item(&predicate.bound, recipe.item_size, 0, scaled_item(recipe, UINT64_MAX / 3 * thirds));
    return predicate;
}

static int set_up(ww_state *state, void *data, ww_err *err)
{
    static const char *const part_names[] = {"first", "second", "rest"};
    ww_three_way_partition_args *args = data;
    int64_t items = ww_state_int(state, "Elements");
    ww_type type = ww_state_type(state, "T");
    partition_recipe recipe = recipe_for(type);

    if (items < 0 || items > (int64_t)1 << 48)
        return WW_SKIP(err, "Elements must be from 0 to 2^48");
    *args = (ww_three_way_partition_args){
        type, (uint64_t)items, {below_thirds(recipe, 1), below_thirds(recipe, 2)}};
    size_t bytes = args->items * recipe.item_size;

    if (draws_for(ww_state_string(state, "Entropy"), &recipe.draws, err) ||
        !(args->input = recipe.items = ww_state_input(state, "input", NULL, bytes, err)) ||
        !(args->counts = ww_state_output(state, "counts", 2 * sizeof *args->counts, err)))
        return -1;
    for (int part = 0; part < 3; part++)
        if (!(args->parts[part] = ww_state_output(state, part_names[part], bytes, err)))
            return -1;
    ww_state_set_type(state, type);
    ww_state_set_items(state, args->items);
    ww_state_set_bytes(state, 2 * bytes);
    record_host_compiler(state);
    return generate(state, GENERATOR_OF(input_source, make_item), &recipe, args->items, err);
}

static int reference(ww_state *state, void *data, ww_err *err)
{
    const ww_three_way_partition_args *args = data;
    size_t size = ww_type_size(args->type);
    ww_three_way_partition_args right = *args;
    uint64_t counts[3];

    right.counts = counts;
    if (!(right.input = downloaded(state, args->input, args->items * size, err)))
        return -1;
    for (int part = 0; part < 3; part++)
        if (!(right.parts[part] = ww_state_temporary(state, args->items * size, err)))
            return -1;
    if (ww_three_way_partition_reference(&right, err))
        return -1;
    counts[2] = args->items - counts[0] - counts[1];
    for (int part = 0; part < 3; part++)
        if (ww_state_expect(state, args->parts[part], right.parts[part], counts[part], size, err))
            return -1;
    return ww_state_expect(state, args->counts, counts, 2, sizeof *counts, err);
}

ALGORITHM_HOOKS(ww_three_way_partition);

static const ww_axis axes[] = {
    {"T", WW_AXIS_TYPE, "[I8,I16,I32,I64,F32,F64]", "[I8,I32]"},
    {"Elements", WW_AXIS_POW2, "[16:28:4]", "[16,20]"},
    {"Entropy", WW_AXIS_STRING, "[1.000,0.544,0.000]", "1.000"},
    {0},
};

const ww_benchmark three_way_partition_benchmark = {
    .name = "three_way_partition",
    .description = "the items below a third of the largest value, below two thirds, and the rest",
    .axes = axes,
    .policies = policies,
    .policy_type = &ww_three_way_partition_policy_type,
    .data_size = sizeof(ww_three_way_partition_args),
    .policy_data_size = sizeof(ww_three_way_partition_args),
    .set_up = set_up,
    .prepare = prepare,
    .reference = reference,
    .launch = launch,
};
