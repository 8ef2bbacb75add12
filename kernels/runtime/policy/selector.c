/* Choosing a policy for a problem. */
#include <string.h>
#include <strings.h>

#include "kernels/runtime/device/device.h"
#include "kernels/runtime/device/types.h"
#include "kernels/runtime/policy/tunings.h"

bool ww_tuning_suits_device(const ww_tuning *tuning, const ww_device_info *device)
{
    ww_err ignored;

    return (!strcasecmp(tuning->device, device->is_gpu ? "gpu" : "host") ||
            !strcasecmp(tuning->device, device->name)) &&
           device->compute_capability >= tuning->min_compute_capability &&
           device->compute_capability <= tuning->max_compute_capability &&
           (!tuning->policy_type->blocks ||
            !ww_policy_check_device(tuning->policy_type, ww_policy_algorithm(tuning->policy),
                                    device, &ignored));
}

static bool matches(const ww_tuning *tuning, const ww_problem *problem)
{
    return tuning->policy_type == problem->policy_type &&
           ww_tuning_suits_device(tuning, problem->device) && tuning->types >> problem->type & 1 &&
           problem->items >= tuning->min_items && problem->items <= tuning->max_items &&
           (problem->algorithm == WW_ALGORITHM_ANY || !tuning->policy_type->blocks ||
            problem->algorithm == ww_policy_algorithm(tuning->policy));
}

const ww_tuning *ww_tunings_find(const ww_tunings *tunings, const ww_problem *problem)
{
    for (size_t i = 0; tunings && i < tunings->count; i++)
        if (matches(&tunings->at[i], problem))
            return &tunings->at[i];
    return NULL;
}

int ww_select_tuned(void *tunings, const ww_problem *problem, void *policy, ww_err *err)
{
    const ww_tunings *shipped = ww_shipped_tunings(err);

    if (!shipped || ww_check_type("type", problem->type, err))
        return -1;
    const ww_tuning *row = ww_tunings_find(tunings, problem);
    if (row || (row = ww_tunings_find(shipped, problem))) {
        memcpy(policy, row->policy, problem->policy_type->size);
        return 0;
    }
    return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "no tuning of %s for %s suits '%s'",
                      problem->policy_type->name, ww_type_name(problem->type),
                      problem->device->name);
}

void ww_device_set_selector(ww_device *device, ww_selector selector, void *context)
{
    device->selector = selector;
    device->selector_context = selector ? context : NULL;
}

int ww_device_select(ww_device *device, const ww_problem *problem, void *policy, ww_err *err)
{
    ww_selector selector = device->selector ? device->selector : ww_select_tuned;

    if (problem->algorithm != WW_ALGORITHM_ANY && problem->policy_type->blocks &&
        ww_policy_check_device(problem->policy_type, problem->algorithm, problem->device, err))
        return -1;
    memset(policy, 0, problem->policy_type->size);
    if (selector(device->selector_context, problem, policy, err))
        return -1;
    if (ww_policy_validate(problem->policy_type, policy, err))
        return WW_FAIL_IN(err, "the selector chose an invalid policy");
    return 0;
}
