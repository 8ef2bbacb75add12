#include "bench/worker/trials.h"

#include <stdlib.h>

#include "bench/common/tables.h"
#include "core/base/alloc.h"
#include "kernels/runtime/policy/policy.h"

/* The fields are applied in one step, since a rule that spans them need only hold at the end. */
static int resolve(ww_state *state, const ww_bench_policy *row, const char *overrides, void *policy,
                   ww_err *err)
{
    const ww_policy_type *type = state->benchmark->policy_type;
    ww_problem problem = {type, &state->device->info, state->type, state->items,
                          ww_row_algorithm(row)};
    ww_buf fields = {0};

    if (type->blocks && ww_device_select(state->device, &problem, policy, err))
        return -1;
    /* Without algorithms, the table has the default unless a file of tunings replaces it. */
    if (type->blocks || row != ww_tuned_row(state->benchmark) ||
        ww_device_select(state->device, &problem, policy, err))
        ww_row_fields(state->benchmark, row, &fields);
    ww_buf_puts(&fields, overrides ? overrides : "");
    int rc = ww_policy_override(type, fields.data, policy, err);
    if (rc) {
        /* Overrides may suit the tunings of other states, so they only skip this one. */
        err->kind = overrides ? WW_ERR_UNSUPPORTED : WW_ERR_FAILED;
        if (type->blocks && ww_row_algorithm(row) == WW_ALGORITHM_ANY)
            ww_err_prefix(err, "'%s' is %s here", row->name,
                          ww_algorithm_names[ww_policy_algorithm(policy)]);
    }
    ww_buf_free(&fields);
    return rc;
}

static ww_trial *find_twin(const ww_state *state, const ww_bench_policy *row, const void *policy)
{
    for (size_t i = 0; policy && i < state->trials.count; i++) {
        ww_trial *trial = &state->trials.at[i];

        if (trial->policy && trial->row->role == row->role &&
            ww_policy_equal(state->benchmark->policy_type, trial->policy, policy))
            return trial;
    }
    return NULL;
}

int ww_trials_add(ww_state *state, const json_t *requested, ww_err *err)
{
    const ww_benchmark *benchmark = state->benchmark;
    const ww_bench_policy *row =
        &ww_policy_rows(benchmark)[json_integer_value(json_object_get(requested, "row"))];
    const char *overrides = ww_json_member(requested, "overrides");
    const json_t *whole = json_object_get(requested, "policy");
    void *policy =
        ww_row_has_fields(benchmark, row) ? ww_alloc(1, benchmark->policy_type->size) : NULL;

    if (policy && (whole ? ww_policy_from_json(benchmark->policy_type, whole, policy, err)
                         : resolve(state, row, overrides, policy, err))) {
        free(policy);
        return -1;
    }
    ww_trial *trial = find_twin(state, row, policy);
    if (trial) {
        free(policy);
    } else {
        trial = WW_PUSH(&state->trials);
        *trial = (ww_trial){
            .row = row,
            .name = ww_json_member(requested, "name"),
            .ids = json_array(),
            .policy = policy,
            .data = ww_hook_data(benchmark->policy_data_size),
            .params = policy ? ww_policy_to_json(benchmark->policy_type, policy) : NULL,
        };
    }
    json_array_append(trial->ids, json_object_get(requested, "id"));
    return 0;
}
