/* --only and --shard. */
#include <stdlib.h>

#include "bench/plan/plan.h"
#include "core/file.h"

enum {
    MAX_REPORT_BYTES = 64 << 20,
    MAX_SHARDS = 10000,
};

typedef bool job_test(const ww_job *job, size_t index, const void *context);

static void keep_jobs(ww_plan *plan, job_test *wanted, const void *context)
{
    size_t kept = 0;

    for (size_t i = 0; i < plan->jobs.count; i++) {
        if (wanted(&plan->jobs.at[i], i, context))
            plan->jobs.at[kept++] = plan->jobs.at[i];
        else
            ww_job_free(&plan->jobs.at[i]);
    }
    plan->jobs.count = kept;
}

static bool is_listed(const ww_job *job, size_t index, const void *changes)
{
    json_t *change;

    json_array_foreach ((const json_t *)changes, index, change) {
        const char *benchmark = json_string_value(json_object_get(change, "benchmark"));

        if (ww_same_text(benchmark, job->benchmark->name) &&
            json_equal(json_object_get(change, "axes"), job->axes))
            return true;
    }
    return false;
}

static int keep_listed(const char *path, ww_plan *plan, ww_err *err)
{
    ww_buf text = {0};
    json_t *report = ww_file_read(path, MAX_REPORT_BYTES, &text, err)
                         ? NULL
                         : ww_json_parse(ww_buf_text(&text), text.size, err);
    const json_t *changes = json_object_get(report, "changes");
    int rc = report ? 0 : -1;

    if (!rc && !json_is_array(changes))
        rc = WW_FAIL(err, "it has no list 'changes', as `warpwatch check --json` prints");
    if (!rc)
        keep_jobs(plan, is_listed, changes);
    if (!rc && !plan->jobs.count)
        rc = WW_FAIL(err, "none of its %zu changes is of a selected state",
                     json_array_size(changes));
    json_decref(report);
    ww_buf_free(&text);
    return rc ? WW_FAIL_IN(err, "--only '%s'", path) : 0;
}

static bool is_in_shard(const ww_job *job, size_t index, const void *context)
{
    const ww_plan *plan = context;

    (void)job;
    return (int)index % plan->shard_count == plan->shard_index;
}

static int keep_shard(const char *text, ww_plan *plan, ww_err *err)
{
    ww_strings parts = {0};
    int64_t index = 0, count = 0;

    ww_split(text, '/', &parts);
    bool valid = parts.count == 2 && ww_parse_int(parts.at[0], &index) &&
                 ww_parse_int(parts.at[1], &count) && index >= 0 && index < count &&
                 count <= MAX_SHARDS;
    ww_strings_free(&parts);
    if (!valid)
        return WW_FAIL(err, "--shard must be I/N, with 0 <= I < N <= %d, not '%s'", MAX_SHARDS,
                       text);
    if ((size_t)count > plan->jobs.count)
        return WW_FAIL(err, "--shard '%s' leaves a shard empty: there are %zu states", text,
                       plan->jobs.count);
    plan->shard_index = (int)index;
    plan->shard_count = (int)count;
    keep_jobs(plan, is_in_shard, plan);
    return 0;
}

int ww_plan_filter(const ww_arguments *args, ww_plan *plan, ww_err *err)
{
    if (args->only && keep_listed(args->only, plan, err))
        return -1;
    return args->shard ? keep_shard(args->shard, plan, err) : 0;
}
