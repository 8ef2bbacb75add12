#include "bench/tune/heat.h"

#include "bench/tables.h"
#include "bench/tune/names.h"
#include "core/base/alloc.h"
#include "kernels/runtime/policy/policy.h"

void ww_heat_start(const ww_tune_class *tuned, size_t state, const ww_indexes *candidates,
                   ww_method method, ww_heat *heat)
{
    const ww_policy_type *type = tuned->search.problem.policy_type;

    heat->job = *tuned->jobs.at[state];
    heat->job.method = method;
    heat->job.policies = (ww_policy_specs){0};
    for (size_t i = 0; i < candidates->count; i++) {
        const void *policy = tuned->search.at[candidates->at[i]].policy;
        ww_buf name = {0}; /* as --policy takes it, so that a failure can be reproduced */

        ww_policy_show(type, policy, NULL, &name);
        *WW_PUSH(&heat->job.policies) =
            (ww_policy_spec){ww_tuned_row(heat->job.benchmark), ww_buf_take(&name), true,
                             ww_policy_to_json(type, policy)};
    }
    ww_tally_start(&heat->job, &tuned->target->info, &heat->tally);
}

void ww_heat_free(ww_heat *heat)
{
    ww_tally_free(&heat->tally);
    ww_policy_specs_free(&heat->job.policies);
}
