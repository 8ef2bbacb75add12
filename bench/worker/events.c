#include "bench/worker/events.h"

#include <math.h>

#include "core/cuda/recorder.h"
#include "kernels/runtime/policy/policy.h"

void ww_tell_busy(ww_listener listener, json_t *ids, const char *doing, int launches)
{
    listener.send(listener.context,
                  json_pack("{sO, ss, si}", "busy", ids, "doing", doing, "launches", launches));
}

static json_t *result_event(json_t *ids, const ww_trial *trial, ww_status status)
{
    return json_pack("{sO, si, sO*, so*}", "results", ids, "status", status, "params",
                     trial ? trial->params : NULL, "code_hash",
                     trial ? ww_json_text(trial->code_hash) : NULL);
}

void ww_tell_failure(ww_listener listener, json_t *ids, const ww_trial *trial, ww_status status,
                     const ww_err *err)
{
    json_t *event = result_event(ids, trial, status);

    json_object_set_new(event, "message", ww_json_text(err->message));
    listener.send(listener.context, event);
}

/* Divided only here, since --min-time goes by the time that the launches really took. Where the
 * compiler has removed a long loop, the quotient must still be a time that a run can hold. */
static json_t *list_of(const ww_samples *samples, unsigned repeats)
{
    json_t *list = json_array();

    for (size_t i = 0; i < samples->count; i++)
        json_array_append_new(
            list, ww_json_number(fmax(samples->at[i] / (repeats ? repeats : 1), WW_MIN_TIME_NS)));
    return list;
}

static json_t *list_metrics(const ww_state *state, const ww_trial *trial)
{
    json_t *metrics = json_object();

    json_object_update(metrics, state->metrics);
    json_object_update(metrics, trial->metrics);
    return metrics;
}

void ww_tell_samples(ww_listener listener, const ww_state *state, const ww_trial *trial)
{
    json_t *event = result_event(trial->ids, trial, WW_STATUS_OK);
    double mhz = trial->clock_readings ? trial->clock_sum_mhz / trial->clock_readings : 0;
    json_t *measured = json_pack(
        "{so*, sI, sI, so, so, sf, ss*}", "fields",
        trial->policy ? ww_policy_to_json(state->benchmark->policy_type, trial->policy) : NULL,
        "bytes", (json_int_t)(trial->bytes ? trial->bytes : state->bytes), "items",
        (json_int_t)state->items, "samples", list_of(&trial->samples.ns, trial->repeats),
        "throttled", list_of(&trial->throttled, trial->repeats), "sm_clock_mhz", mhz, "stop_reason",
        trial->stop_reason);

    json_object_set(event, "kernels", trial->kernels);
    json_object_update(event, measured);
    json_object_set_new(event, "flops", json_real(trial->flops ? trial->flops : state->flops));
    if (trial->synchronizes)
        json_object_set_new(event, "message",
                            json_string("it waits for the GPU, so its time includes the host's"));
    json_object_set_new(event, "metrics", list_metrics(state, trial));
    json_decref(measured);
    listener.send(listener.context, event);
}

json_t *ww_done_event(const ww_state *state)
{
    bool has_checks = state->benchmark->check;

    for (size_t i = 0; i < state->buffers.count; i++)
        has_checks |= state->buffers.at[i].is_output && state->buffers.at[i].expected;
    return json_pack("{sb, sO, so*, sb, sb, so}", "done", true, "environment", state->environment,
                     "type", state->has_type ? json_integer(state->type) : NULL, "has_items",
                     state->has_items, "has_checks", has_checks, "machine_code",
                     ww_recorder_take_code());
}
