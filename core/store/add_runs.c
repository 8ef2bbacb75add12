/* Storing runs. */
#include <stdlib.h>

#include "core/alloc.h"
#include "core/json.h"
#include "core/level.h"
#include "core/run_hash.h"
#include "core/store/add_commit.h"
#include "core/store/queue.h"
#include "core/store/sql.h"

/* The rows that a run refers to, and its own. */
typedef struct {
    int64_t run, commit, parent, device, environment;
} run_ids;

/* Leaves the id 0 for no value. */
static int intern_json(ww_db *db, const char *find, const char *insert, const json_t *value,
                       int64_t *id, ww_err *err)
{
    char *text = ww_json_canonical(value);
    int rc = text ? ww_sql_intern(db, find, insert, WW_ARGS(ww_arg_text(text)), id, err) : 0;

    free(text);
    return rc;
}

static int intern_state(ww_db *db, const ww_result *result, const char *axes, int64_t *id,
                        ww_err *err)
{
    ww_buf as_listed = {0};

    if (ww_sql_int(db, "SELECT id FROM state WHERE benchmark = ? AND axes = ?",
                   WW_ARGS(ww_arg_text(result->benchmark), ww_arg_text(axes)), id, err))
        return -1;
    if (*id)
        return 0;
    ww_json_print(result->axes, JSON_COMPACT, &as_listed);
    int rc = ww_sql_int(
        db,
        "INSERT INTO state (benchmark, axes, axis_order)"
        " SELECT ?, ?, json_group_array(key) FROM json_each(?) RETURNING id",
        WW_ARGS(ww_arg_text(result->benchmark), ww_arg_text(axes), ww_arg_text(as_listed.data)), id,
        err);
    ww_buf_free(&as_listed);
    return rc;
}

static int intern_series(ww_db *db, int64_t device_id, const ww_result *result, int64_t *id,
                         ww_err *err)
{
    char *axes = ww_json_canonical(result->axes);
    int64_t state_id;
    int rc = intern_state(db, result, axes, &state_id, err);

    free(axes);
    if (rc)
        return -1;
    return ww_sql_intern(
        db, "SELECT id FROM series WHERE device_id = ? AND state_id = ? AND policy = ?",
        "INSERT INTO series (device_id, state_id, policy) VALUES (?, ?, ?)",
        WW_ARGS(ww_arg_int(device_id), ww_arg_int(state_id), ww_arg_text(result->policy)), id, err);
}

static char *rounds_text(const ww_result *result)
{
    size_t round = 0, in_round = 0;
    ww_buf text = {0};

    ww_buf_puts(&text, "[[");
    for (size_t i = 0; i < result->samples_ns.count; i++, in_round++) {
        if (round < result->round_sizes.count && in_round == result->round_sizes.at[round]) {
            ww_buf_puts(&text, "],[");
            round++;
            in_round = 0;
        }
        ww_buf_puts(&text, in_round ? "," : "");
        ww_json_print_number(result->samples_ns.at[i], &text);
    }
    ww_buf_puts(&text, "]]");
    return ww_buf_take(&text);
}

static int insert_samples(ww_db *db, int64_t run_id, int64_t position, const ww_result *result,
                          ww_err *err)
{
    if (!result->samples_ns.count)
        return 0;
    char *rounds = rounds_text(result);
    int rc =
        ww_sql_run(db, "INSERT INTO sample_set (run_id, position, rounds) VALUES (?, ?, ?)",
                   WW_ARGS(ww_arg_int(run_id), ww_arg_int(position), ww_arg_text(rounds)), err);
    free(rounds);
    return rc;
}

static int insert_result(ww_db *db, const run_ids *ids, int64_t position, const ww_result *result,
                         ww_err *err)
{
    int64_t series_id, params_id = 0;

    if (intern_series(db, ids->device, result, &series_id, err) ||
        intern_json(db, "SELECT id FROM policy_params WHERE json = ?",
                    "INSERT INTO policy_params (json) VALUES (?)", result->policy_params,
                    &params_id, err))
        return -1;
    ww_summary summary = ww_result_summary(result);
    ww_level level = ww_result_level(result, &summary);
    char *extra = ww_json_canonical(result->extra);
    int rc = ww_sql_run(
        db,
        "INSERT INTO result (series_id, run_id, position, status, message, role, policy_params_id,"
        " code_hash, bytes, sm_clock_mhz, sample_count, mean_ns, median_ns, min_ns, stddev_ns,"
        " q1_ns, q3_ns, level_ns, spread, round_error, extra, items, stop_reason,"
        " throttled_samples)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
        " ?, ?, ?)",
        WW_ARGS(ww_arg_int(series_id), ww_arg_int(ids->run), ww_arg_int(position),
                ww_arg_text(ww_status_names[result->status]), ww_arg_text(result->message),
                ww_arg_text(ww_role_names[result->role]), ww_arg_nonzero(params_id),
                ww_arg_text(result->code_hash), ww_arg_nonzero(result->bytes),
                ww_arg_real(result->sm_clock_mhz), ww_arg_nonzero((int64_t)summary.sample_count),
                ww_arg_real(summary.mean_ns), ww_arg_real(summary.median_ns),
                ww_arg_real(summary.min_ns), ww_arg_real(summary.stddev_ns),
                ww_arg_real(summary.q1_ns), ww_arg_real(summary.q3_ns), ww_arg_real(level.ns),
                ww_arg_real(level.spread), ww_arg_real(level.round_error), ww_arg_text(extra),
                ww_arg_nonzero(result->items), ww_arg_text(result->stop_reason),
                ww_arg_nonzero(result->throttled_samples)),
        err);
    free(extra);
    return rc ? -1 : insert_samples(db, ids->run, position, result, err);
}

static const char *uid_of(const ww_run *run, const ww_run_hashes *hashes)
{
    return run->id ? run->id : hashes->content;
}

static int insert_run(ww_db *db, const ww_run *run, const ww_run_hashes *hashes, run_ids *ids,
                      ww_err *err)
{
    const ww_commit *commit = &run->commit;

    if (ww_db_add_commit(db, commit, &ids->commit, &ids->parent, err) ||
        ww_sql_intern(db, "SELECT id FROM device WHERE name = ?",
                      "INSERT INTO device (name) VALUES (?)",
                      WW_ARGS(ww_arg_text(run->device.name)), &ids->device, err) ||
        intern_json(db, "SELECT id FROM environment WHERE json = ?",
                    "INSERT INTO environment (json) VALUES (?)", run->environment,
                    &ids->environment, err))
        return -1;
    char *extra = ww_json_canonical(run->extra);
    int rc = ww_sql_int(
        db,
        "INSERT INTO run (uid, content_hash, started_at, commit_id, commit_time, commit_subject,"
        " parent_id, ancestor_count, branch, pull_request, dirty, device_id, device_kind, card,"
        " driver, environment_id, shard_index, shard_count, extra, outline_hash)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        WW_ARGS(ww_arg_text(uid_of(run, hashes)), ww_arg_text(hashes->content),
                ww_arg_text(run->started_at), ww_arg_int(ids->commit), ww_arg_text(commit->time),
                ww_arg_text(commit->subject), ww_arg_nonzero(ids->parent),
                ww_arg_int((int64_t)commit->ancestors.count), ww_arg_text(commit->branch),
                ww_arg_text(commit->pull_request), ww_arg_int(commit->dirty),
                ww_arg_int(ids->device), ww_arg_text(run->device.kind),
                ww_arg_text(run->device.uuid), ww_arg_text(run->device.driver),
                ww_arg_nonzero(ids->environment),
                run->shard.count ? ww_arg_int(run->shard.index) : ww_arg_nonzero(0),
                ww_arg_nonzero(run->shard.count), ww_arg_text(extra), ww_arg_text(hashes->outline)),
        &ids->run, err);
    free(extra);
    return rc;
}

static int has_statistics(ww_db *db, int64_t run, int64_t position, const ww_result *result,
                          int64_t *same, ww_err *err)
{
    ww_summary summary = ww_result_summary(result);

    /* The deviation's last digits depend on the processor. */
    return ww_sql_int(db,
                      "SELECT (sample_count, mean_ns, median_ns, min_ns) IS (?3, ?4, ?5, ?6)"
                      " AND (stddev_ns IS ?7 OR abs(stddev_ns - ?7) < 1e-9 * mean_ns)"
                      " FROM result WHERE run_id = ?1 AND position = ?2",
                      WW_ARGS(ww_arg_int(run), ww_arg_int(position),
                              ww_arg_nonzero((int64_t)summary.sample_count),
                              ww_arg_real(summary.mean_ns), ww_arg_real(summary.median_ns),
                              ww_arg_real(summary.min_ns), ww_arg_real(summary.stddev_ns)),
                      same, err);
}

/* A run is still the same where one copy of it has been pruned and the statistics agree. */
static int is_same_run(ww_db *db, int64_t stored, const ww_run *run, const ww_run_hashes *hashes,
                       int64_t *same, ww_err *err)
{
    bool has_samples = false;

    if (ww_sql_int(db, "SELECT content_hash = ? FROM run WHERE id = ?",
                   WW_ARGS(ww_arg_text(hashes->content), ww_arg_int(stored)), same, err))
        return -1;
    if (*same)
        return 0;
    for (size_t i = 0; i < run->results.count; i++)
        has_samples |= run->results.at[i].samples_ns.count > 0;
    int rc = ww_sql_int(
        db,
        "SELECT outline_hash = ?1 AND NOT (?2 AND EXISTS (SELECT 1 FROM sample_set WHERE run_id = "
        "?3))"
        " FROM run WHERE id = ?3",
        WW_ARGS(ww_arg_text(hashes->outline), ww_arg_int(has_samples), ww_arg_int(stored)), same,
        err);
    for (size_t i = 0; i < run->results.count && *same && !rc; i++)
        rc = has_statistics(db, stored, (int64_t)i, &run->results.at[i], same, err);
    return rc;
}

static int find_run(ww_db *db, const char *uid, int64_t *id, ww_err *err)
{
    return ww_sql_int(db, "SELECT id FROM run WHERE uid = ?", WW_ARGS(ww_arg_text(uid)), id, err);
}

static int add_run(ww_db *db, const ww_run *run, const ww_run_hashes *hashes, size_t *added,
                   ww_err *err)
{
    run_ids ids = {0};
    int64_t stored, same = true;

    if (find_run(db, uid_of(run, hashes), &stored, err) ||
        (stored && is_same_run(db, stored, run, hashes, &same, err)))
        return -1;
    if (!same)
        return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                          "run '%.80s' is already stored with other content; give each run its "
                          "own id, or none",
                          uid_of(run, hashes));
    if (stored)
        return 0;
    if (insert_run(db, run, hashes, &ids, err))
        return -1;
    for (size_t i = 0; i < run->results.count; i++)
        if (insert_result(db, &ids, (int64_t)i, &run->results.at[i], err))
            return -1;
    ++*added;
    if (ww_db_request_analysis(db, err))
        return -1;
    return ww_sql_run(db,
                      "INSERT OR IGNORE INTO analysis_queue (series_id)"
                      " SELECT series_id FROM result WHERE run_id = ?",
                      WW_ARGS(ww_arg_int(ids.run)), err);
}

static int add_all(ww_db *db, const ww_runs *runs, const ww_run_hashes *hashes, size_t *added,
                   ww_err *err)
{
    int rc = 0;

    if (ww_db_begin_write(db, err))
        return -1;
    for (size_t i = 0; i < runs->count && !rc; i++)
        rc = add_run(db, &runs->at[i], &hashes[i], added, err);
    return ww_db_end(db, rc, err);
}

int ww_db_add_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err)
{
    ww_run_hashes *hashes = ww_alloc(runs->count, sizeof *hashes);
    size_t count = 0;
    int rc = 0;

    /* This much needs no database, so other writers do not wait for it. */
    for (size_t i = 0; i < runs->count && !rc; i++) {
        rc = ww_run_check(&runs->at[i], err);
        if (!rc)
            hashes[i] = ww_run_hash(&runs->at[i]);
    }
    if (!rc)
        rc = add_all(db, runs, hashes, &count, err);
    free(hashes);
    if (added)
        *added = rc ? 0 : count;
    return rc;
}

int ww_db_find_runs(ww_db *db, const ww_runs *runs, ww_ids *ids, ww_err *err)
{
    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        ww_run_hashes hashes = run->id ? (ww_run_hashes){0} : ww_run_hash(run);

        if (find_run(db, uid_of(run, &hashes), WW_PUSH(ids), err))
            return -1;
    }
    return 0;
}
