/* Validating and comparing policies. */
#include "core/policy/field.h"

const char *const ww_algorithm_names[WW_ALGORITHM_COUNT + 1] = {"lookback", "lookahead"};

ww_algorithm ww_policy_algorithm(const void *policy)
{
    return *(const ww_algorithm *)policy;
}

int ww_algorithm_check(ww_algorithm algorithm, ww_err *err)
{
    static const ww_policy_field field = {"algorithm", .choices = ww_algorithm_names};

    return ww_policy_field_check(&field, algorithm, err);
}

static int check_tag(const ww_policy_type *type, const void *policy, ww_err *err)
{
    return type->blocks ? ww_algorithm_check(ww_policy_algorithm(policy), err) : 0;
}

int ww_policy_validate(const ww_policy_type *type, const void *policy, ww_err *err)
{
    if (check_tag(type, policy, err))
        return -1;
    ww_policy_block block = ww_active_block(type, policy);
    for (const ww_policy_field *field = block.fields; field->key; field++)
        if (ww_policy_has_field(field, policy) &&
            ww_policy_field_check(field, ww_policy_field_get(block, field, policy), err))
            return -1;
    return type->check ? type->check(policy, err) : 0;
}

bool ww_policy_equal(const ww_policy_type *type, const void *a, const void *b)
{
    ww_err ignored;

    if ((type->blocks && ww_policy_algorithm(a) != ww_policy_algorithm(b)) ||
        check_tag(type, a, &ignored))
        return false;
    ww_policy_block block = ww_active_block(type, a);
    for (const ww_policy_field *field = block.fields; field->key; field++)
        if (ww_policy_has_field(field, a) &&
            ww_policy_field_get(block, field, a) != ww_policy_field_get(block, field, b))
            return false;
    return true;
}
