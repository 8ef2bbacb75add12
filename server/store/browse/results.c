/* Single results, with their samples. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/stats.h"
#include "server/store/browse/parts.h"
#include "server/store/series.h"

typedef struct {
    double *at;
    size_t count;
} sample_list;

/* A row holds one key after another. */
static int take_keys(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_result_key *keys = context;

    (void)err;
    for (int column = 0; column < sqlite3_column_count(row); column += 2)
        *keys++ = (ww_result_key){sqlite3_column_int64(row, column),
                                  sqlite3_column_int64(row, column + 1)};
    return 0;
}

int ww_db_find_result(ww_db *db, const ww_state_key *state, const char *policy, int64_t commit,
                      const char *run_uid, ww_result_key *found, ww_err *err)
{
    *found = (ww_result_key){0};
    return ww_sql_each(
        db,
        "SELECT series.id, run.id FROM device CROSS JOIN state"
        " CROSS JOIN series ON series.device_id = device.id AND state_id = state.id"
        " CROSS JOIN run CROSS JOIN result ON series_id = series.id AND run_id = run.id"
        " WHERE name = ?1 AND benchmark = ?2 AND axes = ?3 AND policy = ?4 AND commit_id = ?5"
        " AND iif(?6 IS NULL, run.id NOT IN (SELECT run_id FROM excluded_run), uid = ?6)"
        " AND (metric = ?7 OR position IS NOT NULL)"
        " ORDER BY run.id NOT IN (SELECT run_id FROM main_run), dirty, started_at DESC, uid DESC,"
        " metric IS NOT ?7 LIMIT 1",
        WW_ARGS(ww_arg_text(state->device), ww_arg_text(state->benchmark), ww_arg_text(state->axes),
                ww_arg_text(policy), ww_arg_int(commit), ww_arg_text(run_uid),
                ww_arg_text(state->metric)),
        take_keys, found, err);
}

int ww_db_find_nearest_result(ww_db *db, const ww_state_key *state, const char *policy,
                              int64_t commit, ww_result_key *found, ww_err *err)
{
    int64_t nearest;

    if (ww_sql_int(db,
                   "SELECT commit_id FROM main_commit AS place"
                   " WHERE position <= (SELECT position FROM main_commit WHERE commit_id = ?5)"
                   " AND EXISTS (SELECT 1 FROM run CROSS JOIN main_run ON main_run.run_id = run.id"
                   "  CROSS JOIN result ON result.run_id = run.id WHERE commit_id = place.commit_id"
                   "  AND status <> 'skipped' AND series_id IN"
                   " (SELECT series.id FROM device CROSS JOIN state"
                   "   CROSS JOIN series ON series.device_id = device.id AND state_id = state.id"
                   "   WHERE name = ?1 AND benchmark = ?2 AND axes = ?3 AND policy = ?4"
                   "   AND metric = coalesce(?6, metric)))"
                   " ORDER BY position DESC LIMIT 1",
                   WW_ARGS(ww_arg_text(state->device), ww_arg_text(state->benchmark),
                           ww_arg_text(state->axes), ww_arg_text(policy), ww_arg_int(commit),
                           ww_arg_text(state->metric)),
                   &nearest, err))
        return -1;
    return ww_db_find_result(db, state, policy, nearest ? nearest : commit, NULL, found, err);
}

/* An outpaced default is shown as it stands in main's newest run that has both policies, since that
 * is what a maintainer would change; once it is fixed, as it stood at first. */
int ww_db_find_sides(ww_db *db, const char *change_id, ww_result_key *before, ww_result_key *after,
                     ww_err *err)
{
    ww_result_key sides[2] = {{0}};
    int rc = ww_sql_each(
        db,
        "SELECT coalesce(rival_id, series_id), iif(rival_id IS NULL, previous_run_id, shown),"
        " series_id, shown FROM (SELECT *, coalesce((SELECT run.id FROM main_commit"
        "  CROSS JOIN run USING (commit_id) CROSS JOIN main_run ON main_run.run_id = run.id"
        "  WHERE rival_id IS NOT NULL AND fixed_run_id IS NULL AND 2 = (SELECT count(*) FROM result"
        "   WHERE series_id IN (change.series_id, rival_id) AND run_id = run.id AND status = 'ok')"
        "  ORDER BY position DESC, started_at DESC), run_id) AS shown"
        " FROM change WHERE id = ?)",
        WW_ARGS(ww_arg_text(change_id)), take_keys, sides, err);

    *before = sides[0];
    *after = sides[1];
    return rc;
}

static int take_sample(sqlite3_stmt *row, void *context, ww_err *err)
{
    sample_list *samples = context;

    (void)err;
    *WW_PUSH(samples) = sqlite3_column_double(row, 0);
    return 0;
}

static json_t *list_samples(ww_db *db, ww_result_key result, size_t most, ww_err *err)
{
    json_t *list = json_array();
    sample_list samples = {0};
    int rc = ww_sql_each(
        db,
        "SELECT sample.value FROM result CROSS JOIN sample_set USING (run_id, position)"
        " CROSS JOIN json_each(rounds) AS round CROSS JOIN json_each(round.value) AS sample"
        " WHERE series_id = ? AND run_id = ?",
        WW_ARGS(ww_arg_int(result.series), ww_arg_int(result.run)), take_sample, &samples, err);
    size_t kept = WW_MIN(samples.count, most);

    if (kept)
        ww_sort(samples.at, samples.count);
    for (size_t i = 0; i < kept; i++)
        json_array_append_new(
            list, ww_json_number(samples.at[i ? i * (samples.count - 1) / (kept - 1) : 0]));
    free(samples.at);
    return ww_unless_failed(list, rc);
}

static json_t *describe_figures(ww_db *db, ww_result_key result, ww_err *err)
{
    return ww_sql_object(
        db,
        "SELECT policy, sha AS 'commit', subject, uid AS run, started_at, dirty AS 'dirty:bool',"
        " device_kind," WW_SQL_VALUE_COLUMNS ", sample_count,"
        " iif(metric = 'time', median, NULL) AS median_ns,"
        " iif(metric = 'time', mean, NULL) AS mean_ns, iif(metric = 'time', min, NULL) AS min_ns,"
        " iif(metric = 'time', stddev, NULL) AS stddev_ns,"
        " throttled_samples, run.extra AS 'run_extra:json', result.extra AS 'extra:json'"
        " FROM series, run JOIN git_commit ON git_commit.id = commit_id"
        " LEFT JOIN result ON series_id = ?1 AND run_id = ?2 WHERE series.id = ?1 AND run.id = ?2",
        WW_ARGS(ww_arg_int(result.series), ww_arg_int(result.run)), err);
}

json_t *ww_db_describe_in_full(ww_db *db, ww_result_key result, size_t most_samples, ww_err *err)
{
    if (!result.run)
        return json_null();
    json_t *answer = ww_db_describe_result(db, result.series, result.run, err);
    bool failed =
        !answer || json_object_update_new(answer, describe_figures(db, result, err)) ||
        json_object_set_new(answer, "samples_ns", list_samples(db, result, most_samples, err));

    return ww_unless_failed(answer, failed);
}
