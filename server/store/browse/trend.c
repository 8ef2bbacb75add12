/* One state's results along a stretch of main, and along a branch. It walks main from the end of
 * the stretch, so its cost does not grow with the history before that. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/store/browse/parts.h"

enum {
    MOST_POLICIES = 64,
    MOST_BRANCH_POINTS = 30,
    MOST_BRANCHES = 50,
    RUNS_SEARCHED_FOR_BRANCHES = 250,
};

/* In these statements ?1 is the device's id and ?2 the state's. */
#define STATE_ARGS(chart) ww_arg_int((chart)->device), ww_arg_int((chart)->state)

#define HAS_THE_STATE                                                                              \
    " +run.device_id = ?1 AND EXISTS (SELECT 1 FROM series CROSS JOIN result"                      \
    " ON series_id = series.id AND result.run_id = run.id"                                         \
    " WHERE series.device_id = ?1 AND state_id = ?2)"

/* Main's commits that have the state, each with its newest run. */
#define MEASURED_COMMITS                                                                           \
    "SELECT position, (SELECT run.id FROM run CROSS JOIN main_run ON main_run.run_id = run.id"     \
    " WHERE run.commit_id = place.commit_id AND" HAS_THE_STATE                                     \
    " ORDER BY started_at DESC, uid DESC) AS run_id FROM main_commit AS place"                     \
    " WHERE run_id IS NOT NULL"

#define OFF_MAIN                                                                                   \
    " NOT EXISTS (SELECT 1 FROM main_run WHERE run_id = run.id)"                                   \
    " AND NOT EXISTS (SELECT 1 FROM excluded_run WHERE run_id = run.id)"

#define POINT_COLUMNS                                                                              \
    " run.id AS run_id, run.commit_id, sha AS 'commit', subject, time AS commit_time, uid AS run," \
    " started_at, dirty AS 'dirty:bool', driver, card, environment.json AS 'environment:json'"
#define POINT_JOINS                                                                                \
    " CROSS JOIN git_commit ON git_commit.id = run.commit_id"                                      \
    " LEFT JOIN environment ON environment.id = environment_id"

/* Each is a list in every series, with one entry for each point. */
static const char *const result_columns[] = {"status",  "message",      "time_ns", "low_ns",
                                             "high_ns", "sample_count", "bytes",   "params",
                                             "value",   "low",          "high"};

typedef struct {
    ww_db *db;
    const ww_trend_query *query;
    int64_t device, state;
    int64_t first, last; /* positions on main */
    json_t *points, *policy_params;
    json_t *series; /* by policy */
    json_t *metric; /* as ww_choose_metric gives it */
    json_t *answer;
} chart_parts;

static int take_ids(sqlite3_stmt *row, void *context, ww_err *err)
{
    chart_parts *chart = context;

    (void)err;
    chart->device = sqlite3_column_int64(row, 0);
    chart->state = sqlite3_column_int64(row, 1);
    chart->first = sqlite3_column_int64(row, 2);
    chart->last = sqlite3_column_int64(row, 3);
    return 0;
}

static int find_range(chart_parts *chart, ww_err *err)
{
    const ww_trend_query *query = chart->query;
    int64_t end = 0;

    if (ww_sql_each(chart->db,
                    "SELECT (SELECT id FROM device WHERE name = ?1),"
                    " (SELECT id FROM state WHERE benchmark = ?2 AND axes = ?3),"
                    " (SELECT position FROM main_commit WHERE commit_id = ?4),"
                    " coalesce((SELECT position FROM main_commit WHERE commit_id = ?5), ?6)",
                    WW_ARGS(ww_arg_text(query->state.device), ww_arg_text(query->state.benchmark),
                            ww_arg_text(query->state.axes), ww_arg_int(query->from),
                            ww_arg_int(query->to), ww_arg_int(INT64_MAX)),
                    take_ids, chart, err))
        return -1;
    if (query->around &&
        ww_sql_int(chart->db,
                   MEASURED_COMMITS " AND position > (SELECT position FROM main_commit"
                                    " WHERE commit_id = ?3) ORDER BY position LIMIT 1 OFFSET ?4",
                   WW_ARGS(STATE_ARGS(chart), ww_arg_int(query->around),
                           ww_arg_int(query->most_commits / 2)),
                   &end, err))
        return -1;
    if (end)
        chart->last = end - 1;
    return 0;
}

static int add_main_points(chart_parts *chart, ww_err *err)
{
    json_t *points = ww_sql_objects(
        chart->db,
        "SELECT position, 1 AS 'on_main:bool'," POINT_COLUMNS " FROM (" MEASURED_COMMITS
        "  AND position BETWEEN ?3 AND ?4 ORDER BY position DESC LIMIT ?5) AS newest"
        " CROSS JOIN run ON run.id = newest.run_id" POINT_JOINS " ORDER BY position",
        WW_ARGS(STATE_ARGS(chart), ww_arg_int(chart->first), ww_arg_int(chart->last),
                ww_arg_int(chart->query->most_commits)),
        err);

    if (json_array_size(points))
        chart->first = ww_json_int(json_array_get(points, 0), "position");
    int rc = json_array_extend(chart->points, points);
    json_decref(points);
    if (rc)
        return -1;
    return json_object_update_new(
        chart->answer,
        ww_sql_object(chart->db,
                      "SELECT EXISTS (" MEASURED_COMMITS " AND position < ?3) AS 'older:bool',"
                      " EXISTS (" MEASURED_COMMITS " AND position > ?4) AS 'newer:bool',"
                      " (SELECT position FROM main_commit WHERE commit_id = ?5) AS around_position",
                      WW_ARGS(STATE_ARGS(chart), ww_arg_int(chart->first), ww_arg_int(chart->last),
                              ww_arg_int(chart->query->around)),
                      err));
}

typedef struct {
    json_t *point;
    ww_fork fork;
    size_t age; /* 0 for the one that ran last */
} branch_point;

static int by_ancestry(const void *left, const void *right)
{
    const branch_point *a = left, *b = right;

    if (a->fork.position != b->fork.position)
        return a->fork.position < b->fork.position ? -1 : 1;
    if (a->fork.distance != b->fork.distance)
        return a->fork.distance < b->fork.distance ? -1 : 1;
    return (a->age < b->age) - (a->age > b->age);
}

/* Reruns of a commit are one point, but every dirty run may be other code. */
static int add_branch_points(chart_parts *chart, const char *branch, ww_err *err)
{
    json_t *points = ww_sql_objects(
        chart->db,
        "SELECT iif(pull_request IS NULL, run.commit_id, run.parent_id) AS start,"
        " 0 AS 'on_main:bool'," POINT_COLUMNS " FROM (SELECT run.id, max(started_at) FROM run"
        "  WHERE device_id = ?1 AND" OFF_MAIN " AND " WW_SQL_BRANCH_LABEL " = ?3 AND" HAS_THE_STATE
        "  GROUP BY commit_id, iif(dirty, run.id, 0) ORDER BY 2 DESC LIMIT ?4) AS newest"
        " CROSS JOIN run ON run.id = newest.id" POINT_JOINS " ORDER BY started_at DESC",
        WW_ARGS(STATE_ARGS(chart), ww_arg_text(branch), ww_arg_int(MOST_BRANCH_POINTS)), err);
    size_t count = json_array_size(points);
    branch_point sorted[MOST_BRANCH_POINTS];
    int rc = points ? 0 : -1;

    for (size_t i = 0; i < count && !rc; i++) {
        sorted[i] = (branch_point){json_array_get(points, i), .age = i};
        rc = ww_find_fork(chart->db, ww_take_id(sorted[i].point, "start"), &sorted[i].fork, err);
    }
    if (!rc)
        qsort(sorted, count, sizeof *sorted, by_ancestry);
    for (size_t i = 0; i < count && !rc; i++) {
        int64_t position = sorted[i].fork.position;

        json_object_set_new(sorted[i].point, "position",
                            position < 0 ? json_null() : json_integer(position));
        json_array_append(chart->points, sorted[i].point);
    }
    json_decref(points);
    return rc;
}

/* A state that main lacks shows its newest branch unasked: that is all there is to see. */
static int add_branches(chart_parts *chart, ww_err *err)
{
    json_t *row = ww_sql_object(chart->db,
                                "SELECT json_group_array(label) AS 'branches:json' FROM ("
                                " SELECT " WW_SQL_BRANCH_LABEL
                                " AS label FROM (SELECT id FROM run WHERE device_id = ?1"
                                "  ORDER BY started_at DESC LIMIT ?3) CROSS JOIN run USING (id)"
                                " WHERE" OFF_MAIN " AND" HAS_THE_STATE
                                " GROUP BY label ORDER BY max(started_at) DESC LIMIT ?4)",
                                WW_ARGS(STATE_ARGS(chart), ww_arg_int(RUNS_SEARCHED_FOR_BRANCHES),
                                        ww_arg_int(MOST_BRANCHES)),
                                err);
    const char *branch = chart->query->branch;

    if (json_object_update_new(chart->answer, row))
        return -1;
    if (!branch && !json_array_size(chart->points))
        branch = json_string_value(json_array_get(json_object_get(chart->answer, "branches"), 0));
    json_object_set_new(chart->answer, "branch", ww_json_text(branch));
    return branch ? add_branch_points(chart, branch, err) : 0;
}

static json_t *new_series(const char *policy, size_t point_count)
{
    json_t *series = json_pack("{ss}", "policy", policy);

    for (size_t column = 0; column < WW_COUNT(result_columns); column++) {
        json_t *values = json_array();

        for (size_t i = 0; i < point_count; i++)
            json_array_append_new(values, json_null());
        json_object_set_new(series, result_columns[column], values);
    }
    return series;
}

/* It replaces the result of an earlier run of the same commit. */
static int place_result(chart_parts *chart, size_t index, json_t *result, ww_err *err)
{
    const char *policy = ww_json_member(result, "policy");

    if (!json_object_get(chart->series, policy)) {
        if (json_object_size(chart->series) == MOST_POLICIES)
            return 0;
        json_object_set_new(chart->series, policy,
                            new_series(policy, json_array_size(chart->points)));
    }
    json_t *series = json_object_get(chart->series, policy);
    ww_convert_values(result, chart->metric);
    json_object_set(series, "role", json_object_get(result, "role"));
    for (size_t i = 0; i < WW_COUNT(result_columns); i++)
        json_array_set(json_object_get(series, result_columns[i]), index,
                       json_object_get(result, result_columns[i]));
    return ww_note_parameters(chart->db, json_object_get(result, "params"), chart->policy_params,
                              err);
}

static int add_results(chart_parts *chart, size_t index, ww_err *err)
{
    json_t *point = json_array_get(chart->points, index);
    int64_t run = ww_take_id(point, "run_id"), commit = ww_take_id(point, "commit_id");
    json_t *results = ww_sql_objects(
        chart->db,
        "SELECT policy, role, status, message," WW_SQL_VALUE_COLUMNS ", sample_count, bytes,"
        " CAST(policy_params_id AS TEXT) AS params FROM run"
        " CROSS JOIN series ON series.device_id = ?1 AND state_id = ?2 AND metric = ?6"
        " CROSS JOIN result ON series_id = series.id AND result.run_id = run.id"
        " WHERE commit_id = ?3 AND +run.device_id = ?1"
        " AND (run.id = ?4 OR ?5 AND EXISTS (SELECT 1 FROM main_run WHERE run_id = run.id))"
        " ORDER BY started_at, uid, series.id",
        WW_ARGS(STATE_ARGS(chart), ww_arg_int(commit), ww_arg_int(run),
                ww_arg_int(ww_json_flag(point, "on_main")),
                ww_arg_text(ww_json_member(chart->metric, "metric"))),
        err);
    int rc = results ? 0 : -1;

    for (size_t i = 0; i < json_array_size(results) && !rc; i++)
        rc = place_result(chart, index, json_array_get(results, i), err);
    json_decref(results);
    return rc;
}

static json_t *list_changes(const chart_parts *chart, ww_err *err)
{
    return ww_sql_objects(
        chart->db,
        "SELECT changes.id, changes.policy, kind, (SELECT sha FROM change CROSS JOIN run ON"
        " run.id = run_id CROSS JOIN git_commit ON git_commit.id = commit_id"
        " WHERE change.id = changes.id) AS 'commit', direction, change, status, cause,"
        " better_policy, confidence, state, changes.metric"
        " FROM series CROSS JOIN changes ON series_id = series.id"
        " WHERE device_id = ?1 AND state_id = ?2 AND main_position BETWEEN ?3 AND ?4"
        " AND series.metric = ?5"
        " ORDER BY main_position DESC, changes.policy <> 'default', changes.policy, kind DESC",
        WW_ARGS(STATE_ARGS(chart), ww_arg_int(chart->first), ww_arg_int(chart->last),
                ww_arg_text(ww_json_member(chart->metric, "metric"))),
        err);
}

json_t *ww_db_describe_trend(ww_db *db, const ww_trend_query *query, ww_err *err)
{
    chart_parts chart = {db, query, .points = json_array(), .policy_params = json_object(),
                         .series = json_object()};
    json_t *list = json_array(), *series;
    const char *policy;

    chart.answer = json_pack("{sososo}", "points", chart.points, "series", list, "policy_params",
                             chart.policy_params);
    chart.metric = ww_choose_metric(db, &query->state, false, err);
    bool failed = json_object_update(chart.answer, chart.metric) || find_range(&chart, err) ||
                  add_main_points(&chart, err) || add_branches(&chart, err) ||
                  json_object_set_new(chart.answer, "changes", list_changes(&chart, err));
    for (size_t i = 0; i < json_array_size(chart.points) && !failed; i++)
        failed = add_results(&chart, i, err);
    json_object_foreach (chart.series, policy, series)
        json_array_append(list, series);
    json_decref(chart.series);
    json_decref(chart.metric);
    return ww_unless_failed(chart.answer, failed);
}
