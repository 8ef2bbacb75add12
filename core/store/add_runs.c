/* Storing runs. */
#include <stdlib.h>

#include "core/alloc.h"
#include "core/hash.h"
#include "core/json.h"
#include "core/level.h"
#include "core/run_document.h"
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

static int intern_series(ww_db *db, int64_t device_id, const ww_result *result, int64_t *id,
                         ww_err *err)
{
    char *axes = ww_json_canonical(result->axes);
    int64_t state_id;
    int rc =
        ww_sql_intern(db, "SELECT id FROM state WHERE benchmark = ? AND axes = ?",
                      "INSERT INTO state (benchmark, axes) VALUES (?, ?)",
                      WW_ARGS(ww_arg_text(result->benchmark), ww_arg_text(axes)), &state_id, err);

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

static int insert_run(ww_db *db, const ww_run *run, const char *uid, const char *hash, run_ids *ids,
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
        " driver, environment_id, shard_index, shard_count, extra)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        WW_ARGS(ww_arg_text(uid), ww_arg_text(hash), ww_arg_text(run->started_at),
                ww_arg_int(ids->commit), ww_arg_text(commit->time), ww_arg_text(commit->subject),
                ww_arg_nonzero(ids->parent), ww_arg_int((int64_t)commit->ancestors.count),
                ww_arg_text(commit->branch), ww_arg_text(commit->pull_request),
                ww_arg_int(commit->dirty), ww_arg_int(ids->device), ww_arg_text(run->device.kind),
                ww_arg_text(run->device.uuid), ww_arg_text(run->device.driver),
                ww_arg_nonzero(ids->environment),
                run->shard.count ? ww_arg_int(run->shard.index) : ww_arg_nonzero(0),
                ww_arg_nonzero(run->shard.count), ww_arg_text(extra)),
        &ids->run, err);
    free(extra);
    return rc;
}

/* Of what the run says, not of how a file spelt it. Stored runs are recognised by it. */
static void hash_content(const ww_run *run, char hex[WW_HASH_TEXT_SIZE])
{
    json_t *document = ww_run_to_json(run);
    ww_hash hash = {0};

    json_object_del(document, "id");
    char *text = ww_json_canonical(document);
    ww_hash_add_text(&hash, text);
    ww_hash_text(&hash, hex);
    free(text);
    json_decref(document);
}

static int add_run(ww_db *db, const ww_run *run, size_t *added, ww_err *err)
{
    enum {
        ABSENT,
        SAME,
        DIFFERENT
    };
    char hash[WW_HASH_TEXT_SIZE];
    const char *uid = run->id ? run->id : hash;
    run_ids ids = {0};
    int64_t stored;

    if (ww_run_check(run, err))
        return -1;
    hash_content(run, hash);
    if (ww_sql_int(
            db, "SELECT iif(content_hash = ?, ?, ?) FROM run WHERE uid = ?",
            WW_ARGS(ww_arg_text(hash), ww_arg_int(SAME), ww_arg_int(DIFFERENT), ww_arg_text(uid)),
            &stored, err))
        return -1;
    if (stored == DIFFERENT)
        return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                          "run '%.80s' is already stored with other content; give each run its "
                          "own id, or none",
                          uid);
    if (stored == SAME)
        return 0;
    if (insert_run(db, run, uid, hash, &ids, err))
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

int ww_db_add_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err)
{
    size_t count = 0;
    int rc = 0;

    if (ww_db_begin_write(db, err))
        return -1;
    for (size_t i = 0; i < runs->count && !rc; i++)
        rc = add_run(db, &runs->at[i], &count, err);
    rc = ww_db_end(db, rc, err);
    if (added)
        *added = rc ? 0 : count;
    return rc;
}

int ww_db_find_runs(ww_db *db, const ww_runs *runs, ww_ids *ids, ww_err *err)
{
    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        char hash[WW_HASH_TEXT_SIZE];

        if (!run->id)
            hash_content(run, hash);
        if (ww_sql_int(db, "SELECT id FROM run WHERE uid = ?",
                       WW_ARGS(ww_arg_text(run->id ? run->id : hash)), WW_PUSH(ids), err))
            return -1;
    }
    return 0;
}
