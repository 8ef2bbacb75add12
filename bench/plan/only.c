#include "bench/plan/only.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/common/tables.h"
#include "bench/plan/axis_values.h"
#include "core/base/alloc.h"
#include "core/base/file.h"

enum {
    MAX_REPORT_BYTES = 64 << 20
};

json_t *ww_only_read(const char *path, ww_err *err)
{
    ww_buf text = {0};
    json_t *report = ww_file_read(path, MAX_REPORT_BYTES, &text, err)
                         ? NULL
                         : ww_json_parse(ww_buf_text(&text), text.size, err);

    ww_buf_free(&text);
    if (json_is_array(json_object_get(report, "changes")))
        return report;
    if (report)
        ww_err_set(err, WW_ERR_FAILED,
                   "it has no list 'changes', as `warpwatch check --json` prints");
    ww_err_prefix(err, "--only '%s'", path);
    json_decref(report);
    return NULL;
}

/* A report says PROGRAM/NAME where several programs have a benchmark of one name. `warpwatch run`
 * puts folders before the names of two programs that would otherwise be equal. */
static bool names_benchmark(const json_t *change, const ww_benchmark *benchmark)
{
    const char *name = ww_json_member(change, "benchmark");
    char *own = ww_format("/%s/%s", program_invocation_short_name, benchmark->name);
    bool named = ww_same_text(name, benchmark->name) || ww_same_text(name, own + 1) ||
                 (name && ww_ends_with(name, own));

    free(own);
    return named;
}

static bool has_axes(const json_t *change, const json_t *axes)
{
    const char *name;
    json_t *value;

    json_object_foreach ((json_t *)axes, name, value)
        if (!json_equal(json_object_get(json_object_get(change, "axes"), name), value))
            return false;
    return true;
}

static bool could_be_given(const ww_axis *axis, const char *value)
{
    ww_strings values = {0};
    ww_err ignored;
    int rc = axis->kind == WW_AXIS_TYPE
                 ? ww_axis_defaults(axis, false, &values, &ignored)
                 : ww_axis_values_parse(axis->kind == WW_AXIS_POW2 ? WW_AXIS_INT : axis->kind,
                                        value, &values, &ignored);
    bool valid = !rc && ww_strings_contain(&values, value);

    ww_strings_free(&values);
    return valid;
}

json_t *ww_only_axes(const json_t *change, const ww_benchmark *benchmark, const ww_strings *allowed,
                     const json_t *labels)
{
    if (!names_benchmark(change, benchmark) || !has_axes(change, labels))
        return NULL;
    json_t *axes = json_object();

    for (size_t i = 0; i < ww_axis_count(benchmark); i++) {
        const ww_axis *axis = &benchmark->axes[i];
        const char *value = ww_json_member(json_object_get(change, "axes"), axis->name);

        if (!value || !(allowed[i].count ? ww_strings_contain(&allowed[i], value)
                                         : could_be_given(axis, value))) {
            json_decref(axes);
            return NULL;
        }
        json_object_set_new(axes, axis->name, json_string(value));
    }
    return axes;
}

bool ww_only_is_hot(const json_t *change, const ww_benchmark *benchmark)
{
    return !ww_axis_named(benchmark, WW_CACHE_AXIS) &&
           ww_json_is(json_object_get(change, "axes"), WW_CACHE_AXIS, WW_CACHE_HOT);
}

static bool names_device(const json_t *entries, const char *device)
{
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (ww_json_is(json_array_get(entries, i), "device", device))
            return true;
    return false;
}

/* Identifies a state without its labels. */
static char *state_key(const ww_benchmark *benchmark, const json_t *axes, bool hot)
{
    json_t *values = json_pack("[sb]", benchmark->name, hot);

    for (size_t i = 0; i < ww_axis_count(benchmark); i++)
        json_array_append(values, json_object_get(axes, benchmark->axes[i].name));
    char *key = ww_json_canonical(values);
    json_decref(values);
    return key;
}

/* Maps each state's key to the set of devices, which all the jobs of that state share. */
static json_t *share_device_sets(ww_plan *plan)
{
    json_t *sets = json_object();

    for (ww_job *job = plan->jobs.at; job < plan->jobs.at + plan->jobs.count; job++) {
        char *key = state_key(job->benchmark, job->axes, job->hot);

        if (!json_object_get(sets, key))
            json_object_set_new(sets, key, json_object());
        job->devices = json_incref(json_object_get(sets, key));
        free(key);
    }
    return sets;
}

/* Returns whether the change has labels that its jobs lack. */
static bool assign_change(const json_t *change, const char *device, const ww_plan *plan,
                          const json_t *sets)
{
    const json_t *axes = json_object_get(change, "axes");
    bool lacks_label = false;

    for (size_t i = 0; i < plan->benchmark_count; i++) {
        const ww_benchmark *benchmark = &plan->benchmarks[i];

        if (!names_benchmark(change, benchmark) || !has_axes(change, plan->labels))
            continue;
        bool hot = ww_only_is_hot(change, benchmark);
        char *key = state_key(benchmark, axes, hot);
        json_t *devices = json_object_get(sets, key);

        if (devices) {
            json_object_set_new_nocheck(devices, device, json_true());
            lacks_label |= json_object_size(axes) >
                           ww_axis_count(benchmark) + hot + json_object_size(plan->labels);
        }
        free(key);
    }
    return lacks_label;
}

/* Returns likewise. */
static bool assign_to_device(const char *device, const ww_plan *plan, const json_t *sets)
{
    const json_t *changes = json_object_get(plan->only, "changes"), *change;
    bool judged = names_device(changes, device) ||
                  names_device(json_object_get(plan->only, "series"), device);
    bool lacks_label = false;
    size_t i;

    json_array_foreach (changes, i, change)
        if (!judged || ww_json_is(change, "device", device))
            lacks_label |= assign_change(change, device, plan, sets);
    return lacks_label;
}

static void keep_assigned(const ww_targets *targets, ww_plan *plan)
{
    bool *wanted = ww_alloc(plan->jobs.count, sizeof *wanted);

    for (size_t i = 0; i < plan->jobs.count; i++)
        for (size_t t = 0; t < targets->count; t++)
            wanted[i] |= ww_target_takes(targets, &targets->at[t], &plan->jobs.at[i]);
    ww_plan_keep(plan, wanted);
    free(wanted);
}

void ww_only_assign(const ww_targets *targets, ww_plan *plan)
{
    json_t *sets = share_device_sets(plan);
    bool lacks_label = false;

    for (size_t i = 0; i < targets->count; i++)
        lacks_label |= assign_to_device(targets->at[i].info.name, plan, sets);
    json_decref(sets);
    keep_assigned(targets, plan);
    if (lacks_label)
        fputs("The report has labels that no --label repeats, so the results go to other series.\n",
              stderr);
    if (!plan->jobs.count)
        fprintf(stderr, "Nothing to measure: the report lists no change%s.\n",
                json_array_size(json_object_get(plan->only, "changes"))
                    ? " of the selected states, labels and devices"
                    : "");
}
