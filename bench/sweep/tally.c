#include "bench/sweep/tally.h"

#include <math.h>
#include <stdlib.h>

#include "bench/common/tables.h"
#include "core/base/alloc.h"
#include "core/base/json_fields.h"
#include "core/run/metric.h"

void ww_tally_start(const ww_job *job, const ww_device_info *device, ww_tally *tally)
{
    *tally = (ww_tally){job};
    for (size_t i = 0; i < job->policies.count; i++) {
        const ww_policy_spec *spec = &job->policies.at[i];
        bool can_run = ww_runs_here(spec->row->runs_on, device->is_gpu);

        if (!can_run && !spec->asked_for)
            continue;
        ww_entry *entry = WW_PUSH(tally);
        entry->spec = spec;
        entry->result = (ww_result){.benchmark = ww_strdup(job->benchmark->name),
                                    .axes = json_incref(job->axes),
                                    .policy = ww_strdup(spec->name),
                                    .role = spec->row->role};
        if (!can_run || !ww_runs_here(job->benchmark->runs_on, device->is_gpu)) {
            entry->result.status = WW_STATUS_SKIPPED;
            entry->result.message =
                ww_strdup(device->is_gpu ? "it runs only on the host" : "it needs a GPU");
        }
    }
}

json_t *ww_tally_request(const ww_tally *tally, const ww_plan *plan, int rounds)
{
    const ww_job *job = tally->job;
    json_t *policies = json_array();

    for (size_t i = 0; i < tally->count; i++) {
        const ww_policy_spec *spec = tally->at[i].spec;

        if (tally->at[i].result.status == WW_STATUS_OK)
            json_array_append_new(policies,
                                  json_pack("{si, si, ss, ss*, sO*}", "id", (int)i, "row",
                                            (int)(spec->row - ww_policy_rows(job->benchmark)),
                                            "name", spec->name, "overrides",
                                            spec->policy ? NULL : ww_policy_spec_overrides(spec),
                                            "policy", spec->policy));
    }
    if (!json_array_size(policies)) {
        json_decref(policies);
        return NULL;
    }
    ww_method share = ww_method_per_round(&job->method, rounds);
    return json_pack("{si, sO, sb, sb, sb, so, so}", "benchmark",
                     (int)(job->benchmark - plan->benchmarks), "axes", job->axes, "hot", job->hot,
                     "check", !tally->is_checked, "keep", tally->keeps_state, "method",
                     ww_method_to_json(&share), "policies", policies);
}

static void replace_text(char **text, const char *with)
{
    if (with) {
        free(*text);
        *text = ww_strdup(with);
    }
}

static void add_round(ww_result *result, const json_t *samples)
{
    for (size_t i = 0; i < json_array_size(samples); i++)
        *WW_PUSH(&result->samples_ns) = json_number_value(json_array_get(samples, i));
    if (json_array_size(samples))
        *WW_PUSH(&result->round_sizes) = json_array_size(samples);
}

/* Each round gives a metric one sample. */
static void record_metrics(ww_result *result, json_t *metrics)
{
    const char *name;
    json_t *metric;

    json_object_foreach (metrics, name, metric) {
        json_t *known = json_object_get(result->metrics, name);

        if (known)
            ww_add_metric_sample(known, json_number_value(json_object_get(metric, "value")));
        else
            ww_field_keep(&result->metrics, name, json_deep_copy(metric));
    }
}

static void record_samples(ww_entry *entry, const json_t *event)
{
    double mhz = json_number_value(json_object_get(event, "sm_clock_mhz"));

    add_round(&entry->result, json_object_get(event, "samples"));
    add_round(&entry->throttled, json_object_get(event, "throttled"));
    entry->result.bytes = json_integer_value(json_object_get(event, "bytes"));
    entry->result.items = json_integer_value(json_object_get(event, "items"));
    entry->flops = json_number_value(json_object_get(event, "flops"));
    record_metrics(&entry->result, json_object_get(event, "metrics"));
    replace_text(&entry->result.message, ww_json_member(event, "message"));
    entry->clock_sum_mhz += mhz;
    entry->clock_rounds += mhz > 0;
    /* The result reports a timeout if any of its rounds had one. */
    if (!ww_same_text(entry->result.stop_reason, "timeout"))
        replace_text(&entry->result.stop_reason, ww_json_member(event, "stop_reason"));
}

ww_entry *ww_tally_entry(const ww_tally *tally, const json_t *ids, size_t i)
{
    return &tally->at[json_integer_value(json_array_get(ids, i))];
}

void ww_tally_fail(ww_tally *tally, const json_t *ids, ww_status status, const char *message)
{
    for (size_t i = 0; i < json_array_size(ids); i++) {
        ww_result *result = &ww_tally_entry(tally, ids, i)->result;

        free(result->message);
        if (status == WW_STATUS_SKIPPED && result->samples_ns.count) {
            /* A skip in one round, as when another process took the memory, keeps the other
             * rounds. */
            result->message = ww_format("a round was skipped: %s", message);
        } else {
            result->status = status;
            result->message = ww_strdup(message);
        }
    }
}

void ww_tally_record(ww_tally *tally, const json_t *event)
{
    const json_t *ids = json_object_get(event, "results");
    ww_status status = (ww_status)json_integer_value(json_object_get(event, "status"));
    json_t *params = json_object_get(event, "params");

    for (size_t i = 0; i < json_array_size(ids); i++) {
        ww_entry *entry = ww_tally_entry(tally, ids, i);

        if (params) {
            json_decref(entry->result.policy_params);
            entry->result.policy_params = json_incref(params);
        }
        if (!entry->fields)
            entry->fields = json_incref(json_object_get(event, "fields"));
        replace_text(&entry->result.code_hash, ww_json_member(event, "code_hash"));
        if (!entry->result.kernels)
            entry->result.kernels = json_incref(json_object_get(event, "kernels"));
        if (status == WW_STATUS_OK)
            record_samples(entry, event);
    }
    if (status != WW_STATUS_OK)
        ww_tally_fail(tally, ids, status, ww_json_member(event, "message"));
}

void ww_tally_conclude(ww_tally *tally, const json_t *event)
{
    const json_t *type = json_object_get(event, "type");

    tally->is_checked = true;
    tally->has_checks |= json_is_true(json_object_get(event, "has_checks"));
    tally->has_items = json_is_true(json_object_get(event, "has_items"));
    tally->has_type = json_is_integer(type);
    tally->type = (ww_type)json_integer_value(type);
}

static void swap_samples(ww_result *a, ww_result *b)
{
    ww_result old = *a;

    a->samples_ns = b->samples_ns;
    a->round_sizes = b->round_sizes;
    b->samples_ns = old.samples_ns;
    b->round_sizes = old.round_sizes;
}

static void complete(ww_entry *entry)
{
    ww_result *result = &entry->result;
    size_t throttled = entry->throttled.samples_ns.count;

    if (throttled && !result->samples_ns.count) {
        swap_samples(result, &entry->throttled);
        replace_text(&result->message, "every sample was taken while the GPU was throttled");
    }
    if (entry->clock_rounds)
        result->sm_clock_mhz = round(entry->clock_sum_mhz / entry->clock_rounds);
    result->throttled_samples = (int64_t)throttled;
    if (entry->flops > 0 &&
        result->role != WW_ROLE_CEILING) /* an operation a nanosecond is 1 GFLOPS */
        ww_add_metric(&result->metrics, "flops",
                      ww_json_number(entry->flops / ww_result_summary(result).median), "GFLOPS",
                      WW_BETTER_NONE);
}

void ww_tally_finish(ww_tally *tally, ww_run *run)
{
    for (size_t i = 0; i < tally->count; i++) {
        ww_entry *entry = &tally->at[i];
        ww_result dropped = {0};

        if (entry->result.status == WW_STATUS_OK)
            complete(entry);
        else
            swap_samples(&entry->result, &dropped); /* what has failed is never ranked */
        if (entry->result.status != WW_STATUS_OK || entry->result.samples_ns.count)
            *WW_PUSH(&run->results) = entry->result;
        else
            ww_result_free(&entry->result);
        ww_result_free(&dropped);
        ww_result_free(&entry->throttled);
        json_decref(entry->fields);
    }
    free(tally->at);
    *tally = (ww_tally){0};
}

void ww_tally_free(ww_tally *tally)
{
    ww_run unrecorded = {0};

    ww_tally_finish(tally, &unrecorded);
    ww_run_free(&unrecorded);
}
