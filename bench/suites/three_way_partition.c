/* The three_way_partition suite. Its axes, input and byte count follow CCCL's benchmark, so figures
 * compare. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include <warpwatch/three_way_partition.h>

#include "partition_input.h"
#include "tile_suite.h"

TILE_SUITE_DATA(three_way_partition);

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
    suite_arrays *arrays = &((suite_data *)data)->arrays;

    if (begin_state(state, &args->type, &args->items, err))
        return -1;
    partition_recipe recipe = recipe_for(args->type);
    if (draws_for(ww_state_string(state, "Entropy"), &recipe.draws, err) ||
        add_input(state, arrays, "input", &args->input, args->type, args->items, err))
        return -1;
    for (int part = 0; part < 3; part++)
        if (add_output(state, arrays, part_names[part], &args->parts[part], args->type, args->items,
                       0, err))
            return -1;
    args->predicates[0] = below_thirds(recipe, 1);
    args->predicates[1] = below_thirds(recipe, 2);
    recipe.items = (void *)args->input;
    ww_state_set_bytes(state, 2 * args->items * recipe.item_size);
    if (add_count(state, arrays, "counts", &args->counts, 2, err))
        return -1;
    return generate(state, GENERATOR_OF(input_source, make_item), &recipe, args->items, err);
}

/* Only the reference knows how large the parts are. */
static int reference(ww_state *state, void *data, ww_err *err)
{
    suite_data *own = data;
    ww_three_way_partition_args right = own->args;
    suite_array *parts = &own->arrays.at[1];

    if (mirror_arrays(state, &own->arrays, &own->args, &right, err) ||
        ww_three_way_partition_reference(&right, err))
        return -1;
    parts[0].written = right.counts[0];
    parts[1].written = right.counts[1];
    parts[2].written = right.items - right.counts[0] - right.counts[1];
    return expect_arrays(state, &own->arrays, &own->args, &right, err);
}

static const ww_axis axes[] = {
    {"T", WW_AXIS_TYPE, "[I8,I16,I32,I64,F32,F64]", "[I8,I32]"},
    {"Elements", WW_AXIS_POW2, "[16:28:4]", "[16,20]"},
    {"Entropy", WW_AXIS_STRING, "[1.000,0.544,0.000]", "1.000"},
    {0},
};

TILE_SUITE(three_way_partition,
           "the items below a third of the largest value, below two thirds, and the rest");
