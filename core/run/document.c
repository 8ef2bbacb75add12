/* Each object of the document is one table of keys, which drives both reading and writing. */
#include "core/run/document.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"

#define RESULT(member) offsetof(ww_result, member)
#define RUN(member) offsetof(ww_run, member)

/* Axis values and pull requests are text, but people write 65536 for "65536". */
static int read_scalar_as_text(const json_t *value, char **text, ww_err *err)
{
    *text = ww_json_scalar_text(value);
    return *text ? 0 : ww_field_mismatch("a string or a number", value, err);
}

static int read_axes(const json_t *value, void *member, ww_err *err)
{
    const char *name;
    json_t *item;

    if (!json_is_object(value))
        return ww_field_mismatch("an object", value, err);
    json_object_foreach ((json_t *)value, name, item) {
        char *text = NULL;

        if (read_scalar_as_text(item, &text, err))
            return ww_field_error_in_key(name, err);
        json_object_set_new(*(json_t **)member, name, json_string(text));
        free(text);
    }
    return 0;
}

static json_t *write_copy(const void *member)
{
    return json_deep_copy(*(json_t *const *)member);
}

static int read_pull_request(const json_t *value, void *member, ww_err *err)
{
    if (json_is_false(value) || ww_same_text(json_string_value(value), ""))
        return 0;
    return read_scalar_as_text(value, member, err);
}

static json_t *write_pull_request(const void *member)
{
    return ww_text_field.write(member);
}

static int read_choice(const json_t *value, const char *what, const char *const *names,
                       size_t count, ww_err *err)
{
    if (!json_is_string(value))
        return ww_field_mismatch("a string", value, err);
    int index = ww_find_name(what, json_string_value(value), names, count, sizeof *names, err);
    return index < 0 ? ww_field_error_here(err) : index;
}

static int read_status(const json_t *value, void *member, ww_err *err)
{
    int index = read_choice(value, "status", ww_status_names, WW_STATUS_COUNT, err);

    *(ww_status *)member = (ww_status)WW_MAX(index, 0);
    return WW_MIN(index, 0);
}

static json_t *write_status(const void *member)
{
    return json_string(ww_status_names[*(const ww_status *)member]);
}

static int read_role(const json_t *value, void *member, ww_err *err)
{
    int index = read_choice(value, "role", ww_role_names, WW_ROLE_COUNT, err);

    *(ww_role *)member = (ww_role)WW_MAX(index, 0);
    return WW_MIN(index, 0);
}

static json_t *write_role(const void *member)
{
    return json_string(ww_role_names[*(const ww_role *)member]);
}

static int read_samples(const json_t *value, void *member, ww_err *err)
{
    ww_result *result = member;

    if (!json_is_array(value))
        return ww_field_mismatch("an array", value, err);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (ww_real_field.read(json_array_get(value, i), WW_PUSH(&result->samples_ns), err))
            return ww_field_error_in_item(i, err);
    return 0;
}

static json_t *write_samples(const void *member)
{
    const ww_result *result = member;
    json_t *samples = result->samples_ns.count ? json_array() : NULL;

    for (size_t i = 0; i < result->samples_ns.count; i++)
        json_array_append_new(samples, ww_json_number(result->samples_ns.at[i]));
    return samples;
}

static int read_rounds(const json_t *value, void *member, ww_err *err)
{
    ww_result *result = member;

    if (!json_is_array(value))
        return ww_field_mismatch("an array", value, err);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (ww_size_field.read(json_array_get(value, i), WW_PUSH(&result->round_sizes), err))
            return ww_field_error_in_item(i, err);
    return 0;
}

/* A single round is the default, and is never written out. The document is what gets hashed, so a
 * run must have only one spelling. */
static json_t *write_rounds(const void *member)
{
    const ww_result *result = member;
    json_t *sizes = result->round_sizes.count > 1 ? json_array() : NULL;

    for (size_t i = 0; sizes && i < result->round_sizes.count; i++)
        json_array_append_new(sizes, json_integer((json_int_t)result->round_sizes.at[i]));
    return sizes;
}

/* For the values whose shape ww_result_check checks. */
static int read_checked_later(const json_t *value, void *member, ww_err *err)
{
    (void)err;
    *(json_t **)member = json_deep_copy(value);
    return 0;
}

static const ww_json_field summary_fields[] = {
    {"sample_count", &ww_size_field, RESULT(summary.sample_count)},
    {"mean_ns", &ww_real_field, RESULT(summary.mean)},
    {"median_ns", &ww_real_field, RESULT(summary.median)},
    {"min_ns", &ww_real_field, RESULT(summary.min)},
    {"stddev_ns", &ww_real_field, RESULT(summary.stddev), .keeps_zero = true},
    {"q1_ns", &ww_real_field, RESULT(summary.q1)},
    {"q3_ns", &ww_real_field, RESULT(summary.q3)},
    {"level_ns", &ww_real_field, RESULT(summary.level)},
    {"round_error", &ww_real_field, RESULT(summary.round_error), .keeps_zero = true},
    {0},
};

static const ww_json_field result_fields[] = {
    {"benchmark", &ww_text_field, RESULT(benchmark)},
    {"axes", &(const ww_json_field_type){read_axes, write_copy}, RESULT(axes)},
    {"policy", &ww_text_field, RESULT(policy)},
    {"policy_params", &ww_object_field, RESULT(policy_params)},
    {"role", &(const ww_json_field_type){read_role, write_role}, RESULT(role)},
    {"code_hash", &ww_text_field, RESULT(code_hash)},
    {"kernels", &(const ww_json_field_type){read_checked_later, write_copy}, RESULT(kernels)},
    {"status", &(const ww_json_field_type){read_status, write_status}, RESULT(status)},
    {"message", &ww_text_field, RESULT(message)},
    {"bytes", &ww_int64_field, RESULT(bytes)},
    {"items", &ww_int64_field, RESULT(items)},
    {"sm_clock_mhz", &ww_real_field, RESULT(sm_clock_mhz)},
    {"stop_reason", &ww_text_field, RESULT(stop_reason)},
    {"throttled_samples", &ww_int64_field, RESULT(throttled_samples)},
    {"samples_ns", &(const ww_json_field_type){read_samples, write_samples}},
    {"round_sizes", &(const ww_json_field_type){read_rounds, write_rounds}},
    {"summary", .nested = summary_fields},
    {"metrics", &(const ww_json_field_type){read_checked_later, write_copy}, RESULT(metrics)},
    {0},
};

static bool needs_summary(const ww_result *result)
{
    return result->status == WW_STATUS_OK && !result->samples_ns.count;
}

static int read_result(const json_t *value, ww_result *result, ww_err *err)
{
    json_t *summary = json_object_get(value, "summary");

    result->axes = json_object();
    result->summary = ww_summarize(NULL, 0);
    if (ww_fields_read(result_fields, value, result, &result->extra, err))
        return -1;
    ww_fill_in_text(&result->policy, WW_DEFAULT_POLICY);
    if (json_is_object(summary) && !needs_summary(result)) { /* unused, but not to be lost */
        ww_field_keep(&result->extra, "summary", json_deep_copy(summary));
        result->summary = ww_summarize(NULL, 0);
    }
    return 0;
}

static int read_results(const json_t *value, void *member, ww_err *err)
{
    ww_run *run = member;

    if (!json_is_array(value))
        return ww_field_mismatch("an array", value, err);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (read_result(json_array_get(value, i), WW_PUSH(&run->results), err))
            return ww_field_error_in_item(i, err);
    return 0;
}

json_t *ww_result_to_json(const ww_result *result)
{
    ww_result written = *result;

    if (!needs_summary(result))
        written.summary = ww_summarize(NULL, 0);
    return ww_fields_write(result_fields, &written, written.extra);
}

static json_t *write_results(const void *member)
{
    const ww_run *run = member;
    json_t *results = json_array();

    for (size_t i = 0; i < run->results.count; i++)
        json_array_append_new(results, ww_result_to_json(&run->results.at[i]));
    return results;
}

static int read_format(const json_t *value, void *member, ww_err *err)
{
    (void)member;
    if (ww_same_text(json_string_value(value), WW_RUN_FORMAT))
        return 0;
    return ww_field_mismatch("\"" WW_RUN_FORMAT "\"", value, err);
}

static json_t *write_format(const void *member)
{
    (void)member;
    return json_string(WW_RUN_FORMAT);
}

static int read_names(const json_t *value, void *member, ww_err *err)
{
    return ww_strings_field.read(value, member, err);
}

/* An empty list is left out, or the hashes of the runs that were stored without it would change. */
static json_t *write_any_names(const void *member)
{
    return ((const ww_strings *)member)->count ? ww_strings_field.write(member) : NULL;
}

static const ww_json_field commit_fields[] = {
    {"sha", &ww_text_field, RUN(commit.sha)},
    {"branch", &ww_text_field, RUN(commit.branch)},
    {"time", &ww_time_field, RUN(commit.time)},
    {"subject", &ww_text_field, RUN(commit.subject)},
    {"ancestors", &ww_strings_field, RUN(commit.ancestors)},
    {"dirty", &ww_flag_field, RUN(commit.dirty), .keeps_zero = true},
    {"pull_request", &(const ww_json_field_type){read_pull_request, write_pull_request},
     RUN(commit.pull_request)},
    {"default_branch", &ww_text_field, RUN(commit.default_branch)},
    {"repository", &ww_text_field, RUN(commit.repository)},
    {"root", &ww_text_field, RUN(commit.root)},
    {"accepts", &ww_object_field, RUN(commit.accepts)},
    {"base_commits", &(const ww_json_field_type){read_names, write_any_names},
     RUN(commit.base_commits)},
    {0},
};

static const ww_json_field device_fields[] = {
    {"name", &ww_text_field, RUN(device.name)},
    {"kind", &ww_text_field, RUN(device.kind)},
    {"uuid", &ww_text_field, RUN(device.uuid)},
    {"driver", &ww_text_field, RUN(device.driver)},
    {0},
};

static const ww_json_field shard_fields[] = {
    {"index", &ww_int_field, RUN(shard.index), .keeps_zero = true},
    {"count", &ww_int_field, RUN(shard.count)},
    {"suite", &ww_text_field, RUN(shard.suite)},
    {"unfinished", &ww_flag_field, RUN(shard.unfinished)},
    {0},
};

static const ww_json_field run_fields[] = {
    {"format", &(const ww_json_field_type){read_format, write_format}, .required = true},
    {"id", &ww_text_field, RUN(id)},
    {"started_at", &ww_time_field, RUN(started_at)},
    {"commit", .nested = commit_fields},
    {"device", .nested = device_fields},
    {"environment", &ww_object_field, RUN(environment)},
    {"shard", .nested = shard_fields},
    {"decisions", &ww_object_field, RUN(decisions)},
    {"results", &(const ww_json_field_type){read_results, write_results}, .required = true},
    {"machine_code", &ww_object_field, RUN(machine_code)},
    {0},
};

/* An unset variable in a script leaves "", which is no id and no branch. */
static void forget_if_empty(char **text)
{
    if (ww_same_text(*text, ""))
        ww_set_text(text, NULL);
}

/* Checks a run as if what it leaves to the command were there. */
static int check_draft(const ww_run *run, ww_err *err)
{
    ww_run whole = *run;

    whole.started_at = run->started_at ? run->started_at : "later";
    whole.commit.sha = run->commit.sha ? run->commit.sha : WW_UNKNOWN_COMMIT;
    whole.device.name = run->device.name ? run->device.name : "later";
    return ww_run_check(&whole, err);
}

typedef int run_check(const ww_run *run, ww_err *err);

static int read_run(const json_t *value, run_check *check, ww_run *run, ww_err *err)
{
    if (ww_fields_read(run_fields, value, run, &run->extra, err))
        return -1;
    forget_if_empty(&run->id);
    forget_if_empty(&run->commit.branch);
    ww_run_name_device(run, run->device.name);
    forget_if_empty(&run->shard.suite);
    if (check(run, err))
        return WW_FAIL(err, ".%s", err->message);
    /* An export has an id, and must read back whatever name was stored. */
    if (!run->id && run->commit.sha && ww_check_commit_name(run->commit.sha, err))
        return WW_FAIL(err, ".commit.sha: %s", err->message);
    return 0;
}

static int read_runs(const json_t *document, run_check *check, ww_runs *runs, ww_err *err)
{
    if (!json_is_array(document))
        return read_run(document, check, WW_PUSH(runs), err) ? ww_field_error_at_root(err) : 0;
    for (size_t i = 0; i < json_array_size(document); i++)
        if (read_run(json_array_get(document, i), check, WW_PUSH(runs), err))
            return ww_field_error_in_item(i, err);
    return 0;
}

int ww_runs_from_json(const json_t *document, ww_runs *runs, ww_err *err)
{
    return read_runs(document, ww_run_check, runs, err);
}

int ww_draft_runs_from_json(const json_t *document, ww_runs *runs, ww_err *err)
{
    return read_runs(document, check_draft, runs, err);
}

json_t *ww_run_to_json(const ww_run *run)
{
    json_t *document = ww_fields_write(run_fields, run, run->extra);

    if (!run->shard.count)
        json_object_del(document, "shard");
    return document;
}
