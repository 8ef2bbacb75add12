#include "core/store/browse.h"

#include "core/store/sql_json.h"

enum {
    MOST_RUNS_OFF_MAIN = 10
};

json_t *ww_db_list_devices(ww_db *db, ww_err *err)
{
    return ww_sql_objects(db,
                          "SELECT name, count(*) AS run_count, max(started_at) AS last_run_at"
                          " FROM device JOIN run ON run.device_id = device.id"
                          " WHERE EXISTS (SELECT 1 FROM series WHERE device_id = device.id)"
                          " GROUP BY device.id ORDER BY last_run_at DESC, name",
                          NULL, err);
}

json_t *ww_db_list_states(ww_db *db, const char *device, ww_err *err)
{
    return ww_sql_objects(db,
                          "SELECT benchmark, axes AS 'axes:json' FROM state WHERE id IN ("
                          "  SELECT state_id FROM series JOIN device ON device.id = device_id"
                          "  WHERE name = ?) ORDER BY id",
                          WW_ARGS(ww_arg_text(device)), err);
}

/* Names the results of the state that STATE_ARGS gives. */
#define WITH_RESULTS_OF_STATE                                                                      \
    "WITH measured AS NOT MATERIALIZED (SELECT series.policy, result.*"                            \
    "  FROM device CROSS JOIN state"                                                               \
    "  CROSS JOIN series ON series.device_id = device.id AND series.state_id = state.id"           \
    "  CROSS JOIN result ON result.series_id = series.id"                                          \
    "  WHERE device.name = ?1 AND state.benchmark = ?2 AND state.axes = ?3)"
#define STATE_ARGS(query)                                                                          \
    ww_arg_text((query)->device), ww_arg_text((query)->benchmark), ww_arg_text((query)->axes)

#define POINT_COLUMNS                                                                              \
    " sha AS 'commit', subject, time AS commit_time, branch, pull_request,"                        \
    " dirty AS 'dirty:bool', started_at"

typedef struct {
    ww_db *db;
    const ww_chart_query *query;
    json_t *points, *series, *policy_params;
    json_t *series_by_policy; /* an index of `series` */
} chart_parts;

static void pad(json_t *series, size_t size)
{
    json_t *results = json_object_get(series, "results");

    while (json_array_size(results) < size)
        json_array_append_new(results, json_null());
}

static void move_key(json_t *from, json_t *to, const char *key)
{
    json_object_set(to, key, json_object_get(from, key));
    json_object_del(from, key);
}

/* Parameters are most of a result and seldom change, so each set is listed once. */
static void move_parameters(chart_parts *chart, json_t *result)
{
    const char *id = json_string_value(json_object_get(result, "policy_params_id"));

    if (id)
        json_object_set(chart->policy_params, id, json_object_get(result, "policy_params"));
    json_object_del(result, "policy_params");
}

/* At the last point, over the result of an earlier run of the same commit. */
static void place_result(chart_parts *chart, json_t *result)
{
    const char *policy = json_string_value(json_object_get(result, "policy"));
    json_t *series = json_object_get(chart->series_by_policy, policy);
    size_t count = json_array_size(chart->points);

    if (!series) {
        series = json_pack("{s[]}", "results");
        json_array_append_new(chart->series, series);
        json_object_set(chart->series_by_policy, policy, series);
    }
    move_key(result, series, "policy");
    move_key(result, series, "role");
    move_parameters(chart, result);
    pad(series, count);
    json_array_set(json_object_get(series, "results"), count - 1, result);
}

static int add_run(chart_parts *chart, json_t *run, ww_err *err)
{
    size_t count = json_array_size(chart->points), i;
    json_t *last = count ? json_array_get(chart->points, count - 1) : NULL, *result;
    json_t *results = ww_sql_objects(
        chart->db,
        WITH_RESULTS_OF_STATE
        " SELECT policy, role, status, message, sample_count, median_ns, mean_ns, q1_ns, q3_ns,"
        " round(bytes * 1e9 / coalesce(median_ns, mean_ns)) AS bytes_per_second,"
        " CAST(policy_params_id AS TEXT) AS policy_params_id, json AS 'policy_params:json'"
        " FROM measured LEFT JOIN policy_params ON id = policy_params_id WHERE run_id = ?4",
        WW_ARGS(STATE_ARGS(chart->query),
                ww_arg_int(json_integer_value(json_object_get(run, "id")))),
        err);

    if (!results)
        return -1;
    if (json_equal(json_object_get(last, "key"), json_object_get(run, "key")))
        json_array_remove(chart->points, count - 1);
    json_object_del(run, "id");
    json_array_append(chart->points, run);
    json_array_foreach (results, i, result)
        place_result(chart, result);
    json_decref(results);
    return 0;
}

/* `sql` selects runs in order, each with its id and the keys of a point. */
static int add_runs(chart_parts *chart, const char *sql, int64_t bound, ww_err *err)
{
    json_t *runs =
        ww_sql_objects(chart->db, sql, WW_ARGS(STATE_ARGS(chart->query), ww_arg_int(bound)), err);
    int rc = runs ? 0 : -1;

    for (size_t i = 0; i < json_array_size(runs) && !rc; i++)
        rc = add_run(chart, json_array_get(runs, i), err);
    json_decref(runs);
    return rc;
}

static int add_main_commits(chart_parts *chart, int64_t *older, ww_err *err)
{
    if (ww_sql_int(
            chart->db,
            WITH_RESULTS_OF_STATE
            " SELECT max(0, count(DISTINCT commit_id) - ?4) FROM run"
            " JOIN main_run ON main_run.run_id = id WHERE id IN (SELECT run_id FROM measured)",
            WW_ARGS(STATE_ARGS(chart->query), ww_arg_int(chart->query->most_commits)), older, err))
        return -1;
    return add_runs(
        chart,
        WITH_RESULTS_OF_STATE
        ", ranked AS (SELECT run.*, dense_rank() OVER (ORDER BY position) AS place"
        "  FROM run JOIN main_run ON main_run.run_id = id"
        "  JOIN main_commit USING (commit_id) WHERE id IN (SELECT run_id FROM measured))"
        " SELECT ranked.id, sha AS 'key', 1 AS 'on_main:bool'," POINT_COLUMNS
        " FROM ranked JOIN git_commit ON git_commit.id = commit_id"
        " WHERE place > ?4 ORDER BY place, started_at, uid",
        *older, err);
}

static int add_runs_off_main(chart_parts *chart, ww_err *err)
{
    return add_runs(chart,
                    WITH_RESULTS_OF_STATE
                    ", newest AS (SELECT * FROM run WHERE id IN (SELECT run_id FROM measured)"
                    "  AND id NOT IN (SELECT run_id FROM main_run)"
                    "  AND id NOT IN (SELECT run_id FROM excluded_run)"
                    "  ORDER BY started_at DESC, id DESC LIMIT ?4)"
                    " SELECT newest.id, 'run:' || uid AS 'key', 0 AS 'on_main:bool'," POINT_COLUMNS
                    " FROM newest JOIN git_commit ON git_commit.id = commit_id"
                    " ORDER BY started_at, newest.id",
                    MOST_RUNS_OFF_MAIN, err);
}

json_t *ww_db_describe_chart(ww_db *db, const ww_chart_query *query, ww_err *err)
{
    chart_parts chart = {db, query, json_array(), json_array(), json_object(), json_object()};
    int64_t older = 0;
    bool failed = add_main_commits(&chart, &older, err) || add_runs_off_main(&chart, err);
    json_t *whole =
        json_pack("{sosososI}", "points", chart.points, "series", chart.series, "policy_params",
                  chart.policy_params, "older_commits", (json_int_t)older);

    json_decref(chart.series_by_policy);
    if (failed) {
        json_decref(whole);
        return NULL;
    }
    for (size_t i = 0; i < json_array_size(chart.series); i++)
        pad(json_array_get(chart.series, i), json_array_size(chart.points));
    return whole;
}
