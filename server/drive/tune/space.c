#include "server/drive/tune/space.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/random.h"
#include "server/drive/variant/macros.h"

/* What a macro's value exceeds its field's by. A field holds multiples of its step. The search
 * moves by factors, which would only ever reach the ends of a narrow range far from zero. */
static int64_t offset_of(const ww_range *range)
{
    int64_t first = range->first, span = range->last - first;

    if (first > span || range->last < -span)
        return first - range->step;
    return (first % range->step + range->step) % range->step;
}

static ww_policy_field field_of(const ww_range *range, size_t index)
{
    ww_policy_field field = {range->macro, index * sizeof(int)};

    if (range->list.count) {
        const char **choices = ww_alloc(range->list.count + 1, sizeof *choices);

        field.choices = memcpy(choices, range->list.at, range->list.count * sizeof *choices);
    } else {
        field.min = (int)(range->first - offset_of(range));
        field.max = (int)(range->last - offset_of(range));
        field.step = range->step;
    }
    return field;
}

/* By a hash, so that every shard has some of the neighbours of any variant. */
static bool is_of_shard(const void *policy, const ww_problem *problem)
{
    const ww_space *space = (const ww_space *)problem->policy_type;
    ww_random mixer = {0};

    for (size_t i = 0; i < space->ranges->count; i++)
        mixer.state = ww_random_bits(&mixer) + (uint64_t)((const int *)policy)[i];
    return ww_random_below(&mixer, (uint64_t)space->shard.count) == (uint64_t)space->shard.index;
}

ww_space ww_space_of(const ww_ranges *ranges, ww_shard shard)
{
    ww_policy_field *fields = ww_alloc(ranges->count + 1, sizeof *fields);

    for (size_t i = 0; i < ranges->count; i++)
        fields[i] = field_of(&ranges->at[i], i);
    return (ww_space){{"macros", ranges->count * sizeof(int), fields,
                       .may_fit = shard.count ? is_of_shard : NULL},
                      ranges,
                      shard};
}

double ww_space_size(const ww_space *space)
{
    double size = 1;

    for (size_t i = 0; i < space->ranges->count; i++)
        size *= (double)ww_range_size(&space->ranges->at[i]);
    return size;
}

static json_t *value_of(const ww_range *range, int field)
{
    return range->list.count ? ww_macro_value(range->list.at[field])
                             : json_integer(field + offset_of(range));
}

json_t *ww_space_macros(const ww_space *space, const int *policy)
{
    json_t *macros = json_object();

    for (size_t i = 0; i < space->ranges->count; i++)
        json_object_set_new(macros, space->ranges->at[i].macro,
                            value_of(&space->ranges->at[i], policy[i]));
    return macros;
}

static bool find_in_list(const ww_range *range, const json_t *value, int *field)
{
    char *text = ww_json_scalar_text(value);
    size_t index = 0;

    while (index < range->list.count && !ww_same_text(range->list.at[index], text))
        index++;
    free(text);
    *field = (int)index;
    return index < range->list.count;
}

static bool find_in_numbers(const ww_range *range, const json_t *value, int *field)
{
    json_int_t number = json_integer_value(value);

    if (!json_is_integer(value) || number < range->first || number > range->last ||
        (number - range->first) % range->step)
        return false;
    *field = (int)(number - offset_of(range));
    return true;
}

int ww_space_policy(const ww_space *space, const json_t *macros, int *policy, ww_err *err)
{
    for (size_t i = 0; i < space->ranges->count; i++) {
        const ww_range *range = &space->ranges->at[i];
        const json_t *value = json_object_get(macros, range->macro);

        if (!(range->list.count ? find_in_list : find_in_numbers)(range, value, &policy[i]))
            return WW_FAIL(err, "its %s is not in that macro's range", range->macro);
    }
    return 0;
}

void ww_space_free(ww_space *space)
{
    for (const ww_policy_field *field = space->type.fields; field && field->key; field++)
        free((void *)field->choices);
    free((void *)space->type.fields);
}
