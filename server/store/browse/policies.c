/* Every policy of a benchmark's states at one commit. */
#include "server/store/browse/parts.h"

enum {
    MOST_POLICIES = 64
};

/* In these statements ?1 is the device's name and ?2 the benchmark. */
#define HAS_THE_BENCHMARK                                                                          \
    " device.name = ?1 AND NOT EXISTS (SELECT 1 FROM excluded_run WHERE run_id = run.id)"          \
    " AND EXISTS (SELECT 1 FROM state"                                                             \
    "  CROSS JOIN series ON series.device_id = device.id AND state_id = state.id"                  \
    "  CROSS JOIN result ON series_id = series.id AND result.run_id = run.id WHERE benchmark = "   \
    "?2)"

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

/* The results of the row of `state` in the run ?1, and in its shards and reruns. */
#define RESULTS_OF_STATE(state_id)                                                                 \
    " FROM run AS model CROSS JOIN run ON run.commit_id = model.commit_id"                         \
    "  AND +run.device_id = model.device_id AND run.dirty = model.dirty"                           \
    "  AND run.pull_request IS model.pull_request"                                                 \
    " CROSS JOIN series ON series.device_id = model.device_id AND state_id = " state_id            \
    " CROSS JOIN result ON series_id = series.id AND result.run_id = run.id WHERE model.id = ?1"   \
    " AND NOT EXISTS (SELECT 1 FROM excluded_run WHERE run_id = run.id)"

static int add_results(ww_db *db, int64_t run, json_t *state, json_t *policy_params, ww_err *err)
{
    json_t *results = ww_sql_objects(
        db,
        "SELECT policy, role, status, message," WW_SQL_TIME_COLUMNS ", bytes,"
        " CAST(policy_params_id AS TEXT) AS params FROM (SELECT policy, result.*,"
        "  max(run.started_at)" RESULTS_OF_STATE("?2") " GROUP BY series.id) AS result"
                                                       " ORDER BY series_id LIMIT ?3",
        WW_ARGS(ww_arg_int(run), ww_arg_int(ww_take_id(state, "id")), ww_arg_int(MOST_POLICIES)),
        err);
    int rc = json_object_set_new(state, "results", results);

    for (size_t i = 0; i < json_array_size(results) && !rc; i++)
        rc = ww_note_parameters(db, json_object_get(json_array_get(results, i), "params"),
                                policy_params, err);
    return rc;
}

static json_t *list_states(ww_db *db, const ww_state_key *key, int64_t run, ww_page page,
                           ww_err *err)
{
    json_t *states = ww_sql_objects(
        db,
        "SELECT id, axes AS 'axes:json' FROM state WHERE benchmark = ?2"
        " AND NOT EXISTS (SELECT key, value FROM json_each(?3)"
        "  EXCEPT SELECT key, value FROM json_each(axes))"
        " AND EXISTS (SELECT 1" RESULTS_OF_STATE("state.id") ") ORDER BY id LIMIT ?4 OFFSET ?5",
        WW_ARGS(ww_arg_int(run), ww_arg_text(key->benchmark), ww_arg_text(key->axes),
                WW_PAGE_ARGS(page)),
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
    json_t *answer =
        find_run(db, key, commit, &run, err) ? NULL : list_states(db, key, run, page, err);

    if (!answer)
        return NULL;
    json_t *states = json_object_get(answer, "states"), *policy_params = json_object();
    json_object_set_new(answer, "policy_params", policy_params);
    int rc = json_object_set_new(answer, "run", describe_run(db, run, err));
    for (size_t i = 0; i < json_array_size(states) && !rc; i++)
        rc = add_results(db, run, json_array_get(states, i), policy_params, err);
    return ww_unless_failed(answer, rc);
}
