#include "server/store/export.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/db/ancestry.h"
#include "core/db/sql_json.h"
#include "core/run/kernels.h"
#include "server/store/decisions.h"

const char *const ww_run_detail_names[WW_RUN_DETAIL_COUNT] = {"samples", "summaries"};

/* The results of the runs in `runs` that pass the filter in ?2 to ?4. */
#define FILTERED(runs)                                                                             \
    " CROSS JOIN series ON series.id = result.series_id"                                           \
    " CROSS JOIN state ON state.id = series.state_id"                                              \
    " WHERE result.run_id " runs " AND position IS NOT NULL AND (?3 IS NULL OR policy = ?3)"       \
    " AND (?4 IS NULL OR NOT EXISTS (SELECT key, value FROM json_each(?4)"                         \
    "  EXCEPT SELECT key, value FROM json_each(axes)))"                                            \
    " AND " WW_SQL_BENCHMARK_MATCHES("coalesce(?2, benchmark)")
#define FILTERED_IN_LIST FILTERED("IN (SELECT value FROM json_each(?1))")
#define FILTER_ARGS(filter)                                                                        \
    ww_arg_text((filter)->benchmark), ww_arg_text((filter)->policy), ww_arg_text((filter)->axes)

/* Hands out the columns of a row from left to right. */
typedef struct {
    sqlite3_stmt *row;
    int column;
} cursor;

static const char *next_text(cursor *at)
{
    return ww_column_text(at->row, at->column++);
}

static char *next_copy(cursor *at)
{
    return ww_strdup(next_text(at));
}

static int64_t next_int(cursor *at)
{
    return sqlite3_column_int64(at->row, at->column++);
}

static double next_real(cursor *at)
{
    return ww_column_real(at->row, at->column++);
}

static json_t *next_json(cursor *at)
{
    const char *text = next_text(at);

    return text ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
}

static int next_choice(cursor *at, const char *const *names, int count)
{
    return ww_column_choice(at->row, at->column++, names, count);
}

/* The axes, in the order in which the state's first result listed them. */
static json_t *next_axes(cursor *at)
{
    json_t *sorted = next_json(at), *order = next_json(at), *axes = json_object(), *name;
    size_t i;

    json_array_foreach (order, i, name)
        json_object_set(axes, json_string_value(name),
                        json_object_get(sorted, json_string_value(name)));
    json_object_update_missing(axes, sorted);
    json_decref(order);
    json_decref(sorted);
    return axes;
}

static void next_summary(cursor *at, ww_summary *summary)
{
    summary->sample_count = (size_t)next_int(at);
    summary->mean = next_real(at);
    summary->median = next_real(at);
    summary->min = next_real(at);
    summary->stddev = next_real(at);
    summary->q1 = next_real(at);
    summary->q3 = next_real(at);
    summary->level = next_real(at);
    summary->round_error = next_real(at);
}

static void next_samples(cursor *at, ww_result *result)
{
    json_t *rounds = next_json(at), *round, *sample;
    size_t r, i;

    json_array_foreach (rounds, r, round) {
        *WW_PUSH(&result->round_sizes) = json_array_size(round);
        json_array_foreach (round, i, sample)
            *WW_PUSH(&result->samples_ns) = json_number_value(sample);
    }
    json_decref(rounds);
}

static int take_result(sqlite3_stmt *row, void *run, ww_err *err)
{
    ww_result *result = WW_PUSH(&((ww_run *)run)->results);
    cursor at = {row};

    (void)err;
    result->benchmark = next_copy(&at);
    result->axes = next_axes(&at);
    result->policy = next_copy(&at);
    result->policy_params = next_json(&at);
    result->role = (ww_role)next_choice(&at, ww_role_names, WW_ROLE_COUNT);
    result->code_hash = next_copy(&at);
    result->kernels = next_json(&at);
    result->status = (ww_status)next_choice(&at, ww_status_names, WW_STATUS_COUNT);
    result->message = next_copy(&at);
    result->bytes = next_int(&at);
    result->items = next_int(&at);
    result->sm_clock_mhz = next_real(&at);
    result->stop_reason = next_copy(&at);
    result->throttled_samples = next_int(&at);
    result->extra = next_json(&at);
    result->metrics = next_json(&at);
    bool has_time = next_int(&at);
    next_summary(&at, &result->summary);
    if (!has_time)
        result->summary = ww_summarize(NULL, 0);
    next_samples(&at, result);
    return 0;
}

static int load_results(ww_db *db, int64_t id, const ww_result_filter *filter, ww_run_detail detail,
                        ww_run *run, ww_err *err)
{
    return ww_sql_each(
        db,
        "SELECT coalesce(json_extract(renamed_from, '$.benchmark'), plain_name),"
        " coalesce(json_extract(renamed_from, '$.axes'), axes),"
        " iif(renamed_from IS NULL, axis_order, '[]'), policy,"
        " (SELECT json FROM policy_params WHERE id = policy_params_id), role, code_hash,"
        " (SELECT json FROM kernel_list WHERE id = kernel_list_id), status,"
        " message, bytes, items, coalesce(sm_clock_mhz, 0), stop_reason, throttled_samples, extra,"
        " metrics, metric = 'time', sample_count, mean, median, min, stddev, q1, q3, level,"
        " round_error,"
        " (SELECT rounds FROM sample_set WHERE ?5 AND run_id = ?1 AND position = result.position)"
        " FROM result" FILTERED("= ?1") " ORDER BY position",
        WW_ARGS(ww_arg_int(id), FILTER_ARGS(filter), ww_arg_int(detail == WW_WITH_SAMPLES)),
        take_result, run, err);
}

static int take_code(sqlite3_stmt *row, void *all, ww_err *err)
{
    (void)err;
    json_object_set_new(
        all, ww_column_text(row, 0),
        json_pack("{siss}", "sm", sqlite3_column_int(row, 1), "base64", ww_column_text(row, 2)));
    return 0;
}

static int load_machine_code(ww_db *db, int64_t id, ww_run *run, ww_err *err)
{
    json_t *all = json_object();
    int rc = ww_sql_each(db,
                         "SELECT code_hash, sm, base64 FROM machine_code WHERE code_hash IN"
                         " (SELECT json_extract(value, '$.code_hash')"
                         "  FROM kernel_list AS list, json_each(list.json)"
                         "  WHERE list.id IN (SELECT kernel_list_id FROM result WHERE run_id = ?))",
                         WW_ARGS(ww_arg_int(id)), take_code, all, err);

    ww_run_take_machine_code(run, all);
    json_decref(all);
    return rc;
}

typedef struct {
    ww_run *run;
    bool *excluded;
} run_target;

static int take_run(sqlite3_stmt *row, void *context, ww_err *err)
{
    run_target *target = context;
    ww_run *run = target->run;
    cursor at = {row};

    (void)err;
    run->id = next_copy(&at);
    run->started_at = next_copy(&at);
    run->commit.sha = next_copy(&at);
    run->commit.branch = next_copy(&at);
    run->commit.time = next_copy(&at);
    run->commit.subject = next_copy(&at);
    run->commit.dirty = next_int(&at);
    run->commit.pull_request = next_copy(&at);
    run->commit.default_branch = next_copy(&at);
    run->commit.repository = next_copy(&at);
    run->commit.root = next_copy(&at);
    run->commit.accepts = next_json(&at);
    run->device.name = next_copy(&at);
    run->device.kind = next_copy(&at);
    run->device.uuid = next_copy(&at);
    run->device.driver = next_copy(&at);
    run->environment = next_json(&at);
    run->shard.index = (int)next_int(&at);
    run->shard.count = (int)next_int(&at);
    run->shard.suite = next_copy(&at);
    run->shard.unfinished = next_int(&at);
    run->extra = next_json(&at);
    *target->excluded = next_int(&at);
    return 0;
}

int ww_db_load_run(ww_db *db, int64_t id, const ww_result_filter *filter, ww_run_detail detail,
                   ww_run *run, bool *excluded, ww_err *err)
{
    if (ww_db_begin_read(db, err))
        return -1;
    bool failed =
        ww_sql_each(
            db,
            "SELECT uid, started_at, coalesce(json_extract(commit_as_written, '$.sha'), sha),"
            " branch, commit_time, commit_subject, dirty,"
            " pull_request, default_branch, repository, root_sha, accepts,"
            " coalesce(json_extract(renamed_from, '$.device'), name), device_kind, card, driver,"
            " (SELECT json FROM environment WHERE id = environment_id), shard_index,"
            " shard_count, shard_suite, shard_unfinished, extra,"
            " run.id IN (SELECT run_id FROM excluded_run)"
            " FROM run JOIN git_commit ON git_commit.id = commit_id"
            " JOIN device ON device.id = device_id WHERE run.id = ?",
            WW_ARGS(ww_arg_int(id)), take_run, &(run_target){run, excluded}, err) ||
        (detail == WW_WITH_SAMPLES && ww_db_load_ancestry(db, id, &run->commit, err)) ||
        (detail == WW_WITH_SAMPLES && ww_db_load_decisions(db, id, &run->decisions, err)) ||
        load_results(db, id, filter, detail, run, err) ||
        (detail == WW_WITH_SAMPLES && load_machine_code(db, id, run, err));
    return ww_db_end(db, failed ? -1 : 0, err);
}

int ww_db_axis_names(ww_db *db, const ww_ids *runs, const ww_result_filter *filter,
                     ww_strings *names, ww_err *err)
{
    char *list = ww_sql_id_list(runs);
    int rc =
        ww_sql_texts(db,
                     "SELECT DISTINCT key FROM (SELECT DISTINCT axes FROM result" FILTERED_IN_LIST
                     "), json_each(axes) ORDER BY 1",
                     WW_ARGS(ww_arg_text(list), FILTER_ARGS(filter)), names, err);

    free(list);
    return rc;
}
