#include "server/drive/ab/known.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/run/metric.h"
#include "core/run/rename.h"
#include "server/drive/program/kind.h"
#include "server/formats/directions.h"

enum {
    MOST_BYTES = 64 << 20
};

/* Such a step is known by its two values, since no ratio describes it. */
static bool reaches_zero(const json_t *change)
{
    const json_t *before = json_object_get(change, "before"),
                 *after = json_object_get(change, "after");

    return json_is_number(before) && json_is_number(after) &&
           json_number_value(before) != json_number_value(after) &&
           fmin(json_number_value(before), json_number_value(after)) <= 0;
}

int ww_known_change_check(const json_t *change, ww_err *err)
{
    double size = ww_json_real(change, "change");

    if (ww_json_is(change, "kind", "outpaced"))
        return WW_FAIL(err, "an outpaced default is a difference between two policies, not between "
                            "two builds; take the step of the policy that moved");
    if (ww_json_is(change, "kind", "missing"))
        return WW_FAIL(err, "a missing series has nothing to measure; 'git log -S' finds the "
                            "commit that removed a name");
    if (!ww_json_member(change, "benchmark") || !ww_json_member(change, "policy") ||
        !json_is_object(json_object_get(change, "axes")))
        return WW_FAIL(err, "its change lacks 'benchmark', 'axes' or 'policy'");
    if (!ww_json_is(change, "kind", "failure") &&
        !(ww_json_is(change, "kind", "step") && (reaches_zero(change) || (size > -1 && size != 0))))
        return WW_FAIL(err, "its change is neither a failure nor a step with a size");
    return 0;
}

double ww_known_step_size(const json_t *change, const ww_scale *scale)
{
    double rise = log1p(ww_json_real(change, "change"));

    if (!reaches_zero(change))
        return scale->higher_is_better ? -rise : rise;
    return ww_scale_level(scale, ww_json_real(change, "after")) -
           ww_scale_level(scale, ww_json_real(change, "before"));
}

void ww_known_step_widen(const json_t *change, ww_scale *scale)
{
    if (!reaches_zero(change))
        return;
    ww_scale_add_value(scale, ww_json_real(change, "before"));
    ww_scale_add_value(scale, ww_json_real(change, "after"));
}

static int check_list(const json_t *changes, ww_err *err)
{
    if (!json_is_array(changes))
        return WW_FAIL(err, "it has no list 'changes'");
    if (json_array_size(changes) != 1)
        return WW_FAIL(err, "it lists %zu changes; 'warpwatch changes --id ID --json' prints one",
                       json_array_size(changes));
    return ww_known_change_check(json_array_get(changes, 0), err);
}

json_t *ww_known_change_read(const char *path, ww_err *err)
{
    ww_buf text = {0};
    json_t *list = ww_file_read(path, MOST_BYTES, &text, err)
                       ? NULL
                       : ww_json_parse(ww_buf_text(&text), text.size, err);
    const json_t *changes = json_object_get(list, "changes");
    json_t *change =
        list && !check_list(changes, err) ? json_incref(json_array_get(changes, 0)) : NULL;

    if (!change)
        ww_err_prefix(err, "--reproduce '%s'", path);
    json_decref(list);
    ww_buf_free(&text);
    return change;
}

int ww_known_change_match(const json_t *change, const json_t *series)
{
    json_t *wanted = json_object_get(change, "axes"), *axes = json_object_get(series, "axes");
    const char *metric = ww_json_member(change, "metric"), *name;
    json_t *value;

    /* A cold result has no such axis, and is no hot one without its label. */
    if (!ww_series_is_of(change, ww_json_member(series, "benchmark")) ||
        !ww_json_is(series, "policy", ww_json_member(change, "policy")) ||
        !ww_json_is(series, "metric", metric ? metric : WW_TIME_METRIC) ||
        !ww_json_is(axes, "Cache", ww_json_member(wanted, "Cache")))
        return -1;
    json_object_foreach (axes, name, value)
        if (!json_equal(value, json_object_get(wanted, name)))
            return -1;
    return (int)json_object_size(axes);
}

void ww_rename_results(const json_t *renames, ww_runs *runs)
{
    for (ww_run *run = runs->at; run < runs->at + runs->count && json_array_size(renames); run++)
        for (size_t i = 0; i < run->results.count; i++) {
            ww_result *result = &run->results.at[i];
            json_t *own = json_pack("{ssso}", "benchmark", result->benchmark, "axes", result->axes);
            json_t *now = ww_renamed_state(renames, own, ww_run_program(run));

            ww_set_text(&result->benchmark, ww_json_member(now, "benchmark"));
            result->axes = json_incref(json_object_get(now, "axes"));
            json_decref(now);
            json_decref(own);
        }
}

void ww_known_step_direct(const json_t *change, ww_runs *runs)
{
    const char *metric = ww_json_member(change, "metric");
    bool rose = ww_json_real(change, "after") > ww_json_real(change, "before");

    if (!metric || !ww_json_is(change, "kind", "step") || !json_object_get(change, "worse"))
        return;
    char *text =
        ww_format("%s=%s", metric, rose == ww_json_flag(change, "worse") ? "lower" : "higher");
    ww_direct_metrics(&(ww_strings){&text, 1}, runs, &(ww_err){0});
    free(text);
}
