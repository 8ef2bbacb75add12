/* Measured commits, and what ran at one. */
#include <stdlib.h>

#include "server/store/browse/parts.h"

enum {
    MOST_RUNS = 200,
    MOST_FAILURES = 200,
};

int ww_db_match_commits(ww_db *db, const char *name, ww_ids *commits, ww_err *err)
{
    return ww_sql_ids(db,
                      "SELECT id FROM git_commit WHERE sha >= ?1 AND sha < ?1 || char(1114111)"
                      " AND (sha = ?1 OR ?1 NOT IN (SELECT sha FROM git_commit)) LIMIT 2",
                      WW_ARGS(ww_arg_text(name)), commits, err);
}

#define COMMIT_TEXT "sha || ' ' || coalesce(subject, '') || ' ' || coalesce(branch, '')"

json_t *ww_db_list_commits(ww_db *db, const char *search, ww_page page, ww_err *err)
{
    char *words = ww_search_words(search);
    json_t *commits = ww_sql_objects(
        db,
        "SELECT sha AS 'commit', subject, coalesce(time, started_at) AS time, branch,"
        " on_main AS 'on_main:bool' FROM (SELECT commit_id, started_at,"
        "  max(run_id IS NOT NULL) AS on_main,"
        "  iif(run_id IS NULL, " WW_SQL_BRANCH_LABEL ", branch) AS branch"
        "  FROM run LEFT JOIN main_run ON run_id = id"
        "  WHERE id NOT IN (SELECT run_id FROM excluded_run) GROUP BY commit_id)"
        " JOIN git_commit ON id = commit_id LEFT JOIN main_commit USING (commit_id)"
        " WHERE " WW_SQL_HOLDS(COMMIT_TEXT, "?1") " ORDER BY 3 DESC, position DESC, id DESC"
                                                  " LIMIT ?2 OFFSET ?3",
        WW_ARGS(ww_arg_text(words), WW_PAGE_ARGS(page)), err);

    free(words);
    return ww_page_of("commits", commits, page);
}

/* Main's commits that were measured on the device ?2 or, for NULL, on one that measured ?1. */
#define MEASURED_ALIKE                                                                             \
    "SELECT sha FROM main_commit AS place CROSS JOIN git_commit ON id = place.commit_id"           \
    " WHERE EXISTS (SELECT 1 FROM run CROSS JOIN main_run ON run_id = run.id"                      \
    "  CROSS JOIN device ON device.id = device_id WHERE commit_id = place.commit_id"               \
    "  AND iif(?2 IS NULL, device_id IN (SELECT device_id FROM run WHERE commit_id = ?1),"         \
    "   name = ?2))"

/* A pull request's history starts at its run's parent, since a merge may have been built. */
static json_t *describe_place(ww_db *db, int64_t commit, const char *device, ww_err *err)
{
    int64_t start;
    ww_fork fork;

    if (ww_sql_int(
            db,
            "SELECT coalesce((SELECT parent_id FROM run WHERE commit_id = ?1"
            "  AND pull_request IS NOT NULL AND ?1 NOT IN (SELECT commit_id FROM main_commit)"
            "  ORDER BY started_at DESC), ?1)",
            WW_ARGS(ww_arg_int(commit)), &start, err) ||
        ww_find_fork(db, start, &fork, err))
        return NULL;
    return ww_sql_object(
        db,
        "SELECT sha AS 'commit', subject, time, on_main AS 'on_main:bool',"
        " (" MEASURED_ALIKE " AND position <= ?3 - on_main ORDER BY position DESC) AS base,"
        " (" MEASURED_ALIKE " AND on_main AND position > ?3 ORDER BY position) AS next"
        " FROM git_commit, (SELECT ?1 IN (SELECT commit_id FROM main_commit) AS on_main)"
        " WHERE id = ?1",
        WW_ARGS(ww_arg_int(commit), ww_arg_text(device), ww_arg_int(fork.position)), err);
}

static json_t *list_runs(ww_db *db, int64_t commit, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT uid AS id, name AS device, started_at, branch, pull_request,"
        " dirty AS 'dirty:bool', run.id IN (SELECT run_id FROM main_run) AS 'on_main:bool',"
        " run.id IN (SELECT run_id FROM excluded_run) AS 'excluded:bool', shard_index, shard_count,"
        " card, driver, environment.json AS 'environment:json',"
        " (SELECT count(*) FROM result WHERE run_id = run.id) AS result_count"
        " FROM run JOIN device ON device.id = device_id"
        " LEFT JOIN environment ON environment.id = environment_id"
        " WHERE commit_id = ? ORDER BY started_at DESC, run.id DESC LIMIT ?",
        WW_ARGS(ww_arg_int(commit), ww_arg_int(MOST_RUNS)), err);
}

static json_t *list_failures(ww_db *db, int64_t commit, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT name AS device, benchmark, axes AS 'axes:json', policy, uid AS run, status, message"
        " FROM (SELECT series_id, uid, status, message FROM run CROSS JOIN" WW_SQL_FAILURES_OF_RUN
        "  AND commit_id = ? AND run.id NOT IN (SELECT run_id FROM excluded_run) LIMIT ?)"
        " CROSS JOIN series ON series.id = series_id CROSS JOIN state ON state.id = state_id"
        " CROSS JOIN device ON device.id = device_id ORDER BY series_id",
        WW_ARGS(ww_arg_int(commit), ww_arg_int(MOST_FAILURES)), err);
}

json_t *ww_db_describe_commit(ww_db *db, int64_t commit, const char *device, ww_err *err)
{
    json_t *answer = describe_place(db, commit, device, err);
    bool failed = !answer || json_object_set_new(answer, "runs", list_runs(db, commit, err)) ||
                  json_object_set_new(answer, "failures", list_failures(db, commit, err));

    return ww_unless_failed(answer, failed);
}
