#include "core/policy/field.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/base/text.h"

ww_policy_block ww_active_block(const ww_policy_type *type, const void *policy)
{
    return type->blocks ? type->blocks[ww_policy_algorithm(policy)]
                        : (ww_policy_block){0, type->fields};
}

size_t ww_policy_field_count(ww_policy_block block)
{
    size_t count = 0;

    while (block.fields[count].key)
        count++;
    return count;
}

const ww_policy_field *ww_policy_field_find(ww_policy_block block, const char *key, ww_err *err)
{
    int index = ww_find_name("field", key, block.fields, ww_policy_field_count(block),
                             sizeof *block.fields, err);

    return index < 0 ? NULL : &block.fields[index];
}

bool ww_policy_has_field(const ww_policy_field *field, const void *policy)
{
    return !field->applies || field->applies(policy);
}

int ww_policy_field_get(ww_policy_block block, const ww_policy_field *field, const void *policy)
{
    return *(const int *)((const char *)policy + block.offset + field->offset);
}

void ww_policy_field_put(ww_policy_block block, const ww_policy_field *field, void *policy,
                         int value)
{
    *(int *)((char *)policy + block.offset + field->offset) = value;
}

void ww_policy_field_show(const ww_policy_field *field, int value, ww_buf *out)
{
    if (field->choices)
        ww_buf_printf(out, "%s=%s", field->key, field->choices[value]);
    else
        ww_buf_printf(out, "%s=%d", field->key, value);
}

void ww_policy_field_range(const ww_policy_field *field, ww_buf *out)
{
    if (field->choices) {
        for (int i = 0; field->choices[i]; i++)
            ww_buf_printf(out, "%s%s", i ? ", " : "one of ", field->choices[i]);
    } else if (field->step > 1) {
        ww_buf_printf(out, "a multiple of %d from %d to %d", field->step, field->min, field->max);
    } else {
        ww_buf_printf(out, "a whole number from %d to %d", field->min, field->max);
    }
}

static int out_of_range(const ww_policy_field *field, const char *given, ww_err *err)
{
    ww_buf range = {0};

    ww_policy_field_range(field, &range);
    ww_err_set(err, WW_ERR_FAILED, "'%s' must be %s, not '%s'", field->key, ww_buf_text(&range),
               given);
    ww_buf_free(&range);
    return -1;
}

static bool in_range(const ww_policy_field *field, int64_t value)
{
    if (!field->choices)
        return value >= field->min && value <= field->max &&
               (!field->step || value % field->step == 0);
    for (int i = 0; field->choices[i]; i++)
        if (i == value)
            return true;
    return false;
}

int ww_policy_field_check(const ww_policy_field *field, int64_t value, ww_err *err)
{
    char given[24];

    if (in_range(field, value))
        return 0;
    snprintf(given, sizeof given, "%" PRId64, value);
    return out_of_range(field, given, err);
}

static bool read_value(const ww_policy_field *field, const char *text, int64_t *value)
{
    if (!field->choices)
        return ww_parse_int(text, value);
    for (*value = 0; field->choices[*value]; ++*value)
        if (!strcmp(text, field->choices[*value]))
            return true;
    return false;
}

int ww_policy_field_set(ww_policy_block block, const char *key, const char *text, void *policy,
                        ww_err *err)
{
    const ww_policy_field *field = ww_policy_field_find(block, key, err);
    int64_t value = 0;

    if (!field)
        return -1;
    if (!read_value(field, text, &value))
        return out_of_range(field, text, err);
    if (ww_policy_field_check(field, value, err))
        return -1;
    ww_policy_field_put(block, field, policy, (int)value);
    return 0;
}
