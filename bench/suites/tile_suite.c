#include "tile_suite.h"

#include <stdio.h>
#include <string.h>

static const char input_source[] = {
#include "tile_input.h.inc"
};

enum {
    RUNS_PER_CHUNK = 128, /* at least, so that few are cut short */
    MIN_CHUNK_ITEMS = 4096,
};

int begin_state(ww_state *state, ww_type *type, uint64_t *items, ww_err *err)
{
    int64_t elements = ww_state_int(state, "Elements");

    if (elements < 0 || elements > (int64_t)1 << 48)
        return WW_SKIP(err, "Elements must be from 0 to 2^48");
    ww_state_set_type(state, *type = ww_state_type(state, "T"));
    ww_state_set_items(state, *items = (uint64_t)elements);
    record_host_compiler(state);
    return 0;
}

static int add_array(ww_state *state, suite_arrays *arrays, const char *name, suite_array array,
                     ww_err *err)
{
    size_t bytes = array.count * array.element_size;
    void *memory = array.is_output ? ww_state_output(state, name, bytes, err)
                                   : ww_state_input(state, name, NULL, bytes, err);

    memcpy(array.member, &memory, sizeof memory);
    arrays->at[arrays->count++] = array;
    return memory ? 0 : -1;
}

int add_input(ww_state *state, suite_arrays *arrays, const char *name, const void *member,
              ww_type type, uint64_t count, ww_err *err)
{
    return add_array(state, arrays, name, (suite_array){(void **)member, ww_type_size(type), count},
                     err);
}

int add_output(ww_state *state, suite_arrays *arrays, const char *name, void *member, ww_type type,
               uint64_t count, uint64_t written, ww_err *err)
{
    return add_array(state, arrays, name,
                     (suite_array){member, ww_type_size(type), count, true, written}, err);
}

int add_count(ww_state *state, suite_arrays *arrays, const char *name, uint64_t **member,
              uint64_t elements, ww_err *err)
{
    return add_output(state, arrays, name, member, WW_U64, elements, elements, err);
}

static int fill_chunks(ww_state *state, generator steps, tile_recipe recipe, input_counts *counts,
                       ww_err *err)
{
    recipe.chunk_items = MIN_CHUNK_ITEMS + RUNS_PER_CHUNK * recipe.max_length;
    uint64_t chunks = recipe.count / recipe.chunk_items + 1;
    const input_counts *each;

    if (!(recipe.chunk_counts =
              ww_state_input(state, "chunk_counts", NULL, chunks * sizeof *each, err)) ||
        generate(state, steps, &recipe, chunks, err) ||
        !(each = downloaded(state, recipe.chunk_counts, chunks * sizeof *each, err)))
        return -1;
    *counts = (input_counts){0};
    for (uint64_t chunk = 0; chunk < chunks; chunk++) {
        counts->marked += each[chunk].marked;
        counts->long_runs += each[chunk].long_runs;
    }
    return 0;
}

int add_keys(ww_state *state, suite_arrays *arrays, const void **member, ww_type type,
             uint64_t items, input_counts *counts, ww_err *err)
{
    int64_t max_length = ww_state_int(state, "MaxSegSize");

    if (max_length < 1 || max_length > UINT32_MAX)
        return WW_SKIP(err, "MaxSegSize must be from 1 to 2^32 - 1");
    if (add_input(state, arrays, "keys", member, type, items, err))
        return -1;
    tile_recipe recipe = {(void *)*member, items, ww_type_size(type),
                          .max_length = (uint64_t)max_length};
    return fill_chunks(state, GENERATOR_OF(input_source, fill_runs), recipe, counts, err);
}

int add_values(ww_state *state, suite_arrays *arrays, const char *name, const void **member,
               ww_type type, uint64_t items, ww_err *err)
{
    if (add_input(state, arrays, name, member, type, items, err))
        return -1;
    tile_recipe recipe = {(void *)*member, items, ww_type_size(type), .is_real = type >= WW_F32};
    return generate(state, GENERATOR_OF(input_source, put_value), &recipe, items, err);
}

int fill_chosen(ww_state *state, tile_recipe recipe, bool as_runs, input_counts *counts,
                ww_err *err)
{
    return fill_chunks(state,
                       as_runs ? GENERATOR_OF(input_source, fill_chosen_runs)
                               : GENERATOR_OF(input_source, fill_chosen_items),
                       recipe, counts, err);
}

void count_bytes(ww_state *state, const suite_arrays *arrays)
{
    uint64_t bytes = 0;

    for (const suite_array *array = arrays->at; array < arrays->at + arrays->count; array++)
        bytes += array->element_size * (array->is_output ? array->written : array->count);
    ww_state_set_bytes(state, bytes);
}

int choice_on_axis(ww_state *state, const char *axis, const char *const *names, ww_err *err)
{
    char known[128] = "";

    for (int i = 0; names[i]; i++) {
        if (!strcmp(ww_state_string(state, axis), names[i]))
            return i;
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s",
                 !i             ? ""
                 : names[i + 1] ? ", "
                                : " or ",
                 names[i]);
    }
    return WW_SKIP(err, "%s must be %s", axis, known);
}

int operator_on_axis(ww_state *state, ww_operator *op, ww_err *err)
{
    int index =
        choice_on_axis(state, "Operator", (const char *[]){"sum", "minimum", "maximum", NULL}, err);

    if (index < 0)
        return -1;
    *op = (ww_operator)index;
    return 0;
}

static size_t offset_in(const void *args, const suite_array *array)
{
    return (size_t)((const char *)array->member - (const char *)args);
}

int mirror_arrays(ww_state *state, const suite_arrays *arrays, const void *args, void *copy,
                  ww_err *err)
{
    for (const suite_array *array = arrays->at; array < arrays->at + arrays->count; array++) {
        size_t bytes = array->count * array->element_size;
        void *memory = array->is_output ? ww_state_temporary(state, bytes, err)
                                        : downloaded(state, *array->member, bytes, err);

        if (!memory)
            return -1;
        memcpy((char *)copy + offset_in(args, array), &memory, sizeof memory);
    }
    return 0;
}

int expect_arrays(ww_state *state, const suite_arrays *arrays, const void *args, const void *copy,
                  ww_err *err)
{
    for (const suite_array *array = arrays->at; array < arrays->at + arrays->count; array++) {
        const void *right;

        memcpy(&right, (const char *)copy + offset_in(args, array), sizeof right);
        if (array->is_output &&
            ww_state_expect(state, *array->member, right, array->written, array->element_size, err))
            return -1;
    }
    return 0;
}
