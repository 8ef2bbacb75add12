#include "core/db/queue.h"

#include "core/base/alloc.h"
#include "core/db/sql.h"

static int take_state(sqlite3_stmt *row, void *state, ww_err *err)
{
    (void)err;
    *(ww_analysis_state *)state = (ww_analysis_state){
        sqlite3_column_int(row, 0), sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)};
    return 0;
}

int ww_db_load_analysis_state(ww_db *db, ww_analysis_state *state, ww_err *err)
{
    return ww_sql_each(db, "SELECT pending, series_bound, version FROM analysis", NULL, take_state,
                       state, err);
}

int ww_db_count_main_series(ww_db *db, int64_t *count, ww_err *err)
{
    return ww_sql_int(
        db,
        "SELECT count(*) FROM series WHERE better <> 'none' AND EXISTS (SELECT 1"
        " FROM result CROSS JOIN main_run USING (run_id) WHERE series_id = series.id)",
        NULL, count, err);
}

int ww_db_forget_analysis(ww_db *db, ww_err *err)
{
    return ww_sql_script(db,
                         "UPDATE main_run SET jumps = -1;"
                         "REPLACE INTO analysis_queue SELECT id, 0 FROM series",
                         err);
}

int ww_db_request_analysis(ww_db *db, ww_err *err)
{
    return ww_sql_run(db, "UPDATE analysis SET pending = 1", NULL, err);
}

int ww_db_queue_run(ww_db *db, int64_t run, int64_t since, ww_err *err)
{
    return ww_sql_run(db,
                      "INSERT INTO analysis_queue SELECT series_id, ?2 FROM result"
                      " WHERE run_id = ?1 ON CONFLICT DO UPDATE"
                      " SET since = min(coalesce(since, ?2), ?2)",
                      WW_ARGS(ww_arg_int(run), ww_arg_int(since)), err);
}

int ww_db_queue_benchmarks(ww_db *db, const char *pattern, ww_err *err)
{
    if (ww_db_request_analysis(db, err))
        return -1;
    return ww_sql_run(db,
                      "REPLACE INTO analysis_queue SELECT series.id, 0 FROM series"
                      " JOIN state ON state.id = state_id WHERE " WW_SQL_FLOOR_APPLIES("?1"),
                      WW_ARGS(ww_arg_text(pattern)), err);
}

static int take_queued(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_queue *queue = context;

    (void)err;
    *WW_PUSH(queue) = (ww_queued){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)};
    return 0;
}

int ww_db_take_queue(ww_db *db, const ww_analysis_state *done, ww_queue *queue, ww_err *err)
{
    if (ww_sql_each(db,
                    "SELECT affected.id, min(since) FROM analysis_queue"
                    " CROSS JOIN series ON series.id = series_id"
                    " CROSS JOIN series AS affected ON affected.device_id = series.device_id"
                    "  AND affected.state_id = series.state_id AND affected.metric = series.metric"
                    "  AND affected.policy IN (series.policy, ?)"
                    " WHERE since IS NOT NULL GROUP BY affected.id",
                    WW_ARGS(ww_arg_text(WW_DEFAULT_POLICY)), take_queued, queue, err) ||
        ww_sql_run(db, "DELETE FROM analysis_queue", NULL, err))
        return -1;
    return ww_sql_run(db, "UPDATE analysis SET pending = 0, series_bound = ?, version = ?",
                      WW_ARGS(ww_arg_int(done->series_bound), ww_arg_int(done->version)), err);
}

static int take_checkpoint(sqlite3_stmt *row, void *checkpoint, ww_err *err)
{
    (void)err;
    *(ww_checkpoint *)checkpoint = (ww_checkpoint){
        sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)};
    return 0;
}

int ww_db_load_checkpoint(ww_db *db, int64_t series, ww_checkpoint *checkpoint, ww_err *err)
{
    *checkpoint = (ww_checkpoint){0};
    return ww_sql_each(
        db, "SELECT start_id, boundary_id, settled_id FROM checkpoint WHERE series_id = ?",
        WW_ARGS(ww_arg_int(series)), take_checkpoint, checkpoint, err);
}

int ww_db_save_checkpoint(ww_db *db, int64_t series, const ww_checkpoint *checkpoint, ww_err *err)
{
    if (!checkpoint->settled)
        return ww_sql_run(db, "DELETE FROM checkpoint WHERE series_id = ?",
                          WW_ARGS(ww_arg_int(series)), err);
    return ww_sql_run(db,
                      "REPLACE INTO checkpoint (series_id, start_id, boundary_id, settled_id)"
                      " VALUES (?, ?, ?, ?)",
                      WW_ARGS(ww_arg_int(series), ww_arg_int(checkpoint->start),
                              ww_arg_int(checkpoint->boundary), ww_arg_int(checkpoint->settled)),
                      err);
}
