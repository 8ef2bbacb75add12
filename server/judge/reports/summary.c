/* The means and the largest changes between two sets of runs, for `summary` and `compare`. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/stats.h"
#include "server/judge/analysis/main_line.h"
#include "server/judge/reports/builder.h"
#include "server/judge/reports/words.h"
#include "server/store/main_values.h"

/* A step counts as undone if the series ends up within this fraction of where it began. */
#define LEAST_NET_CHANGE 0.01

enum {
    LARGEST_CHANGES = 10
};

typedef struct {
    ww_builder *builder;
    json_t *groups; /* by device, benchmark and metric: names, direction and `logs` of the ratios */
    json_t *ratios; /* by series: its value after, over its value before */
    json_t *sides[2]; /* the sets of the benchmarks before and after */
} summary;

/* The values of `object` under these keys, as one text. The caller frees it. */
static char *key_of(const json_t *object, const char *const *keys)
{
    json_t *values = json_array();

    for (; *keys; keys++)
        json_array_append(values, json_object_get(object, *keys));
    char *key = ww_json_canonical(values);
    json_decref(values);
    return key;
}

#define KEY_OF(object, ...) key_of(object, (const char *const[]){__VA_ARGS__, NULL})
#define SERIES_KEY(object) KEY_OF(object, "device", "benchmark", "metric", "axes", "policy")

/* A series' results at its nearest commit. */
typedef struct {
    const ww_measurement *at;
    size_t count;
} reruns;

/* Takes the results of `series` from the front of `rest`. */
static reruns take_series(const ww_history *history, ww_measurements *rest, int64_t series)
{
    reruns taken = {rest->at};

    for (; rest->count && rest->at->series == series; rest->at++, rest->count--)
        taken.count += history->runs[rest->at->run].commit == history->runs[taken.at->run].commit;
    return taken;
}

static double median_of(const ww_scale *scale, reruns results)
{
    double *values = ww_alloc(results.count, sizeof *values);

    for (size_t i = 0; i < results.count; i++)
        values[i] = ww_scale_statistic(scale, &results.at[i]);
    double median = ww_median(values, results.count);
    free(values);
    return median;
}

static double ratio_of(reruns before, reruns after)
{
    ww_scale scale = {0};

    for (size_t i = 0; i < before.count + after.count; i++)
        ww_scale_add(&scale, i < before.count ? &before.at[i] : &after.at[i - before.count]);
    return median_of(&scale, after) / median_of(&scale, before);
}

static void add_ratio(summary *job, json_t *names, double ratio, ww_better better)
{
    char *series = SERIES_KEY(names), *key = KEY_OF(names, "device", "benchmark", "metric");

    json_object_set_new(job->ratios, series, json_real(ratio));
    if (!json_object_get(job->groups, key))
        json_object_set_new(
            job->groups, key,
            json_pack("{sOsOsOsbs[]}", "benchmark", json_object_get(names, "benchmark"), "device",
                      json_object_get(names, "device"), "metric", json_object_get(names, "metric"),
                      "rise_is_worse", better != WW_BETTER_HIGHER, "logs"));
    json_array_append_new(json_object_get(json_object_get(job->groups, key), "logs"),
                          json_real(log(ratio)));
    free(key);
    free(series);
}

static bool has_device_of(const ww_history *history, const ww_ids *runs, int64_t run)
{
    for (size_t i = 0; i < runs->count; i++)
        if (history->runs[runs->at[i]].device == history->runs[run].device)
            return true;
    return false;
}

/* A benchmark is added or removed only on a device that both sides have. */
static int pair_series(summary *job, const ww_ids runs[2], ww_measurements rest[2], ww_err *err)
{
    const ww_history *history = &job->builder->history;

    while (rest[0].count || rest[1].count) {
        int64_t series = WW_MIN(rest[0].count ? rest[0].at->series : INT64_MAX,
                                rest[1].count ? rest[1].at->series : INT64_MAX);
        reruns sides[2] = {take_series(history, &rest[0], series),
                           take_series(history, &rest[1], series)};
        json_t *names = ww_db_describe_series(job->builder->db, series, err);
        double ratio = sides[0].count && sides[1].count ? ratio_of(sides[0], sides[1]) : NAN;

        if (!names)
            return -1;
        for (int side = 0; side < 2; side++)
            if (sides[side].count && has_device_of(history, &runs[!side], sides[side].at->run))
                json_object_set_new(job->sides[side], ww_json_member(names, "benchmark"),
                                    json_true());
        if (ratio > 0 && isfinite(ratio))
            add_ratio(job, names, ratio, sides[1].at->better);
        json_decref(names);
    }
    return 0;
}

/* Halving and doubling are equally large, and a failure is larger than any step. */
static double size_of(const json_t *entry)
{
    const json_t *change = json_object_get(entry, "change");

    return json_is_number(change) && json_number_value(change) > -1
               ? fabs(log1p(json_number_value(change)))
               : INFINITY;
}

typedef struct {
    const char *key;
    json_t *value;
} member;

static int largest_first(const void *left, const void *right)
{
    const member *a = left, *b = right;
    double first = size_of(a->value), second = size_of(b->value);

    return first != second ? (first < second) - (first > second) : strcmp(a->key, b->key);
}

/* An array of the `most` largest values of an object. */
static json_t *list_largest(json_t *object, size_t most)
{
    member *members = ww_alloc(json_object_size(object), sizeof *members), next;
    json_t *list = json_array();
    size_t count = 0;

    json_object_foreach (object, next.key, next.value)
        members[count++] = next;
    qsort(members, count, sizeof *members, largest_first);
    for (size_t i = 0; i < count && i < most; i++)
        json_array_append(list, members[i].value);
    free(members);
    return list;
}

static void finish_group(json_t *group)
{
    const json_t *logs = json_object_get(group, "logs");
    size_t count = json_array_size(logs);
    double sum = 0, least = INFINITY, most = -INFINITY;

    for (size_t i = 0; i < count; i++) {
        double value = json_number_value(json_array_get(logs, i));

        sum += value;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    json_object_set_new(group, "worse",
                        json_boolean(ww_json_flag(group, "rise_is_worse") ? sum > 0 : sum < 0));
    json_object_del(group, "rise_is_worse");
    json_object_del(group, "logs");
    json_object_update_new(group, json_pack("{sfsfsfsI}", "change", expm1(sum / (double)count),
                                            "least", expm1(least), "most", expm1(most),
                                            "series_count", (json_int_t)count));
}

static json_t *list_only_in(json_t *side, const json_t *other)
{
    ww_strings names = {0};
    json_t *value;
    const char *name;

    json_object_foreach (side, name, value)
        if (!json_object_get(other, name))
            ww_strings_add(&names, name);
    ww_strings_sort(&names);
    json_t *list = ww_json_texts(&names);
    ww_strings_free(&names);
    return list;
}

/* A regression and its fix cancel out, and belong in no release notes. `range` is the set of the
 * commits between the two ends. */
static bool still_shows(const summary *job, const json_t *change, const json_t *range)
{
    const char *fixed = ww_json_member(change, "fixed_commit");
    char *key = SERIES_KEY(change);
    const json_t *ratio = json_object_get(job->ratios, key);

    free(key);
    if (!json_object_get(range, ww_json_member(change, "commit")) ||
        (fixed && json_object_get(range, fixed)) || ww_is_peer_or_ceiling(change))
        return false;
    if (!ww_json_is(change, "kind", "step"))
        return ww_json_is(change, "kind", "failure");
    if (!ratio)
        return !ww_json_is(change, "metric", WW_TIME_METRIC);
    double net = json_number_value(ratio) - 1;
    return net * ww_json_real(change, "change") > 0 &&
           fabs(net) > fmax(LEAST_NET_CHANGE, 2 * ww_json_real(change, "noise"));
}

/* The position on main of the nearest of the runs, or of where its branch left main. */
static int64_t position_of(const ww_history *history, const ww_ids *runs)
{
    int64_t commit = runs->count ? ww_find_base(history, &history->runs[runs->at[0]]) : 0;

    return history->commits[ww_find_fork_point(history, commit).commit].main.position;
}

static json_t *commits_between(const ww_history *history, const ww_ids runs[2])
{
    int64_t first = position_of(history, &runs[0]), last = position_of(history, &runs[1]);
    json_t *range = json_object();

    for (int64_t id = 1; first != WW_OFF_MAIN && id < history->commit_count; id++)
        if (history->commits[id].main.position > first &&
            history->commits[id].main.position <= last)
            json_object_set_new(range, history->commits[id].sha, json_true());
    return range;
}

/* The states of one benchmark that a commit moved alike are one entry: the largest, with a count.
 */
static void add_to_group(json_t *groups, json_t *change)
{
    char *key = KEY_OF(change, "commit", "device", "benchmark", "metric", "kind", "direction");
    json_t *largest = json_object_get(groups, key);
    json_int_t count = ww_json_int(largest, "series_count") + 1;

    if (!largest || size_of(change) > size_of(largest))
        json_object_set(groups, key, largest = change);
    json_object_set_new(largest, "series_count", json_integer(count));
    free(key);
}

static json_t *list_largest_changes(const summary *job, const ww_ids runs[2], ww_err *err)
{
    json_t *range = commits_between(&job->builder->history, runs), *groups = json_object(), *change;
    json_t *all = json_object_size(range)
                      ? ww_db_list_changes(job->builder->db,
                                           &(ww_change_filter){.confidence = "confirmed"}, err)
                      : json_array();
    size_t i;

    json_array_foreach (all, i, change)
        if (still_shows(job, change, range))
            add_to_group(groups, change);
    json_t *largest = all ? list_largest(groups, LARGEST_CHANGES) : NULL;
    json_decref(all);
    json_decref(groups);
    json_decref(range);
    return largest;
}

int ww_report_summary(ww_builder *builder, const ww_ids *before, const ww_ids *after, ww_err *err)
{
    summary job = {builder, json_object(), json_object(), {json_object(), json_object()}};
    const ww_ids runs[2] = {*before, *after};
    ww_measurements old = {0}, new = {0};
    const char *key;
    json_t *group;
    bool failed = ww_db_load_main_values(builder->db, before, &old, err) ||
                  ww_db_load_main_values(builder->db, after, &new, err) ||
                  pair_series(&job, runs, (ww_measurements[]){old, new}, err);

    json_object_foreach (job.groups, key, group)
        finish_group(group);
    json_object_set_new(builder->report, "benchmarks", list_largest(job.groups, SIZE_MAX));
    failed = failed || json_object_set_new(builder->report, "largest_changes",
                                           list_largest_changes(&job, runs, err));
    json_object_set_new(builder->report, "added", list_only_in(job.sides[1], job.sides[0]));
    json_object_set_new(builder->report, "removed", list_only_in(job.sides[0], job.sides[1]));
    json_decref(job.groups);
    json_decref(job.ratios);
    json_decref(job.sides[0]);
    json_decref(job.sides[1]);
    free(old.at);
    free(new.at);
    return failed ? -1 : 0;
}
