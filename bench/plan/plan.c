#include "bench/plan/plan.h"

#include <stdlib.h>
#include <string.h>

#include "bench/common/tables.h"
#include "bench/plan/axis_values.h"
#include "bench/plan/narrowing.h"
#include "bench/plan/only.h"
#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/run/run.h"

/* One benchmark under the options that apply to it. */
typedef struct {
    const ww_benchmark *benchmark;
    const ww_scope *scope;
    ww_strings *values; /* a list for each axis; under --only, empty unless -a gives it */
    ww_policy_specs policies;
    bool cold, hot;
    json_t *labels;
    json_t *planned; /* the series so far and their methods, since a benchmark may be named twice */
} selection;

static int check_added_axes(const selection *chosen, ww_err *err)
{
    const char *name;
    json_t *value;

    json_object_foreach (chosen->labels, name, value)
        if (ww_axis_named(chosen->benchmark, name) || !strcmp(name, WW_CACHE_AXIS))
            return WW_FAIL(err, "--label '%s' would replace an axis", name);
    if (chosen->hot && ww_axis_named(chosen->benchmark, WW_CACHE_AXIS))
        return WW_FAIL(err, "hot timings need the axis '" WW_CACHE_AXIS "', which it declares");
    if (ww_axis_count(chosen->benchmark) + json_object_size(chosen->labels) >= WW_MAX_AXES)
        return WW_FAIL(err, "its axes and labels must be fewer than %d", WW_MAX_AXES);
    return 0;
}

static int replace_axes(const ww_strings *assignments, selection *chosen, ww_err *err)
{
    for (size_t i = 0; i < assignments->count; i++)
        if (ww_axis_replace(chosen->benchmark, assignments->at[i], chosen->values, err))
            return WW_FAIL_IN(err, "-a '%s'", assignments->at[i]);
    return 0;
}

static int apply_options(const ww_arguments *args, selection *chosen, ww_err *err)
{
    static const char *const cache_modes[] = {"cold", "hot", "both"};
    const ww_scope *global = &args->scopes.at[0], *own = chosen->scope;
    int cache = ww_find_name("cache mode", own->cache, cache_modes, WW_COUNT(cache_modes),
                             sizeof *cache_modes, err);

    if (cache < 0)
        return -1;
    chosen->cold = strcmp(own->cache, "hot") != 0;
    chosen->hot = strcmp(own->cache, "cold") != 0;
    for (size_t i = 0; i < ww_axis_count(chosen->benchmark) && !args->only; i++)
        if (ww_axis_defaults(&chosen->benchmark->axes[i], args->quick, &chosen->values[i], err))
            return -1;
    if (replace_axes(&global->axes, chosen, err) || replace_axes(&own->axes, chosen, err) ||
        check_added_axes(chosen, err))
        return -1;
    return ww_policy_specs_parse(chosen->benchmark,
                                 own->policies.count ? &own->policies : &global->policies,
                                 &chosen->policies, err);
}

/* Nothing is measured that `warpwatch import` would then refuse. */
static int check_names(const ww_job *job, const ww_policy_spec *spec, ww_err *err)
{
    ww_result result = {.benchmark = (char *)job->benchmark->name,
                        .axes = job->axes,
                        .policy = spec->name,
                        .status = WW_STATUS_SKIPPED};

    return ww_result_check(&result, err);
}

/* Adds the policy to the job, unless its series is planned already. */
static int plan_series(ww_job *job, const ww_policy_spec *spec, json_t *planned, ww_err *err)
{
    json_t *series = json_pack("[sOs]", job->benchmark->name, job->axes, spec->name);
    json_t *method = ww_method_to_json(&job->method);
    char *key = ww_json_canonical(series);
    int rc = 0;

    if (!json_object_get(planned, key)) {
        json_object_set(planned, key, method);
        *WW_PUSH(&job->policies) =
            (ww_policy_spec){spec->row, ww_strdup(spec->name), spec->asked_for};
    } else if (!json_equal(json_object_get(planned, key), method)) {
        rc = WW_FAIL(err, "%s is asked for twice, with different sampling options", key);
    }
    json_decref(method);
    json_decref(series);
    free(key);
    return rc;
}

static int add_job(const selection *chosen, const json_t *own_axes, bool hot, ww_plan *plan,
                   ww_err *err)
{
    ww_job job = {chosen->benchmark, json_deep_copy(own_axes), hot, chosen->scope->method};
    int rc = 0;

    if (hot)
        json_object_set_new(job.axes, WW_CACHE_AXIS, json_string(WW_CACHE_HOT));
    json_object_update(job.axes, chosen->labels);
    for (size_t i = 0; i < chosen->policies.count && !rc; i++)
        rc = check_names(&job, &chosen->policies.at[i], err)
                 ? -1
                 : plan_series(&job, &chosen->policies.at[i], chosen->planned, err);
    if (job.policies.count)
        *WW_PUSH(&plan->jobs) = job;
    else
        ww_job_free(&job);
    return rc;
}

/* Adds every combination of the axes from `first` on; the last varies fastest. */
static int add_states(const selection *chosen, size_t first, json_t *axes, ww_plan *plan,
                      ww_err *err)
{
    if (first == ww_axis_count(chosen->benchmark)) {
        if (chosen->cold && add_job(chosen, axes, false, plan, err))
            return -1;
        return chosen->hot ? add_job(chosen, axes, true, plan, err) : 0;
    }
    for (size_t i = 0; i < chosen->values[first].count; i++) {
        json_object_set_new(axes, chosen->benchmark->axes[first].name,
                            json_string(chosen->values[first].at[i]));
        if (add_states(chosen, first + 1, axes, plan, err))
            return -1;
    }
    return 0;
}

static int check_size(const selection *chosen, const ww_plan *plan, ww_err *err)
{
    double states = chosen->cold + chosen->hot;

    for (size_t i = 0; i < ww_axis_count(chosen->benchmark); i++)
        states *= (double)chosen->values[i].count;
    if (states + (double)plan->jobs.count > WW_MAX_STATES)
        return WW_FAIL(err, "its axes make %.0f states, and a run can have %d", states,
                       WW_MAX_STATES);
    return 0;
}

/* A change may be of a policy that runs only when it is named. One that is gone is passed over. */
static int add_listed_policy(selection chosen, const json_t *change, const json_t *axes, bool hot,
                             ww_plan *plan, ww_err *err)
{
    char *name = (char *)ww_json_member(change, "policy");
    ww_err ignored;
    int rc = 0;

    chosen.policies = (ww_policy_specs){0};
    if (name && !ww_policy_specs_parse(chosen.benchmark, &(ww_strings){&name, 1}, &chosen.policies,
                                       &ignored))
        rc = add_job(&chosen, axes, hot, plan, err);
    ww_policy_specs_free(&chosen.policies);
    return rc;
}

static int add_listed_states(const ww_arguments *args, const selection *chosen, ww_plan *plan,
                             ww_err *err)
{
    const json_t *changes = json_object_get(plan->only, "changes");
    bool any_policy = !chosen->scope->policies.count && !args->scopes.at[0].policies.count;
    bool alone = any_policy && json_is_true(json_object_get(plan->only, "listed_policies_only"));
    int rc = 0;

    for (size_t i = 0; i < json_array_size(changes) && !rc; i++) {
        const json_t *change = json_array_get(changes, i);
        json_t *axes = ww_only_axes(change, chosen->benchmark, chosen->values, chosen->labels);
        bool hot = ww_only_is_hot(change, chosen->benchmark);

        if (axes)
            rc = (!alone && add_job(chosen, axes, hot, plan, err)) ||
                 (any_policy && add_listed_policy(*chosen, change, axes, hot, plan, err));
        json_decref(axes);
    }
    return rc ? -1 : 0;
}

static int add_benchmark(const ww_arguments *args, selection chosen, ww_plan *plan, ww_err *err)
{
    size_t axis_count = ww_axis_count(chosen.benchmark);
    json_t *axes = json_object();

    chosen.values = ww_alloc(axis_count, sizeof *chosen.values);
    int rc =
        apply_options(args, &chosen, err) ||
        (plan->only ? add_listed_states(args, &chosen, plan, err)
                    : check_size(&chosen, plan, err) || add_states(&chosen, 0, axes, plan, err));
    for (size_t i = 0; i < axis_count; i++)
        ww_strings_free(&chosen.values[i]);
    free(chosen.values);
    ww_policy_specs_free(&chosen.policies);
    json_decref(axes);
    return rc ? WW_FAIL_IN(err, "%s", chosen.benchmark->name) : 0;
}

static const ww_benchmark *find_benchmark(const ww_plan *plan, const char *name, ww_err *err)
{
    int64_t index = ww_find_name("benchmark", name, plan->benchmarks, plan->benchmark_count,
                                 sizeof *plan->benchmarks, err);

    if (index < 0 && !ww_parse_int(name, &index))
        return NULL;
    return index >= 0 && (size_t)index < plan->benchmark_count ? &plan->benchmarks[index] : NULL;
}

static int add_named(const ww_arguments *args, selection chosen, ww_plan *plan, ww_err *err)
{
    for (size_t i = 1; i < args->scopes.count; i++) {
        chosen.scope = &args->scopes.at[i];
        chosen.benchmark = find_benchmark(plan, chosen.scope->benchmark, err);
        if (!chosen.benchmark || add_benchmark(args, chosen, plan, err))
            return -1;
    }
    return 0;
}

static int add_suitable(const ww_arguments *args, selection chosen, ww_plan *plan, ww_err *err)
{
    chosen.scope = &args->scopes.at[0];
    if (ww_scope_check(chosen.scope, plan->benchmarks, plan->benchmark_count, err))
        return -1;
    for (size_t i = 0; i < plan->benchmark_count; i++) {
        chosen.benchmark = &plan->benchmarks[i];
        if (ww_scope_suits(chosen.scope, chosen.benchmark) &&
            add_benchmark(args, chosen, plan, err))
            return -1;
    }
    return 0;
}

/* The file that --tune is to update goes first, as it will afterwards. */
static int load_tunings(const ww_arguments *args, ww_plan *plan, ww_err *err)
{
    bool updates = args->tune && ww_file_has_bytes(args->tune);

    if (updates || args->tunings.count)
        ww_declare_policy_types(plan->benchmarks, plan->benchmark_count, &plan->tunings);
    if (updates && ww_tunings_load(&plan->tunings, args->tune, err))
        return WW_FAIL_IN(err, "--tune keeps the rows that its file has");
    for (size_t i = 0; i < args->tunings.count; i++)
        if (ww_tunings_load(&plan->tunings, args->tunings.at[i], err))
            return -1;
    return 0;
}

int ww_plan_make(const ww_arguments *args, ww_plan *plan, ww_err *err)
{
    if (args->only && !(plan->only = ww_only_read(args->only, err)))
        return -1;
    plan->labels = json_object();
    selection chosen = {.labels = plan->labels, .planned = json_object()};
    int rc = ww_axes_parse("--label", &args->labels, chosen.labels, err) ||
             (args->scopes.count > 1 ? add_named : add_suitable)(args, chosen, plan, err) ||
             load_tunings(args, plan, err);

    json_decref(chosen.planned);
    return rc ? -1 : 0;
}

void ww_plan_free(ww_plan *plan)
{
    for (size_t i = 0; i < plan->jobs.count; i++)
        ww_job_free(&plan->jobs.at[i]);
    free(plan->jobs.at);
    json_decref(plan->labels);
    json_decref(plan->only);
    ww_tunings_free(plan->tunings);
    free(plan->shard.suite);
}

void ww_plan_keep(ww_plan *plan, const bool *wanted)
{
    size_t kept = 0;

    for (size_t i = 0; i < plan->jobs.count; i++) {
        if (wanted[i])
            plan->jobs.at[kept++] = plan->jobs.at[i];
        else
            ww_job_free(&plan->jobs.at[i]);
    }
    plan->jobs.count = kept;
}

void ww_job_show(const ww_job *job, ww_buf *out)
{
    const char *name;
    json_t *value;

    ww_buf_puts(out, job->benchmark->name);
    json_object_foreach (job->axes, name, value) {
        ww_buf_printf(out, " %s=", name);
        ww_axis_show(job->benchmark, name, json_string_value(value), out);
    }
}

void ww_job_free(ww_job *job)
{
    json_decref(job->axes);
    json_decref(job->devices);
    ww_policy_specs_free(&job->policies);
}
