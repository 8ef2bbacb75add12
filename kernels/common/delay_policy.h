/* The rows for a ww_delay_policy in a table of policy fields. */
#ifndef WW_KERNELS_COMMON_DELAY_POLICY_H
#define WW_KERNELS_COMMON_DELAY_POLICY_H

#include <warpwatch/policy.h>

#include "kernels/common/delay.h"

extern const char *const ww_delay_algorithm_names[];

/* NOLINTBEGIN(bugprone-macro-parentheses): `member` is a path */
/* clang-format off */
#define WW_DELAY_FIELDS(type, member, only_on_gpu) \
    {WW_FIELD(type, member.algorithm), .choices = ww_delay_algorithm_names, .gpu_only = only_on_gpu}, \
    {WW_FIELD(type, member.ns), 0, WW_MAX_DELAY_NS, .gpu_only = only_on_gpu}, \
    {WW_FIELD(type, member.l2_write_latency), 0, WW_MAX_DELAY_NS, .gpu_only = only_on_gpu}
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
