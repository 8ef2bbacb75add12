/* What the runtime and the harness do with policies, beyond the public functions. */
#ifndef WW_KERNELS_RUNTIME_POLICY_POLICY_H
#define WW_KERNELS_RUNTIME_POLICY_POLICY_H

#include <warpwatch/policy.h>

#include "core/base/json.h"
#include "core/policy/field.h"

/* Every policy type (kernels/algorithms.c); NULL ends the list. */
extern const ww_policy_type *const ww_policy_types[];

json_t *ww_policy_to_json(const ww_policy_type *type, const void *policy);
int ww_policy_from_json(const ww_policy_type *type, const json_t *json, void *policy, ww_err *err);

/* Checks text for ww_policy_override without a policy, and appends its one canonical spelling: each
 * field once, sorted by key. For WW_ALGORITHM_ANY it must suit some algorithm. */
int ww_policy_spell(const ww_policy_type *type, ww_algorithm algorithm, const char *fields,
                    ww_buf *out, ww_err *err);

/* Appends CUDA source: a struct ww_policy with a constant for each field of the active block, its
 * dots turned into underscores, and the macro WW_ALGORITHM_name if it has an algorithm. */
void ww_policy_constants(const ww_policy_type *type, const void *policy, ww_buf *out);

/* Fails as WW_ERR_UNSUPPORTED on a GPU that is too old for the algorithm. */
int ww_policy_check_device(const ww_policy_type *type, ww_algorithm algorithm,
                           const ww_device_info *device, ww_err *err);

#endif
