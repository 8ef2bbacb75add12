#include "core/db/project.h"

#include <stdlib.h>

#include "core/base/json.h"
#include "core/db/sql_json.h"

#define COUNTED_RUNS " FROM run WHERE id NOT IN (SELECT run_id FROM excluded_run)"

/* Excluded and deleted runs leave commits behind, but none with a parent or a run that counts. */
static int is_in_history(ww_db *db, const char *sha, bool *found, ww_err *err)
{
    return ww_sql_bool(db,
                       "SELECT parent_id NOT NULL OR EXISTS (SELECT 1" COUNTED_RUNS
                       " AND commit_id = git_commit.id) FROM git_commit WHERE sha = ?",
                       WW_ARGS(ww_arg_text(sha)), found, err);
}

static int shares_a_commit(ww_db *db, const ww_commit *commit, bool *found, ww_err *err)
{
    const ww_strings *chains[] = {&commit->ancestors, &commit->base_commits};
    int rc = is_in_history(db, commit->sha, found, err);

    for (size_t chain = 0; chain < 2; chain++)
        for (size_t i = 0; i < chains[chain]->count && !*found && !rc; i++)
            rc = is_in_history(db, chains[chain]->at[i], found, err);
    return rc;
}

/* ?1 is the run's root commit and ?2 its repository. Of the stored values, an equal one is chosen
 * if there is any. */
static const char stored_names[] =
    "SELECT EXISTS (SELECT 1 FROM setting WHERE name = 'repository'"
    "  AND (value = ?1 OR value = ?2 COLLATE NOCASE)) AS 'admitted:bool',"
    " (SELECT root_sha" COUNTED_RUNS " AND root_sha NOT NULL AND ?1 NOT NULL"
    "  ORDER BY root_sha <> ?1) AS root,"
    " (SELECT repository" COUNTED_RUNS " AND repository NOT NULL AND ?2 NOT NULL"
    "  ORDER BY repository <> ?2 COLLATE NOCASE) AS repository";

/* Whether the branch ?1 has an unbroken stretch of history from over a day before the time ?2 to
 * over a day after it. A commit of that branch and time would be part of that stretch. */
static const char spans_its_time[] =
    "SELECT 1 FROM main_run JOIN run ON run.id = run_id JOIN main_commit USING (commit_id)"
    " WHERE branch = ?1 AND run.id NOT IN (SELECT run_id FROM excluded_run) GROUP BY piece"
    " HAVING julianday(min(commit_time)) + 1 < julianday(?2)"
    " AND julianday(max(commit_time)) - 1 > julianday(?2)";

static int has_nothing_in_common(ww_db *db, const ww_run *run, bool *nothing, ww_err *err)
{
    int rc = ww_sql_bool(db,
                         "SELECT EXISTS (SELECT 1" COUNTED_RUNS " AND ancestor_count)"
                         " AND NOT EXISTS (SELECT 1" COUNTED_RUNS
                         "  AND device_id = (SELECT id FROM device WHERE name = ?))",
                         WW_ARGS(ww_arg_text(run->device.name)), nothing, err);

    for (size_t i = 0; i < run->results.count && *nothing && !rc; i++)
        rc = ww_sql_bool(db, "SELECT NOT EXISTS (SELECT 1 FROM state WHERE plain_name = ?)",
                         WW_ARGS(ww_arg_text(run->results.at[i].benchmark)), nothing, err);
    return rc;
}

static int refuse(const ww_commit *commit, const char *why, ww_err *err)
{
    const char *name = commit->repository ? commit->repository : commit->root;

    return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                      "commit %.12s belongs to another project: none of its ancestors is stored, "
                      "and %s. Give each project its own database. If it is the same project, %s"
                      "run 'warpwatch settings repository %.80s' on the database",
                      commit->sha, why, name ? "" : "give the run a commit.repository and ",
                      name ? name : "NAME");
}

/* For runs that name no repository, or where the stored ones name none. */
static int judge_by_content(ww_db *db, const ww_run *run, ww_err *err)
{
    const ww_commit *commit = &run->commit;
    bool spanned, nothing;

    if (ww_sql_bool(db, spans_its_time,
                    WW_ARGS(ww_arg_text(commit->branch), ww_arg_text(commit->time)), &spanned,
                    err) ||
        has_nothing_in_common(db, run, &nothing, err))
        return -1;
    if (spanned)
        return refuse(commit, "the stored history of its branch has other commits at its date",
                      err);
    return nothing ? refuse(commit, "neither is its device or any of its benchmarks", err) : 0;
}

/* A run that says nothing of its ancestry cannot be expected to meet the stored one. */
static bool is_part_of_a_history(const ww_commit *commit, const ww_run *next)
{
    return ww_is_full_hash(commit->sha) && !commit->pull_request &&
           (commit->ancestors.count ||
            (next && ww_strings_contain(&next->commit.ancestors, commit->sha)));
}

/* The first commit is the better evidence, since a mirror or a fork may have any name. */
static int judge_by_names(ww_db *db, const ww_run *run, const ww_run *next, const json_t *stored,
                          ww_err *err)
{
    const char *root = ww_json_member(stored, "root"), *name = ww_json_member(stored, "repository");
    const ww_commit *commit = &run->commit;

    if (ww_json_flag(stored, "admitted"))
        return 0;
    if (!root && !name)
        return is_part_of_a_history(commit, next) ? judge_by_content(db, run, err) : 0;
    if (root ? ww_same_text(root, commit->root) : !sqlite3_stricmp(name, commit->repository))
        return 0;
    char *why = root
                    ? ww_format("its history begins at %.12s, not at %.12s", commit->root, root)
                    : ww_format("its repository is '%.80s', not '%.80s'", commit->repository, name);
    int rc = refuse(commit, why, err);
    free(why);
    return rc;
}

int ww_db_require_same_project(ww_db *db, const ww_run *run, const ww_run *next, ww_err *err)
{
    const ww_commit *commit = &run->commit;
    bool shares;

    if (shares_a_commit(db, commit, &shares, err))
        return -1;
    if (shares)
        return 0;
    json_t *stored = ww_sql_object(
        db, stored_names, WW_ARGS(ww_arg_text(commit->root), ww_arg_text(commit->repository)), err);
    int rc = stored ? judge_by_names(db, run, next, stored, err) : -1;
    json_decref(stored);
    return rc;
}
