#include <warpwatch/result_policy.h>

#include <limits.h>

static bool has_rank(const void *policy)
{
    return ((const ww_result_policy *)policy)->result == WW_RETURNED_TO;
}

static const char *const results[] = {"broadcasted", "returned_to", "distributed", NULL};

static const ww_policy_field fields[] = {
    {WW_FIELD(ww_result_policy, result), .choices = results},
    {WW_FIELD(ww_result_policy, rank), 0, INT_MAX, .applies = has_rank},
    {0},
};

const ww_policy_type ww_result_policy_type = {"cooperative", sizeof(ww_result_policy), fields};
