/* Who gets what a group of ranks has computed together (docs/reference/cooperative.md). */
#ifndef WARPWATCH_RESULT_POLICY_H
#define WARPWATCH_RESULT_POLICY_H

#include <warpwatch/cooperative/constants.h>
#include <warpwatch/policy.h>

WW_BEGIN_API

typedef struct {
    ww_result_kind result;
    int rank; /* only for WW_RETURNED_TO */
} ww_result_policy;

/* For the functions of <warpwatch/policy.h>. As JSON it is {"result": "returned_to", "rank": 5},
 * {"result": "broadcasted"} or {"result": "distributed"}. */
extern const ww_policy_type ww_result_policy_type;

WW_END_API
#endif
