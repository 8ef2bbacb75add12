/* Every policy of a benchmark's states at one commit. */
#include "server/store/browse/parts.h"

enum {
    MOST_POLICIES = 64,
    DAYS_OF_OLDER_RUNS = 90, /* a state that has not run for longer counts as retired */
};

/* In these statements ?1 is the device's name and ?2 the benchmark. */
#define HAS_THE_BENCHMARK                                                                          \
    " device.name = ?1 AND NOT EXISTS (SELECT 1 FROM excluded_run WHERE run_id = run.id)"          \
    " AND EXISTS (SELECT 1 FROM state"                                                             \
    "  CROSS JOIN series ON series.device_id = device.id AND state_id = state.id"                  \
    "  CROSS JOIN result ON series_id = series.id AND result.run_id = run.id"                      \
    " WHERE benchmark = ?2)"

#define RUNS_OF_DEVICE " device CROSS JOIN run ON run.device_id = device.id"

/* The run that stands for the commit; 0 if there is none. */
static int find_run(ww_db *db, const ww_state_key *key, int64_t commit, int64_t *run, ww_err *err)
{
    return ww_sql_int(
        db,
        "SELECT iif(?3, (SELECT run.id FROM" RUNS_OF_DEVICE " WHERE commit_id = ?3"
        "  AND" HAS_THE_BENCHMARK " ORDER BY dirty, pull_request IS NOT NULL, started_at DESC),"
        " coalesce((SELECT run.id FROM main_commit CROSS JOIN run USING (commit_id)"
        "  CROSS JOIN main_run ON main_run.run_id = run.id"
        "  CROSS JOIN device ON device.id = run.device_id"
        "  WHERE" HAS_THE_BENCHMARK " ORDER BY position DESC, started_at DESC),"
        " (SELECT run.id FROM" RUNS_OF_DEVICE " WHERE" HAS_THE_BENCHMARK
        "  ORDER BY started_at DESC)))",
        WW_ARGS(ww_arg_text(key->device), ww_arg_text(key->benchmark), ww_arg_int(commit)), run,
        err);
}

/* The results of a state in the run ?1, and in its shards and reruns. */
#define RESULTS_OF_STATE(state_id)                                                                 \
    " FROM run AS model CROSS JOIN run ON run.commit_id = model.commit_id"                         \
    "  AND +run.device_id = model.device_id AND run.dirty = model.dirty"                           \
    "  AND run.pull_request IS model.pull_request"                                                 \
    " CROSS JOIN series ON series.device_id = model.device_id AND state_id = " state_id            \
    " CROSS JOIN result ON series_id = series.id AND result.run_id = run.id WHERE model.id = ?1"   \
    " AND NOT EXISTS (SELECT 1 FROM excluded_run WHERE run_id = run.id)"

/* The newest run with the row of `state`, among those that began up to ?4 days before the run ?1.
 * If that one is main's, then so is this. */
#define OLDER_RUN_OF_STATE                                                                         \
    "SELECT run.id FROM run AS model CROSS JOIN run ON run.device_id = model.device_id"            \
    "  AND run.started_at >= date(model.started_at, -?4 || ' days')"                               \
    " LEFT JOIN main_commit ON main_commit.commit_id = run.commit_id WHERE model.id = ?1"          \
    " AND (run.id IN (SELECT run_id FROM main_run)) = (?1 IN (SELECT run_id FROM main_run))"       \
    " AND run.id NOT IN (SELECT run_id FROM excluded_run) AND EXISTS (SELECT 1 FROM series"        \
    "  CROSS JOIN result ON series_id = series.id AND run_id = run.id"                             \
    "  WHERE series.device_id = run.device_id AND state_id = state.id)"                            \
    " ORDER BY position DESC, run.started_at DESC"

#define RESULTS_OF_GIVEN_STATE RESULTS_OF_STATE("?2")

static int add_results(ww_db *db, int64_t run, const json_t *metric, json_t *state,
                       json_t *policy_params, ww_err *err)
{
    json_t *results = ww_sql_objects(
        db,
        "SELECT policy, role, status, message," WW_SQL_VALUE_COLUMNS ", bytes,"
        " CAST(policy_params_id AS TEXT) AS params FROM"
        " (SELECT policy, metric, unit, better, result.*,"
        "  max(run.started_at)" RESULTS_OF_GIVEN_STATE
        " AND metric = ?4 GROUP BY series.id) AS result"
        " ORDER BY series_id LIMIT ?3",
        WW_ARGS(ww_arg_int(run), ww_arg_int(ww_take_id(state, "id")), ww_arg_int(MOST_POLICIES),
                ww_arg_text(ww_json_member(metric, "metric"))),
        err);
    int rc = json_object_set_new(state, "results", results);

    for (size_t i = 0; i < json_array_size(results) && !rc; i++) {
        ww_convert_values(json_array_get(results, i), metric);
        rc = ww_note_parameters(db, json_object_get(json_array_get(results, i), "params"),
                                policy_params, err);
    }
    return rc;
}

#define IS_IN_THE_RUN "EXISTS (SELECT 1" RESULTS_OF_STATE("state.id") ")"

/* Each has the `run_id` of its results: `run` or, if that lacks it and `days` is not 0, an older
 * one. */
static json_t *list_states(ww_db *db, const ww_state_key *key, int64_t run, int days, ww_page page,
                           ww_err *err)
{
    json_t *states = ww_sql_objects(
        db,
        "WITH found AS MATERIALIZED (SELECT id, axes, CASE WHEN " IS_IN_THE_RUN " THEN ?1"
        "  WHEN ?4 THEN (" OLDER_RUN_OF_STATE ") END AS run_id FROM state WHERE benchmark = ?2"
        "  AND NOT EXISTS (SELECT key, value FROM json_each(?3)"
        "   EXCEPT SELECT key, value FROM json_each(axes)))"
        " SELECT id, axes AS 'axes:json', run_id FROM found WHERE run_id"
        " ORDER BY id LIMIT ?5 OFFSET ?6",
        WW_ARGS(ww_arg_int(run), ww_arg_text(key->benchmark), ww_arg_text(key->axes),
                ww_arg_int(days), WW_PAGE_ARGS(page)),
        err);

    return ww_page_of("states", states, page);
}

static json_t *describe_run(ww_db *db, int64_t run, ww_err *err)
{
    if (!run)
        return json_null();
    return ww_sql_object(
        db,
        "SELECT sha AS 'commit', subject, started_at,"
        " iif(run.id IN (SELECT run_id FROM main_run), branch, " WW_SQL_BRANCH_LABEL
        ") AS branch FROM run JOIN git_commit ON git_commit.id = commit_id"
        " WHERE run.id = ?",
        WW_ARGS(ww_arg_int(run)), err);
}

json_t *ww_db_describe_policies(ww_db *db, const ww_state_key *key, int64_t commit, ww_page page,
                                ww_err *err)
{
    int64_t run;
    json_t *answer = find_run(db, key, commit, &run, err)
                         ? NULL
                         : list_states(db, key, run, commit ? 0 : DAYS_OF_OLDER_RUNS, page, err);

    if (!answer)
        return NULL;
    json_t *states = json_object_get(answer, "states"), *policy_params = json_object();
    json_object_set_new(answer, "policy_params", policy_params);
    json_t *metric = ww_choose_metric(db, key, true, err);
    int rc = json_object_update(answer, metric) ||
             json_object_set_new(answer, "run", describe_run(db, run, err));
    for (size_t i = 0; i < json_array_size(states) && !rc; i++) {
        json_t *state = json_array_get(states, i);
        int64_t own = ww_take_id(state, "run_id");

        rc = add_results(db, own, metric, state, policy_params, err) ||
             json_object_set_new(state, "older_run", describe_run(db, own == run ? 0 : own, err));
    }
    json_decref(metric);
    return ww_unless_failed(answer, rc);
}
