/* The rules that every run obeys, whether it was measured, read or converted. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/utf8.h"
#include "core/run/accept.h"
#include "core/run/hash.h"
#include "core/run/kernels.h"
#include "core/run/metric.h"

static int check_optional_name(const char *place, const char *name, ww_err *err)
{
    if (name && strlen(name) > WW_MAX_NAME)
        return WW_FAIL(err, "%s: it is longer than the limit of %d bytes", place, WW_MAX_NAME);
    if (name && !ww_utf8_valid(name))
        return WW_FAIL(err, "%s: it is not valid UTF-8", place);
    return 0;
}

static int check_name(const char *place, const char *name, ww_err *err)
{
    if (!name || !*name)
        return WW_FAIL(err, "%s: it is %s", place, name ? "empty" : "missing");
    return check_optional_name(place, name, err);
}

static int check_time(double ns, ww_err *err)
{
    if (ns >= WW_MIN_TIME_NS && ns <= WW_MAX_TIME_NS)
        return 0;
    return WW_FAIL(err, "a time must be from %g to %g ns, not %g", WW_MIN_TIME_NS, WW_MAX_TIME_NS,
                   ns);
}

static int check_axes(json_t *axes, ww_err *err)
{
    const char *name;
    json_t *value;

    if (json_object_size(axes) > WW_MAX_AXES)
        return WW_FAIL(err, "axes: there are more than the limit of %d", WW_MAX_AXES);
    json_object_foreach (axes, name, value) {
        if (check_name("axes: a name", name, err))
            return -1;
        if (!json_is_string(value) || json_string_length(value) > WW_MAX_NAME)
            return WW_FAIL(err, "axes.%.80s: it must be a string of at most %d bytes", name,
                           WW_MAX_NAME);
    }
    return 0;
}

static int check_samples(const ww_result *result, ww_err *err)
{
    size_t count = result->samples_ns.count, in_rounds = 0;

    for (size_t i = 0; i < count; i++)
        if (check_time(result->samples_ns.at[i], err))
            return WW_FAIL_IN(err, "samples_ns[%zu]", i);
    for (size_t i = 0; i < result->round_sizes.count; i++) {
        size_t size = result->round_sizes.at[i];

        if (size < 1 || size > count)
            return WW_FAIL(err, "round_sizes[%zu]: a round cannot have %zu of the %zu samples", i,
                           size, count);
        in_rounds += size;
    }
    if (result->round_sizes.count && in_rounds != count)
        return WW_FAIL(err, "round_sizes: they add up to %zu, but there are %zu samples", in_rounds,
                       count);
    return 0;
}

static int check_summary(ww_summary given, ww_err *err)
{
    static const char *const names[] = {"mean_ns", "median_ns", "min_ns",
                                        "q1_ns",   "q3_ns",     "level_ns"};
    const double times[] = {given.mean, given.median, given.min, given.q1, given.q3, given.level};

    for (size_t i = 0; i < WW_COUNT(times); i++)
        if (!isnan(times[i]) && check_time(times[i], err))
            return WW_FAIL_IN(err, "summary.%s", names[i]);
    if (given.stddev < 0 || given.stddev > WW_MAX_TIME_NS)
        return WW_FAIL(err, "summary.stddev_ns: it must be from 0 to %g, not %g", WW_MAX_TIME_NS,
                       given.stddev);
    if (given.round_error < 0 || given.round_error > 1)
        return WW_FAIL(err, "summary.round_error: it must be from 0 to 1, not %g",
                       given.round_error);
    return 0;
}

int ww_result_check(const ww_result *result, ww_err *err)
{
    size_t metric_count;

    if (check_name("benchmark", result->benchmark, err) || check_axes(result->axes, err) ||
        check_name("policy", result->policy, err) ||
        check_optional_name("code_hash", result->code_hash, err) ||
        ww_kernels_check(result->kernels, err) || check_samples(result, err) ||
        ww_check_metrics(result, &metric_count, err))
        return -1;
    if (result->bytes < 0)
        return WW_FAIL(err, "bytes: it must not be negative");
    if (result->sm_clock_mhz < 0 || !isfinite(result->sm_clock_mhz))
        return WW_FAIL(err, "sm_clock_mhz: it must be positive, not %g", result->sm_clock_mhz);
    if (result->status != WW_STATUS_OK || result->samples_ns.count)
        return 0;
    ww_summary time = ww_result_summary(result);
    if (isnan(time.mean) && !metric_count)
        return WW_FAIL(err, "samples_ns: an ok result needs samples, a summary whose mean_ns "
                            "is positive, or metrics");
    return isnan(time.mean) ? 0 : check_summary(time, err);
}

static int refuse_repeat(const ww_result *result, size_t index, const json_t *earlier, ww_err *err)
{
    json_t *series = json_pack("[sOs]", result->benchmark, result->axes, result->policy);
    char *names = ww_json_canonical(series);

    ww_err_set(err, WW_ERR_FAILED,
               "results[%zu]: it repeats results[%lld], %.400s; add an axis that tells them "
               "apart, or join their samples",
               index, json_integer_value(earlier), names);
    json_decref(series);
    free(names);
    return -1;
}

/* `seen` maps each series to the index of the result that has it. */
static int check_first_of_series(const ww_result *result, size_t index, json_t *seen, ww_err *err)
{
    char key[WW_HASH_TEXT_SIZE];

    ww_series_hash(result, key);
    if (json_object_get(seen, key))
        return refuse_repeat(result, index, json_object_get(seen, key), err);
    json_object_set_new(seen, key, json_integer((json_int_t)index));
    return 0;
}

static int check_results(const ww_run *run, ww_err *err)
{
    json_t *seen = json_object();
    int rc = 0;

    for (size_t i = 0; i < run->results.count && !rc; i++) {
        if (ww_result_check(&run->results.at[i], err))
            rc = WW_FAIL(err, "results[%zu].%s", i, err->message);
        else
            rc = check_first_of_series(&run->results.at[i], i, seen, err);
    }
    json_decref(seen);
    return rc;
}

static int check_chain(const char *key, const ww_strings *chain, const char *own, ww_err *err)
{
    if (chain->count > WW_MAX_ANCESTORS)
        return WW_FAIL(err, "commit.%s: there are more than the limit of %d", key,
                       WW_MAX_ANCESTORS);
    for (size_t i = 0; i < chain->count; i++) {
        if (check_name("", chain->at[i], err))
            return WW_FAIL(err, "commit.%s[%zu]%s", key, i, err->message);
        if (ww_same_text(chain->at[i], own))
            return WW_FAIL(err,
                           "commit.%s[%zu]: it is the commit itself; start the list at its parent",
                           key, i);
    }
    return 0;
}

static int check_commit(const ww_commit *commit, ww_err *err)
{
    if (check_name("commit.sha", commit->sha, err) ||
        check_optional_name("commit.branch", commit->branch, err) ||
        check_optional_name("commit.default_branch", commit->default_branch, err) ||
        check_optional_name("commit.repository", commit->repository, err) ||
        check_optional_name("commit.root", commit->root, err) ||
        check_optional_name("commit.pull_request", commit->pull_request, err) ||
        ww_accepts_check(commit->accepts, err) ||
        check_chain("ancestors", &commit->ancestors, commit->sha, err))
        return -1;
    return check_chain("base_commits", &commit->base_commits, NULL, err);
}

int ww_run_check(const ww_run *run, ww_err *err)
{
    if (check_optional_name("id", run->id, err) || check_name("started_at", run->started_at, err) ||
        check_commit(&run->commit, err) || check_name("device.name", run->device.name, err) ||
        check_optional_name("device.kind", run->device.kind, err) ||
        check_optional_name("device.uuid", run->device.uuid, err) ||
        check_optional_name("device.driver", run->device.driver, err) ||
        check_optional_name("shard.suite", run->shard.suite, err) ||
        ww_machine_code_check(run->machine_code, err))
        return -1;
    if ((run->shard.index || run->shard.count || run->shard.suite || run->shard.unfinished) &&
        (run->shard.index < 0 || run->shard.index >= run->shard.count))
        return WW_FAIL(err, "shard.index: shards count from 0, so %d of %d does not exist",
                       run->shard.index, run->shard.count);
    return check_results(run, err);
}
