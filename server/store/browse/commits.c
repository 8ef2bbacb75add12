/* Measured commits, and what ran at one. */
#include <stdlib.h>

#include "server/store/browse/parts.h"

enum {
    MOST_RUNS = 200,
    MOST_FAILURES = 200,
};

static int match_main(ww_db *db, const char *name, ww_ids *commits, ww_err *err)
{
    return ww_sql_ids(db,
                      "SELECT commit_id FROM main_commit CROSS JOIN run USING (commit_id)"
                      " CROSS JOIN main_run ON run_id = run.id"
                      " WHERE coalesce(?1 = (SELECT value FROM setting WHERE name = 'main_branch'),"
                      "  EXISTS (SELECT 1 FROM run JOIN main_run ON run_id = id"
                      "   WHERE ?1 = default_branch OR ?1 = branch AND ?1 IN ('main', 'master')))"
                      " ORDER BY position DESC LIMIT 1",
                      WW_ARGS(ww_arg_text(name)), commits, err);
}

/* The newest measured commit of each branch or pull request with this name. Pull requests may share
 * a branch name, since forks do. An ancestor that was measured again later is not the newest. */
static int match_heads(ww_db *db, const char *name, ww_ids *commits, ww_err *err)
{
    return ww_sql_ids(
        db,
        "WITH RECURSIVE named AS (SELECT pull_request, commit_id, min(started_at) AS first_run"
        "  FROM run WHERE NOT dirty AND id NOT IN (SELECT run_id FROM excluded_run)"
        "  AND ?1 IN (branch, pull_request, '#' || pull_request, 'pull request ' || pull_request)"
        "  GROUP BY 1, 2),"
        " ancestor (id) AS (SELECT parent_id FROM named JOIN git_commit ON id = commit_id"
        "  UNION SELECT parent_id FROM ancestor JOIN git_commit USING (id))"
        " SELECT DISTINCT commit_id FROM (SELECT commit_id, row_number() OVER ("
        "   PARTITION BY pull_request ORDER BY (commit_id IN ancestor) IS TRUE,"
        "   coalesce(time, first_run) DESC, first_run DESC) AS place"
        "  FROM named JOIN git_commit ON id = commit_id) WHERE place = 1",
        WW_ARGS(ww_arg_text(name)), commits, err);
}

static int match_prefix(ww_db *db, const char *name, ww_ids *commits, ww_err *err)
{
    char *known = ww_sql_id_list(commits);
    int rc = ww_sql_ids(db,
                        "SELECT id FROM git_commit WHERE sha >= ?1 AND sha < ?1 || char(1114111)"
                        " AND id NOT IN (SELECT value FROM json_each(?2))",
                        WW_ARGS(ww_arg_text(name), ww_arg_text(known)), commits, err);

    free(known);
    return rc;
}

int ww_db_match_commits(ww_db *db, const char *name, ww_ids *commits, ww_err *err)
{
    if (ww_sql_ids(db, "SELECT id FROM git_commit WHERE sha = ?", WW_ARGS(ww_arg_text(name)),
                   commits, err) ||
        (!commits->count && match_main(db, name, commits, err)))
        return -1;
    if (commits->count)
        return 0;
    return match_heads(db, name, commits, err) ? -1 : match_prefix(db, name, commits, err);
}

#define COMMIT_TEXT                                                                                \
    "coalesce(subject, '') || ' ' || coalesce(branch, '') || coalesce(' #' || pull_request, '')"   \
    " || coalesce(' ' || head_branch, '')"
#define COMMIT_MATCHES WW_SQL_HOLDS_OR_BEGINS(COMMIT_TEXT, "' ' || sha", "?1")

static json_t *list_commits(ww_db *db, const char *words, const char *ids, ww_page page,
                            ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT sha AS 'commit', subject, coalesce(time, started_at) AS time, branch,"
        " on_main AS 'on_main:bool' FROM (SELECT commit_id, started_at, pull_request,"
        "  max(run_id IS NOT NULL) AS on_main, branch AS head_branch,"
        "  iif(run_id IS NULL, " WW_SQL_BRANCH_LABEL ", branch) AS branch"
        "  FROM run LEFT JOIN main_run ON run_id = id"
        "  WHERE id NOT IN (SELECT run_id FROM excluded_run)"
        "  AND (?2 IS NULL OR commit_id IN (SELECT value FROM json_each(?2))) GROUP BY commit_id)"
        " JOIN git_commit ON id = commit_id LEFT JOIN main_commit USING (commit_id)"
        " WHERE " COMMIT_MATCHES " ORDER BY 3 DESC, position DESC, id DESC LIMIT ?3 OFFSET ?4",
        WW_ARGS(ww_arg_text(words), ww_arg_text(ids), WW_PAGE_ARGS(page)), err);
}

json_t *ww_db_list_commits(ww_db *db, const char *name, const char *search, ww_page page,
                           ww_err *err)
{
    ww_ids named = {0};
    int rc = name ? ww_db_match_commits(db, name, &named, err) : 0;
    char *words = ww_search_words(search), *ids = name ? ww_sql_id_list(&named) : NULL;
    json_t *commits = rc ? NULL : list_commits(db, words, ids, page, err);

    free(named.at);
    free(words);
    free(ids);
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
        " (SELECT count(position) FROM result WHERE run_id = run.id) AS result_count"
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

static json_t *list_notes(ww_db *db, int64_t commit, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT note, link, count(*) AS count FROM run CROSS JOIN change ON shown_run_id = run.id"
        " CROSS JOIN triage ON change_id = change.id"
        " WHERE commit_id = ? AND NOT withdrawn AND coalesce(note, link) IS NOT NULL"
        " GROUP BY note, link ORDER BY count DESC, note, link",
        WW_ARGS(ww_arg_int(commit)), err);
}

json_t *ww_db_describe_commit(ww_db *db, int64_t commit, const char *device, ww_err *err)
{
    json_t *answer = describe_place(db, commit, device, err);
    bool failed = !answer || json_object_set_new(answer, "runs", list_runs(db, commit, err)) ||
                  json_object_set_new(answer, "failures", list_failures(db, commit, err)) ||
                  json_object_set_new(answer, "notes", list_notes(db, commit, err));

    return ww_unless_failed(answer, failed);
}
