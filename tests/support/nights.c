#include "tests/support/nights.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/timestamp.h"
#include "core/run/document.h"
#include "tests/support/documents.h"
#include "tests/support/test.h"

enum {
    FIRST_DAY = 1767225600,
    HOUR = 3600,
    SAMPLES = 11,
};

static const char *or_else(const char *text, const char *otherwise)
{
    return text ? text : otherwise;
}

static void make_times(const made_result *made, ww_result *result)
{
    double ns = 1000 * made->us;

    if (made->detail == WITH_SAMPLES) {
        for (int i = 0; i < SAMPLES; i++)
            *WW_PUSH(&result->samples_ns) = round(ns * (1 + 0.0015 * (i - 4)));
    } else {
        result->summary.mean = ns;
        result->summary.stddev = made->detail == WITH_DEVIATION ? 0.005 * ns : NAN;
    }
}

static ww_result make_result(const made_result *made)
{
    ww_result result = {
        .benchmark = ww_strdup(or_else(made->benchmark, "scan")),
        .axes = made->size ? json_pack("{ss}", "Size", made->size) : json_object(),
        .policy = ww_strdup(or_else(made->policy, WW_DEFAULT_POLICY)),
        .policy_params = made->params ? json_from(made->params) : NULL,
        .role = made->role,
        .code_hash = ww_strdup(made->code),
        .kernels = made->kernels ? json_from(made->kernels) : NULL,
        .items = made->items,
        .status = made->status,
        .message = ww_strdup(made->message),
    };

    if (made->status == WW_STATUS_OK)
        make_times(made, &result);
    return result;
}

static ww_commit make_commit(const made_run *made)
{
    ww_commit commit = {
        .sha = made->sha ? ww_strdup(made->sha) : ww_format("c%d", made->day),
        .branch = made->branch && !*made->branch ? NULL : ww_strdup(or_else(made->branch, "main")),
        .time = ww_timestamp_format(FIRST_DAY + (time_t)made->day * 24 * HOUR),
        .subject = ww_strdup(made->subject),
        .dirty = made->dirty,
        .pull_request = ww_strdup(made->pull_request),
    };

    if (made->ancestors)
        ww_split(made->ancestors, ',', &commit.ancestors);
    else if (!made->sha && made->day)
        *WW_PUSH(&commit.ancestors) = ww_format("c%d", made->day - 1);
    return commit;
}

void add_made_run(ww_runs *runs, const made_run *made, const made_result *results, size_t count)
{
    ww_run *run = WW_PUSH(runs);

    run->started_at = ww_timestamp_format(FIRST_DAY + ((time_t)made->day * 24 + made->hour) * HOUR);
    run->commit = make_commit(made);
    run->device.name = ww_strdup(or_else(made->device, "H100"));
    run->device.uuid = ww_strdup(made->card);
    run->device.driver = ww_strdup(made->driver);
    run->environment = made->toolkit ? json_pack("{ss}", "toolkit", made->toolkit) : NULL;
    run->shard = (ww_shard){made->shard, made->shards, ww_strdup(made->suite), made->unfinished};
    if (made->program || made->label || made->selection || made->rerun)
        run->extra = json_pack("{s{ss* so* ss* so*}}", "source", "program", made->program, "labels",
                               made->label ? json_pack("[s]", "Cuda") : NULL, "selection",
                               made->selection, "rerun", made->rerun ? json_true() : NULL);
    for (size_t i = 0; i < count; i++) {
        *WW_PUSH(&run->results) = make_result(&results[i]);
        if (made->label)
            json_object_set_new(run->results.at[i].axes, "Cuda", json_string(made->label));
    }
}

void store_runs(ww_runs *runs)
{
    ww_err err;
    ww_db *db = ww_db_open(WW_DEFAULT_DB, WW_DB_CREATE, &err);

    assert_ok(db ? ww_db_add_runs(db, runs, NULL, &err) : -1, &err);
    ww_db_close(db);
    ww_runs_free(runs);
}

void store_run(const made_run *run, const made_result *results, size_t count)
{
    ww_runs runs = {0};

    add_made_run(&runs, run, results, count);
    store_runs(&runs);
}

void write_run(const char *path, const made_run *run, const made_result *results, size_t count)
{
    ww_runs runs = {0};
    ww_buf text = {0};
    ww_err err;

    add_made_run(&runs, run, results, count);
    ww_runs_print(&runs, &text);
    assert_ok(ww_file_write(path, text.data, text.size, &err), &err);
    ww_buf_free(&text);
    ww_runs_free(&runs);
}

void store_days(int first, int last, made_result result)
{
    double us = result.us;
    ww_runs runs = {0};

    for (int day = first; day <= last; day++) {
        result.us = us * (1 + 0.001 * (day % 3 - 1));
        add_made_run(&runs, &(made_run){day}, &result, 1);
    }
    store_runs(&runs);
}

double normal_noise(ww_random *random)
{
    double radius = sqrt(-2 * log(1 - ww_random_fraction(random)));

    return radius * cos(2 * M_PI * ww_random_fraction(random));
}

double heavy_noise(ww_random *random)
{
    double squares = 0;

    for (int i = 0; i < 3; i++)
        squares += pow(normal_noise(random), 2);
    return normal_noise(random) / sqrt(squares / 3);
}
