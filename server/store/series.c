#include "server/store/series.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/db/sql_json.h"

/* A condition on a row of result. */
#define UNTIMED "status = 'skipped' AND kernel_list_id NOT NULL"

static uint64_t fingerprint(const char *text)
{
    ww_hash hash = {0};

    if (!text)
        return 0;
    ww_hash_add_text(&hash, text);
    return ww_hash_64(&hash) | 1;
}

static int take_measurement(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_measurements *measurements = context;

    (void)err;
    *WW_PUSH(measurements) = (ww_measurement){
        .series = sqlite3_column_int64(row, 0),
        .run = sqlite3_column_int64(row, 1),
        .status = ww_column_choice(row, 2, ww_status_names, WW_STATUS_COUNT),
        .role = ww_column_choice(row, 3, ww_role_names, WW_ROLE_COUNT),
        .params = sqlite3_column_int64(row, 4),
        .code = fingerprint(ww_column_text(row, 5)),
        .level = ww_column_real(row, 6),
        .median = ww_column_real(row, 7),
        .mean = ww_column_real(row, 8),
        .spread = ww_column_real(row, 9),
        .round_error = ww_column_real(row, 10),
        .better = ww_column_choice(row, 11, ww_better_names, WW_BETTER_COUNT),
        .main_metric = sqlite3_column_int(row, 12),
        .min = ww_column_real(row, 13),
        .stddev = ww_column_real(row, 14),
        .sample_count = ww_column_real(row, 15),
        .kernels = fingerprint(ww_column_text(row, 16)),
        .untimed = sqlite3_column_int(row, 17),
    };
    return 0;
}

int ww_db_load_measurements(ww_db *db, int64_t series, int64_t first_run, int64_t last_run,
                            ww_measurements *measurements, ww_err *err)
{
    return ww_sql_each(db,
                       "SELECT series_id, run_id, status, role, policy_params_id, code_hash,"
                       " level, median, mean, spread, round_error,"
                       " (SELECT better FROM series WHERE id = ?1), position NOT NULL,"
                       " min, stddev, sample_count,"
                       " (SELECT fingerprint FROM kernel_list WHERE id = kernel_list_id),"
                       " " UNTIMED " FROM result"
                       " WHERE series_id = ?1 AND run_id BETWEEN ?2 AND ?3",
                       WW_ARGS(ww_arg_int(series), ww_arg_int(first_run), ww_arg_int(last_run)),
                       take_measurement, measurements, err);
}

static int take_kind(sqlite3_stmt *row, void *kind, ww_err *err)
{
    (void)err;
    *(ww_series_kind *)kind = (ww_series_kind){
        ww_column_choice(row, 0, ww_better_names, WW_BETTER_COUNT), sqlite3_column_int(row, 1)};
    return 0;
}

int ww_db_load_series_kind(ww_db *db, int64_t series, ww_series_kind *kind, ww_err *err)
{
    return ww_sql_each(db, "SELECT better, metric = 'time' FROM series WHERE id = ?",
                       WW_ARGS(ww_arg_int(series)), take_kind, kind, err);
}

int ww_db_find_rivals(ww_db *db, int64_t series, ww_ids *rivals, ww_err *err)
{
    return ww_sql_ids(db,
                      "SELECT rival.id FROM series JOIN series AS rival"
                      " USING (device_id, state_id, metric, unit, better)"
                      " WHERE series.id = ?1 AND series.policy = ?2 AND rival.id <> ?1"
                      " AND (metric = 'time' OR NOT EXISTS (SELECT 1 FROM series AS timed"
                      "  WHERE (timed.device_id, timed.state_id, timed.policy, timed.metric)"
                      "  = (series.device_id, series.state_id, ?2, 'time')))"
                      " ORDER BY rival.policy",
                      WW_ARGS(ww_arg_int(series), ww_arg_text(WW_DEFAULT_POLICY)), rivals, err);
}

/* Whole numbers are padded to one width, so that 64 sorts before 1024. */
#define AXES_IN_ORDER                                                                              \
    "(SELECT group_concat(key || char(1) || iif(value GLOB '*[^0-9]*', value,"                     \
    " printf('%20s', value)), char(1)) FROM json_each(axes))"

int ww_db_find_series(ww_db *db, const ww_ids *runs, ww_ids *series, ww_err *err)
{
    char *list = ww_sql_id_list(runs);
    int rc =
        ww_sql_ids(db,
                   "SELECT series.id FROM series JOIN state ON state.id = state_id"
                   " JOIN device ON device.id = device_id WHERE series.id IN"
                   " (SELECT series_id FROM json_each(?1) CROSS JOIN result ON run_id = value)"
                   " AND (better <> 'none' OR EXISTS (SELECT 1 FROM json_each(?1) CROSS JOIN result"
                   "  ON series_id = series.id AND run_id = value WHERE status <> 'ok'))"
                   " ORDER BY device.name, benchmark, " AXES_IN_ORDER ", axes, policy,"
                   " metric <> 'time', metric",
                   WW_ARGS(ww_arg_text(list)), series, err);

    free(list);
    return rc;
}

int ww_db_has_other_metric(ww_db *db, int64_t series, int64_t commit, bool *has, ww_err *err)
{
    return ww_sql_bool(
        db,
        "SELECT 1 FROM series CROSS JOIN series AS other USING (device_id, state_id, policy)"
        " CROSS JOIN run CROSS JOIN result ON series_id = other.id AND run_id = run.id"
        " WHERE series.id = ?1 AND other.id <> ?1 AND commit_id = ?2 AND status = 'ok' LIMIT 1",
        WW_ARGS(ww_arg_int(series), ww_arg_int(commit)), has, err);
}

int ww_db_find_newest_result(ww_db *db, int64_t series, const ww_ids *runs, int64_t *run,
                             ww_err *err)
{
    char *list = ww_sql_id_list(runs);
    int rc = ww_sql_int(db,
                        "SELECT run.id FROM json_each(?) CROSS JOIN run ON run.id = value"
                        " CROSS JOIN result ON run_id = run.id AND series_id = ?"
                        " ORDER BY started_at DESC, uid DESC LIMIT 1",
                        WW_ARGS(ww_arg_text(list), ww_arg_int(series)), run, err);

    free(list);
    return rc;
}

json_t *ww_db_describe_series(ww_db *db, int64_t series, ww_err *err)
{
    return ww_sql_object(db,
                         "SELECT benchmark, axes AS 'axes:json', policy, device.name AS device,"
                         " metric, unit"
                         " FROM series JOIN state ON state.id = state_id"
                         " JOIN device ON device.id = device_id WHERE series.id = ?",
                         WW_ARGS(ww_arg_int(series)), err);
}

json_t *ww_db_describe_result(ww_db *db, int64_t series, int64_t run, ww_err *err)
{
    return ww_sql_object(
        db,
        "SELECT coalesce(role, (SELECT role FROM result WHERE series_id = ?1"
        "  ORDER BY run_id DESC LIMIT 1)) AS role, coalesce(status, 'missing') AS status,"
        " message, policy_params.json AS 'policy_params:json', code_hash,"
        " (SELECT json FROM kernel_list WHERE id = kernel_list_id) AS 'kernels:json', bytes, items,"
        " (SELECT name FROM device WHERE id = device_id) AS device,"
        " environment.json AS 'environment:json', driver, card, sm_clock_mhz"
        " FROM run LEFT JOIN result ON series_id = ?1 AND run_id = ?2"
        " LEFT JOIN policy_params ON policy_params.id = policy_params_id"
        " LEFT JOIN environment ON environment.id = environment_id"
        " WHERE run.id = ?2",
        WW_ARGS(ww_arg_int(series), ww_arg_int(run)), err);
}

int ww_db_is_untimed(ww_db *db, int64_t series, int64_t commit, bool *untimed, ww_err *err)
{
    return ww_sql_bool(db,
                       "SELECT 1 FROM series AS own CROSS JOIN series AS other"
                       " USING (device_id, state_id, policy) CROSS JOIN run"
                       " CROSS JOIN result ON series_id = other.id AND run_id = run.id"
                       " WHERE own.id = ? AND commit_id = ? AND " UNTIMED,
                       WW_ARGS(ww_arg_int(series), ww_arg_int(commit)), untimed, err);
}

json_t *ww_db_load_machine_code(ww_db *db, const char *code_hash, ww_err *err)
{
    json_t *rows = ww_sql_objects(db, "SELECT sm, base64 FROM machine_code WHERE code_hash = ?",
                                  WW_ARGS(ww_arg_text(code_hash)), err);
    json_t *code = json_incref(json_array_get(rows, 0));

    if (rows && !code)
        ww_err_set(err, WW_ERR_NOT_FOUND, "the machine code of '%.80s' is not stored", code_hash);
    json_decref(rows);
    return code;
}
