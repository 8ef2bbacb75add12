/* The rows for a ww_delay_policy in a table of policy fields. */
#ifndef WW_KERNELS_COMMON_DELAY_POLICY_H
#define WW_KERNELS_COMMON_DELAY_POLICY_H

#include <warpwatch/policy.h>

#include "kernels/common/delay.h"

extern const char *const ww_delay_algorithm_names[];

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is a path */
#define WW_DELAY_FIELDS(type, member)                                                              \
    {WW_FIELD(type, member.algorithm), .choices = ww_delay_algorithm_names},                       \
        {WW_FIELD(type, member.ns), 0, WW_MAX_DELAY_NS},                                           \
    {                                                                                              \
        WW_FIELD(type, member.l2_write_latency), 0, WW_MAX_DELAY_NS                                \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
