/* Overriding policies, and their constants in a kernel. */
#include "kernels/runtime/policy/policy.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/text.h"

/* Sets the fields that "a=1,b=2" names, and lists their keys. */
static int assign(ww_policy_block block, const char *text, void *policy, ww_strings *keys,
                  ww_err *err)
{
    ww_strings assignments = {0};
    int rc = 0;

    ww_split(text, ',', &assignments);
    for (size_t i = 0; i < assignments.count && !rc; i++) {
        ww_strings sides = {0};

        if (!*assignments.at[i])
            continue;
        ww_split(assignments.at[i], '=', &sides);
        rc = sides.count == 2
                 ? ww_policy_field_set(block, sides.at[0], sides.at[1], policy, err)
                 : WW_FAIL(err, "'%s' is not of the form field=value", assignments.at[i]);
        ww_strings_add_once(keys, sides.at[0]);
        ww_strings_free(&sides);
    }
    ww_strings_free(&assignments);
    return rc;
}

int ww_policy_override(const ww_policy_type *type, const char *fields, void *policy, ww_err *err)
{
    ww_strings keys = {0};
    int rc = (type->blocks && ww_algorithm_check(ww_policy_algorithm(policy), err)) ||
             assign(ww_active_block(type, policy), fields, policy, &keys, err);

    for (size_t i = 0; i < keys.count && !rc; i++)
        if (!ww_policy_has_field(
                ww_policy_field_find(ww_active_block(type, policy), keys.at[i], err), policy))
            rc = WW_FAIL(err, "'%s' does not apply to this policy", keys.at[i]);
    ww_strings_free(&keys);
    return rc ? -1 : ww_policy_validate(type, policy, err);
}

static int spell_in(const ww_policy_type *type, ww_policy_block block, const char *fields,
                    ww_buf *out, ww_err *err)
{
    void *policy = ww_alloc(1, type->size);
    ww_strings keys = {0};
    int rc = assign(block, fields, policy, &keys, err);

    ww_strings_sort(&keys);
    for (size_t i = 0; i < keys.count && !rc; i++) {
        const ww_policy_field *field = ww_policy_field_find(block, keys.at[i], err);
        int value = ww_policy_field_get(block, field, policy);

        ww_buf_puts(out, i ? "," : "");
        ww_policy_field_show(field, value, out);
    }
    ww_strings_free(&keys);
    free(policy);
    return rc;
}

int ww_policy_spell(const ww_policy_type *type, ww_algorithm algorithm, const char *fields,
                    ww_buf *out, ww_err *err)
{
    ww_err other;

    if (!type->blocks)
        return spell_in(type, (ww_policy_block){0, type->fields}, fields, out, err);
    if (algorithm != WW_ALGORITHM_ANY)
        return spell_in(type, type->blocks[algorithm], fields, out, err);
    if (!spell_in(type, type->blocks[WW_LOOKBACK], fields, out, err) ||
        !spell_in(type, type->blocks[WW_LOOKAHEAD], fields, out, &other))
        return 0;
    if (strcmp(err->message, other.message))
        ww_err_set(err, WW_ERR_FAILED, "as lookback, %s; as lookahead, %s", err->message,
                   other.message);
    return -1;
}

void ww_policy_constants(const ww_policy_type *type, const void *policy, ww_buf *out)
{
    ww_policy_block block = ww_active_block(type, policy);

    if (type->blocks)
        ww_buf_printf(out, "#define WW_ALGORITHM_%s\n",
                      ww_algorithm_names[ww_policy_algorithm(policy)]);
    ww_buf_puts(out, "struct ww_policy {\n");
    for (const ww_policy_field *field = block.fields; field->key; field++) {
        ww_buf_puts(out, "static constexpr int ");
        for (const char *letter = field->key; *letter; letter++)
            ww_buf_add(out, *letter == '.' ? "_" : letter, 1);
        ww_buf_printf(out, " = %d;\n", ww_policy_field_get(block, field, policy));
    }
    ww_buf_puts(out, "};\n");
}

int ww_policy_check_device(const ww_policy_type *type, ww_algorithm algorithm,
                           const ww_device_info *device, ww_err *err)
{
    if (ww_algorithm_check(algorithm, err))
        return -1;
    int needed = type->blocks[algorithm].min_compute_capability, has = device->compute_capability;

    if (device->is_gpu && has < needed)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED,
                          "%s needs compute capability %d.%d, and '%s' has %d.%d",
                          ww_algorithm_names[algorithm], needed / 10, needed % 10, device->name,
                          has / 10, has % 10);
    return 0;
}
