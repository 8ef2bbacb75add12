#include "server/drive/program/changed.h"

#include <stdlib.h>

#include "core/base/json.h"
#include "core/run/kernels.h"

static json_t *series_of(const ww_run *run, const ww_result *result)
{
    return json_pack("{ss sO ss ss}", "benchmark", result->benchmark, "axes", result->axes,
                     "policy", result->policy, "device", run->device.name);
}

static char *key_of(const json_t *series, const char *benchmark)
{
    json_t *parts = json_pack("[sO?O?O?]", benchmark, json_object_get(series, "axes"),
                              json_object_get(series, "policy"), json_object_get(series, "device"));
    char *key = ww_json_canonical(parts);

    json_decref(parts);
    return key;
}

static void add_key(json_t *set, const json_t *series)
{
    char *key = key_of(series, ww_json_member(series, "benchmark"));

    json_object_set_new(set, key, json_true());
    free(key);
}

/* A report may call a benchmark PROGRAM/NAME. */
static bool has_result(const json_t *set, const ww_run *run, const ww_result *result)
{
    const char *program = ww_run_program(run);
    json_t *series = series_of(run, result);
    char *qualified = ww_format("%s/%s", program ? program : "", result->benchmark);
    char *keys[] = {key_of(series, result->benchmark), key_of(series, qualified)};
    bool found = json_object_get(set, keys[0]) || json_object_get(set, keys[1]);

    free(keys[0]);
    free(keys[1]);
    free(qualified);
    json_decref(series);
    return found;
}

static void add_list(json_t *set, const json_t *report, const char *name)
{
    const json_t *list = json_object_get(report, name);

    for (size_t i = 0; i < json_array_size(list); i++)
        add_key(set, json_array_get(list, i));
}

/* What is skipped, as it was at the base, needs no timing either. */
static json_t *settled_series(const json_t *report)
{
    json_t *set = json_object();

    add_list(set, report, "unchanged");
    add_list(set, report, "skipped");
    return set;
}

/* A state that ran, but whose kernels are unknown, only looks skipped. */
static bool is_settled(const json_t *settled, const ww_run *run, const ww_result *result)
{
    return (result->kernels || !ww_same_text(result->message, WW_UNTIMED_MESSAGE)) &&
           has_result(settled, run, result);
}

json_t *ww_changed_series(const ww_runs *untimed, const json_t *report)
{
    if (!json_array_size(json_object_get(report, "unchanged")))
        return NULL;
    json_t *settled = settled_series(report), *changed = json_array();

    for (const ww_run *run = untimed->at; run < untimed->at + untimed->count; run++)
        for (size_t i = 0; i < run->results.count; i++)
            if (!is_settled(settled, run, &run->results.at[i]))
                json_array_append_new(changed, series_of(run, &run->results.at[i]));
    json_decref(settled);
    return changed;
}

static void keep_results(ww_run *run, const json_t *settled, const json_t *timed)
{
    size_t kept = 0;

    for (ww_result *result = run->results.at; result < run->results.at + run->results.count;
         result++) {
        if (is_settled(settled, run, result) && !has_result(timed, run, result))
            run->results.at[kept++] = *result;
        else
            ww_result_free(result);
    }
    run->results.count = kept;
}

void ww_keep_unchanged(ww_runs *untimed, const json_t *report, const ww_runs *timed)
{
    json_t *settled = settled_series(report), *measured = json_object();
    size_t kept = 0;

    for (const ww_run *run = timed->at; run < timed->at + timed->count; run++)
        for (size_t i = 0; i < run->results.count; i++) {
            json_t *series = series_of(run, &run->results.at[i]);

            add_key(measured, series);
            json_decref(series);
        }
    for (ww_run *run = untimed->at; run < untimed->at + untimed->count; run++) {
        keep_results(run, settled, measured);
        if (run->results.count)
            untimed->at[kept++] = *run;
        else
            ww_run_free(run);
    }
    untimed->count = kept;
    json_decref(measured);
    json_decref(settled);
}
