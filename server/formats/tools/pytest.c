/* pytest-benchmark's JSON. A test becomes a result, and its parameters the axes. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"
#include "core/base/timestamp.h"
#include "server/formats/convert.h"
#include "server/formats/importer.h"

enum {
    LONGEST_AXIS_VALUE = 200
};

static bool recognizes(const json_t *document)
{
    const json_t *tests = json_object_get(document, "benchmarks");

    return tests && (json_object_get(document, "machine_info") ||
                     json_object_get(json_array_get(tests, 0), "stats"));
}

static char *read_moment(const json_t *object, const char *key)
{
    const char *text = ww_json_member(object, key);

    return text ? ww_timestamp_assuming_utc(text) : NULL;
}

/* Outside a repository the id is "unversioned", and without a branch that is "(detached head)". */
static void read_commit(const json_t *info, ww_commit *commit)
{
    const char *sha = ww_json_member(info, "id"), *branch = ww_json_member(info, "branch");

    if (!sha || !ww_is_full_hash(sha))
        return;
    commit->sha = ww_strdup(sha);
    commit->time = read_moment(info, "time");
    commit->dirty = ww_json_flag(info, "dirty");
    if (branch && *branch && *branch != '(' && strcmp(branch, "HEAD"))
        commit->branch = ww_strdup(branch);
}

static void read_machine(const json_t *machine, ww_run *run)
{
    const json_t *cpu = json_object_get(machine, "cpu");
    const char *model =
        ww_json_member(cpu, json_object_get(cpu, "brand_raw") ? "brand_raw" : "brand");

    ww_run_name_device(run, model && *model ? model : "unknown CPU");
    run->device.kind = ww_strdup("cpu");
    run->environment = json_object();
    ww_copy_member(run->environment, machine, "python_implementation");
    ww_copy_member(run->environment, machine, "python_version");
}

/* False if it leaves one out. The text of an object may have an address, which differs in every
 * process. */
static bool read_axes(json_t *params, json_t *axes)
{
    bool complete = true;
    const char *name;
    json_t *value;

    json_object_foreach (params, name, value) {
        char *text = ww_json_any_text(value);

        if (strlen(text) > LONGEST_AXIS_VALUE || strstr(text, "UNSERIALIZABLE[") ||
            strstr(text, " at 0x"))
            complete = false;
        else
            json_object_set_new(axes, name, json_string(text));
        free(text);
    }
    return complete;
}

/* Where the parameters do not describe a test, pytest's id for them does. */
static ww_result name_result(const char *full_name, const json_t *test)
{
    const char *id = ww_json_member(test, "param");
    char *ending = ww_format("[%s]", id ? id : "");
    size_t cut = ww_ends_with(full_name, ending) ? strlen(ending) : 0;
    char *name = ww_strndup(full_name, strlen(full_name) - cut);
    ww_result result = ww_result_named(name);
    bool complete = read_axes(json_object_get(test, "params"), result.axes);

    if (!complete || !json_object_size(result.axes))
        json_object_set_new(result.axes, "param", json_string(id));
    free(name);
    free(ending);
    return result;
}

/* All the tests that share their parameters get their ids, so that their order does not matter. */
static void tell_apart(const json_t *tests, ww_run *run)
{
    bool *shared = ww_find_shared_series(run);

    for (size_t i = 0; i < run->results.count; i++)
        if (shared[i])
            json_object_set_new(run->results.at[i].axes, "param",
                                json_string(ww_json_member(json_array_get(tests, i), "param")));
    free(shared);
}

static double ns_of(const json_t *stats, const char *key)
{
    return ww_shift_decimal(ww_member_figure(stats, key), 9);
}

/* Samples that were cut from the file would give other statistics than its own. */
static void read_times(const json_t *stats, ww_result *result)
{
    const json_t *data = json_object_get(stats, "data"), *sample;
    size_t rounds = (size_t)ww_count_near(ww_member_figure(stats, "rounds")), i;

    json_array_foreach (data, i, sample)
        if (json_number_value(sample) > 0)
            *WW_PUSH(&result->samples_ns) = ww_shift_decimal(json_number_value(sample), 9);
    if (rounds && result->samples_ns.count == rounds)
        return;
    result->samples_ns.count = 0;
    result->summary = (ww_summary){rounds,
                                   ns_of(stats, "mean"),
                                   ns_of(stats, "median"),
                                   ns_of(stats, "min"),
                                   rounds > 1 ? ns_of(stats, "stddev") : NAN,
                                   ns_of(stats, "q1"),
                                   ns_of(stats, "q3")};
    if (!(result->summary.mean >= WW_MIN_TIME_NS))
        ww_result_untimed(result, WW_STATUS_SKIPPED, "the file gives no positive, finite time");
}

static int read_test(const json_t *test, ww_run *run, ww_err *err)
{
    const char *name =
        ww_json_member(test, json_object_get(test, "fullname") ? "fullname" : "name");
    const char *key;
    const json_t *stats = json_object_get(test, "stats");
    json_t *value;
    double mean;

    if (!name || !json_object_get(stats, "mean"))
        return WW_FAIL(err, "%s: it is missing", name ? ".stats.mean" : ".name");
    if (ww_read_figure(json_object_get(stats, "mean"), &mean, err))
        return ww_field_error_in_key("stats.mean", err);
    ww_result *result = WW_PUSH(&run->results);

    *result = name_result(name, test);
    read_times(stats, result);
    json_object_foreach (json_object_get(test, "extra_info"), key, value)
        if (json_is_number(value))
            ww_add_counter(result, key, json_incref(value), "");
    return ww_result_check(result, err) ? ww_field_error_here(err) : 0;
}

static int parse(const json_t *document, ww_result_file *file, ww_err *err)
{
    const json_t *tests = json_object_get(document, "benchmarks");
    int rc = 0;

    if (!json_array_size(tests))
        return 0;
    ww_run *run = WW_PUSH(&file->runs);

    run->started_at = read_moment(document, "datetime");
    read_commit(json_object_get(document, "commit_info"), &run->commit);
    read_machine(json_object_get(document, "machine_info"), run);
    for (size_t i = 0; i < json_array_size(tests) && !rc; i++)
        if (read_test(json_array_get(tests, i), run, err))
            rc = WW_FAIL(err, "benchmarks[%zu]%s", i, err->message);
    tell_apart(tests, run);
    return rc;
}

const ww_importer ww_importer_pytest = {"pytest-benchmark", "pytest-benchmark JSON", recognizes,
                                        parse};
