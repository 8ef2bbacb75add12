/* Storing runs. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/add_commit.h"
#include "core/db/add_results.h"
#include "core/db/exclude.h"
#include "core/db/kernels.h"
#include "core/db/programs.h"
#include "core/db/project.h"
#include "core/db/queue.h"
#include "core/db/renames.h"
#include "core/db/sql_json.h"
#include "core/run/hash.h"

/* The rows that a run refers to, and its own. */
typedef struct {
    int64_t run, device, environment;
    ww_commit_ids git;
} run_ids;

static const char *uid_of(const ww_run *run, const ww_run_hashes *hashes)
{
    return run->id ? run->id : hashes->content;
}

static bool is_excluded(const json_t *decisions)
{
    return ww_json_flag(decisions, "excluded");
}

/* Here and below, `decisions` are those of the run if they are to be adopted, and else NULL. */
static int insert_run(ww_db *db, const ww_run *run, const ww_run_hashes *hashes,
                      const json_t *decisions, run_ids *ids, ww_err *err)
{
    const ww_commit *commit = &run->commit;
    const char *pushed_by = ww_json_member(decisions, "pushed_by");

    if ((is_excluded(decisions) ? ww_db_name_commits : ww_db_add_commit)(db, commit, &ids->git,
                                                                         err) ||
        ww_db_intern_device(db, run->device.name, &ids->device, err) ||
        ww_sql_intern_json(db, "SELECT id FROM environment WHERE json = ?",
                           "INSERT INTO environment (json) VALUES (?)", run->environment,
                           &ids->environment, err))
        return -1;
    char *extra = ww_json_canonical(run->extra),
         *as_written = ww_commit_as_written(commit, is_excluded(decisions));
    char *accepts = ww_json_canonical(commit->accepts);
    int rc = ww_sql_int(
        db,
        "INSERT INTO run (uid, content_hash, started_at, commit_id, commit_time, commit_subject,"
        " parent_id, ancestor_count, branch, pull_request, dirty, device_id, device_kind, card,"
        " driver, environment_id, shard_index, shard_count, shard_suite, shard_unfinished, extra,"
        " outline_hash, default_branch, base_id, commit_as_written, program, repository,"
        " root_sha, pushed_by, accepts)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, ?, ?) RETURNING id",
        WW_ARGS(ww_arg_text(uid_of(run, hashes)), ww_arg_text(hashes->content),
                ww_arg_text(run->started_at), ww_arg_int(ids->git.commit),
                ww_arg_text(commit->time), ww_arg_text(commit->subject),
                ww_arg_nonzero(ids->git.parent), ww_arg_int((int64_t)commit->ancestors.count),
                ww_arg_text(commit->branch), ww_arg_text(commit->pull_request),
                ww_arg_int(commit->dirty), ww_arg_int(ids->device), ww_arg_text(run->device.kind),
                ww_arg_text(run->device.uuid), ww_arg_text(run->device.driver),
                ww_arg_nonzero(ids->environment),
                run->shard.count ? ww_arg_int(run->shard.index) : ww_arg_nonzero(0),
                ww_arg_nonzero(run->shard.count), ww_arg_text(run->shard.suite),
                ww_arg_int(run->shard.unfinished), ww_arg_text(extra), ww_arg_text(hashes->outline),
                ww_arg_text(commit->default_branch), ww_arg_nonzero(ids->git.base),
                ww_arg_text(as_written), ww_arg_text(ww_run_program(run)),
                ww_arg_text(commit->repository), ww_arg_text(commit->root),
                ww_arg_text(pushed_by ? pushed_by : db->author), ww_arg_text(accepts)),
        &ids->run, err);
    free(accepts);
    free(as_written);
    free(extra);
    return rc;
}

static int has_statistics(ww_db *db, int64_t run, int64_t position, const ww_result *result,
                          bool *same, ww_err *err)
{
    ww_summary summary = ww_result_summary(result);

    *same = true;
    if (isnan(summary.mean)) /* it has no time, and the outline hash covers the rest */
        return 0;
    /* The deviation's last digits depend on the processor. */
    return ww_sql_bool(db,
                       "SELECT (sample_count, mean, median, min) IS (?3, ?4, ?5, ?6)"
                       " AND (stddev IS ?7 OR abs(stddev - ?7) < 1e-9 * mean)"
                       " FROM result WHERE run_id = ?1 AND position = ?2",
                       WW_ARGS(ww_arg_int(run), ww_arg_int(position),
                               ww_arg_nonzero((int64_t)summary.sample_count),
                               ww_arg_real(summary.mean), ww_arg_real(summary.median),
                               ww_arg_real(summary.min), ww_arg_real(summary.stddev)),
                       same, err);
}

static int has_parameters(ww_db *db, int64_t run, size_t position, const ww_result *result,
                          bool *same, ww_err *err)
{
    char *params = ww_json_canonical(result->policy_params);
    int rc = ww_sql_bool(
        db,
        "SELECT (SELECT json FROM policy_params WHERE id = policy_params_id) IS ?3"
        " FROM result WHERE run_id = ?1 AND position = ?2",
        WW_ARGS(ww_arg_int(run), ww_arg_int((int64_t)position), ww_arg_text(params)), same, err);

    free(params);
    return rc;
}

/* The id of a converted run is a hash of its file, so only what the command added can differ. The
 * run's own hashes would also differ once a later version reads more from the same file. */
static int is_same_conversion(ww_db *db, int64_t stored, const ww_run *run, bool *same, ww_err *err)
{
    const char *unit = ww_json_member(ww_run_source(run), "unit");
    int rc = ww_sql_bool(
        db,
        "SELECT (SELECT count(position) FROM result WHERE run_id = ?1) = ?2"
        " AND json_extract(extra, '$.source.unit') IS ?3 FROM run WHERE id = ?1",
        WW_ARGS(ww_arg_int(stored), ww_arg_int((int64_t)run->results.count), ww_arg_text(unit)),
        same, err);

    for (size_t i = 0; i < run->results.count && *same && !rc; i++)
        rc = has_parameters(db, stored, i, &run->results.at[i], same, err);
    return rc;
}

/* A run counts as the stored one even if one of the two has lost its samples to pruning, provided
 * that their statistics agree. */
static int is_same_run(ww_db *db, int64_t stored, const ww_run *run, const ww_run_hashes *hashes,
                       bool *same, ww_err *err)
{
    bool has_samples = false;

    if (ww_sql_bool(db, "SELECT content_hash = ? FROM run WHERE id = ?",
                    WW_ARGS(ww_arg_text(hashes->content), ww_arg_int(stored)), same, err))
        return -1;
    if (*same)
        return 0;
    if (ww_run_is_converted(run))
        return is_same_conversion(db, stored, run, same, err);
    for (size_t i = 0; i < run->results.count; i++)
        has_samples |= run->results.at[i].samples_ns.count > 0;
    int rc = ww_sql_bool(
        db,
        "SELECT outline_hash = ?1"
        " AND NOT (?2 AND EXISTS (SELECT 1 FROM sample_set WHERE run_id = ?3))"
        " FROM run WHERE id = ?3",
        WW_ARGS(ww_arg_text(hashes->outline), ww_arg_int(has_samples), ww_arg_int(stored)), same,
        err);
    for (size_t i = 0; i < run->results.count && *same && !rc; i++)
        rc = has_statistics(db, stored, (int64_t)i, &run->results.at[i], same, err);
    return rc;
}

int ww_db_find_run(ww_db *db, const char *uid, int64_t *id, ww_err *err)
{
    return ww_sql_int(db, "SELECT id FROM run WHERE uid = ?", WW_ARGS(ww_arg_text(uid)), id, err);
}

static int require_same_run(ww_db *db, int64_t stored, const ww_run *run,
                            const ww_run_hashes *hashes, ww_err *err)
{
    bool same;

    if (is_same_run(db, stored, run, hashes, &same, err))
        return -1;
    if (!same)
        return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                          "run '%.80s' is already stored with other content; %s",
                          uid_of(run, hashes),
                          ww_run_is_converted(run)
                              ? "its file was imported with other policy parameters or another unit"
                              : "give each run its own id, or none");
    return 0;
}

static int queue_new_run(ww_db *db, int64_t run, ww_err *err)
{
    if (ww_sql_run(db,
                   "DELETE FROM excluded_series WHERE EXISTS (SELECT 1 FROM result"
                   " WHERE result.series_id = excluded_series.series_id AND run_id = ?)",
                   WW_ARGS(ww_arg_int(run)), err) ||
        ww_db_request_analysis(db, err))
        return -1;
    return ww_sql_run(db,
                      "INSERT OR IGNORE INTO analysis_queue (series_id)"
                      " SELECT series_id FROM result WHERE run_id = ?",
                      WW_ARGS(ww_arg_int(run)), err);
}

static int add_run(ww_db *db, const ww_run *run, const ww_run_hashes *hashes,
                   const json_t *decisions, const ww_run *next, size_t *added, ww_err *err)
{
    run_ids ids = {0};

    if (ww_db_find_run(db, uid_of(run, hashes), &ids.run, err))
        return -1;
    bool is_new = !ids.run;
    if (is_new && !is_excluded(decisions) && ww_db_require_same_project(db, run, next, err))
        return -1;
    if (is_new ? insert_run(db, run, hashes, decisions, &ids, err)
               : require_same_run(db, ids.run, run, hashes, err))
        return -1;
    if (is_excluded(decisions) &&
        ww_db_exclude_run(db, ids.run, ww_json_member(decisions, "note"), err))
        return -1;
    if (is_new && (ww_db_add_machine_code(db, run->machine_code, err) ||
                   ww_db_add_program_results(db, run, ids.run, ids.device, err) ||
                   ww_db_apply_renames(db, ids.run, err) < 0 || queue_new_run(db, ids.run, err)))
        return -1;
    *added += is_new;
    return is_excluded(decisions) ? ww_db_apply_exclusions(db, err) : 0;
}

static int add_all(ww_db *db, const ww_runs *runs, const ww_run_hashes *hashes, bool adopt,
                   size_t *added, ww_err *err)
{
    int rc = 0;

    if (ww_db_begin_write(db, err))
        return -1;
    for (size_t i = 0; i < runs->count && !rc; i++)
        rc = add_run(db, &runs->at[i], &hashes[i], adopt ? runs->at[i].decisions : NULL,
                     i + 1 < runs->count ? &runs->at[i + 1] : NULL, added, err);
    return ww_db_end(db, rc, err);
}

static int check_and_add(ww_db *db, const ww_runs *runs, bool adopt, size_t *added, ww_err *err)
{
    ww_run_hashes *hashes = ww_alloc(runs->count, sizeof *hashes);
    size_t count = 0;
    int rc = 0;

    /* Checking and hashing need no database, so they happen before the write lock is taken. */
    for (size_t i = 0; i < runs->count && !rc; i++) {
        rc = ww_run_check(&runs->at[i], err);
        if (!rc)
            hashes[i] = ww_run_hash(&runs->at[i]);
    }
    if (!rc)
        rc = add_all(db, runs, hashes, adopt, &count, err);
    free(hashes);
    if (added)
        *added = rc ? 0 : count;
    return rc;
}

int ww_db_add_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err)
{
    return check_and_add(db, runs, false, added, err);
}

int ww_db_add_exported_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err)
{
    return check_and_add(db, runs, true, added, err);
}

int ww_db_find_runs(ww_db *db, const ww_runs *runs, ww_ids *ids, ww_err *err)
{
    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        ww_run_hashes hashes = run->id ? (ww_run_hashes){0} : ww_run_hash(run);

        if (ww_db_find_run(db, uid_of(run, &hashes), WW_PUSH(ids), err))
            return -1;
    }
    return 0;
}
