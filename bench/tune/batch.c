#include "bench/tune/batch.h"

#include "bench/common/tables.h"
#include "bench/tune/names.h"
#include "core/base/alloc.h"
#include "kernels/runtime/policy/policy.h"

void ww_batch_start(const ww_tune_class *tuned, size_t state, const ww_indexes *candidates,
                    ww_method method, ww_batch *batch)
{
    const ww_policy_type *type = tuned->search.problem.policy_type;

    batch->job = *tuned->jobs.at[state];
    batch->job.method = method;
    batch->job.policies = (ww_policy_specs){0};
    for (size_t i = 0; i < candidates->count; i++) {
        const void *policy = tuned->search.at[candidates->at[i]].policy;
        ww_buf name = {0}; /* as --policy takes it, so that a failure can be reproduced */

        ww_policy_show(type, policy, NULL, &name);
        *WW_PUSH(&batch->job.policies) =
            (ww_policy_spec){ww_tuned_row(batch->job.benchmark), ww_buf_take(&name), true,
                             ww_policy_to_json(type, policy)};
    }
    ww_tally_start(&batch->job, &tuned->target->info, &batch->tally);
}

void ww_batch_free(ww_batch *batch)
{
    ww_tally_free(&batch->tally);
    ww_policy_specs_free(&batch->job.policies);
}
