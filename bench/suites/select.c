/* The select suite. Each item is selected at random, with the probability that Percent gives. */
#include <warpwatch/select.h>

#include "tile_suite.h"

TILE_SUITE_DATA(select);

/* Those of ww_selection, and then a predicate that keeps the rejected items too. */
static const char *const kinds[] = {"if", "flagged", "unique", "partition", NULL};

/* The zeroed predicate passes the negative items. */
static int make_input(ww_state *state, ww_select_args *args, suite_arrays *arrays,
                      input_counts *chosen, ww_err *err)
{
    int64_t percent = ww_state_int(state, "Percent");
    size_t size = ww_type_size(args->type);

    if (percent < 0 || percent > 100)
        return WW_SKIP(err, "Percent must be from 0 to 100");
    if (add_input(state, arrays, "input", &args->input, args->type, args->items, err) ||
        (args->selection == WW_SELECT_FLAGGED &&
         add_input(state, arrays, "flags", &args->flags, WW_U8, args->items, err)))
        return -1;
    tile_recipe recipe = {(void *)args->input, args->items, size, .percent = (uint64_t)percent,
                          .flags = (uint8_t *)args->flags};
    return fill_chosen(state, recipe, args->selection == WW_SELECT_UNIQUE, chosen, err);
}

static int set_up(ww_state *state, void *data, ww_err *err)
{
    ww_select_args *args = data;
    suite_arrays *arrays = &((suite_data *)data)->arrays;
    int kind = choice_on_axis(state, "Selection", kinds, err);
    input_counts chosen;

    if (kind < 0 || begin_state(state, &args->type, &args->items, err))
        return -1;
    args->keeps_rejected = kind > WW_SELECT_UNIQUE;
    args->selection = args->keeps_rejected ? WW_SELECT_IF : (ww_selection)kind;
    if (make_input(state, args, arrays, &chosen, err) ||
        add_output(state, arrays, "output", &args->output, args->type, args->items,
                   args->keeps_rejected ? args->items : chosen.marked, err))
        return -1;
    count_bytes(state, arrays);
    return add_count(state, arrays, "count", &args->count, 1, err);
}

TILE_REFERENCE(select)

static const ww_axis axes[] = {
    INTEGERS_AXIS,
    ELEMENTS_AXIS,
    {"Selection", WW_AXIS_STRING, "[if,flagged,unique,partition]"},
    {"Percent", WW_AXIS_INT, "[12,50]", "50"},
    {0},
};

TILE_SUITE(select, "Percent of the items, by a predicate, by flags or as the first of their run");
