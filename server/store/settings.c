#include "server/store/settings.h"

#include "core/db/queue.h"
#include "core/db/series.h"
#include "core/db/sql_json.h"

json_t *ww_db_describe_settings(ww_db *db, ww_err *err)
{
    return ww_sql_object(
        db,
        "SELECT (SELECT value FROM setting WHERE name = 'main_branch') AS main_branch,"
        " (SELECT value FROM setting WHERE name = 'forge') AS forge,"
        " (SELECT value FROM setting WHERE name = 'repository') AS repository,"
        " json_group_array(json_patch(json_object('pattern', pattern, 'floor', fraction),"
        "  json_object('metric', nullif(metric_pattern, ?1)))) AS 'floors:json',"
        " (SELECT json_group_array(json_object('pattern', pattern, 'metric', metric_pattern,"
        "  'better', better)) FROM metric_direction) AS 'directions:json'"
        " FROM (SELECT * FROM (SELECT pattern, metric_pattern, fraction FROM floor"
        "  UNION ALL SELECT ?1, ?1, ?2 WHERE (?1, ?1) NOT IN"
        " (SELECT pattern, metric_pattern FROM floor))"
        "  ORDER BY metric_pattern <> ?1, metric_pattern, length(pattern), pattern)",
        WW_ARGS(ww_arg_text(WW_EVERY_BENCHMARK), ww_arg_real(WW_DEFAULT_FLOOR)), err);
}

static int set(ww_db *db, const char *name, const char *value, ww_err *err)
{
    if (!value)
        return ww_sql_run(db, "DELETE FROM setting WHERE name = ?", WW_ARGS(ww_arg_text(name)),
                          err);
    return ww_sql_run(db, "REPLACE INTO setting (name, value) VALUES (?, ?)",
                      WW_ARGS(ww_arg_text(name), ww_arg_text(value)), err);
}

int ww_db_set_text(ww_db *db, const char *name, const char *value, ww_err *err)
{
    return ww_db_begin_write(db, err) ? -1 : ww_db_end(db, set(db, name, value, err), err);
}

int ww_db_set_main_branch(ww_db *db, const char *name, ww_err *err)
{
    if (ww_db_begin_write(db, err))
        return -1;
    int rc = set(db, "main_branch", name, err);
    return ww_db_end(db, rc ? rc : ww_db_request_analysis(db, err), err);
}

static const char *or_all(const char *pattern)
{
    return pattern ? pattern : WW_EVERY_BENCHMARK;
}

#define SCOPE_ARGS(scope)                                                                          \
    ww_arg_text(or_all((scope).benchmark)), ww_arg_text(or_all((scope).metric))

int ww_db_set_floor(ww_db *db, ww_setting_scope scope, double fraction, ww_err *err)
{
    if (ww_db_begin_write(db, err))
        return -1;
    int rc =
        isnan(fraction)
            ? ww_sql_run(db, "DELETE FROM floor WHERE pattern = ? AND metric_pattern = ?",
                         WW_ARGS(SCOPE_ARGS(scope)), err)
            : ww_sql_run(db,
                         "REPLACE INTO floor (pattern, metric_pattern, fraction) VALUES (?, ?, ?)",
                         WW_ARGS(SCOPE_ARGS(scope), ww_arg_real(fraction)), err);
    return ww_db_end(db, rc ? rc : ww_db_queue_benchmarks(db, or_all(scope.benchmark), err), err);
}

int ww_db_set_better(ww_db *db, ww_setting_scope scope, const char *better, ww_err *err)
{
    if (ww_db_begin_write(db, err))
        return -1;
    int rc =
        better ? ww_sql_run(db, "REPLACE INTO metric_direction VALUES (?, ?, ?)",
                            WW_ARGS(SCOPE_ARGS(scope), ww_arg_text(better)), err)
               : ww_sql_run(db,
                            "DELETE FROM metric_direction WHERE pattern = ? AND metric_pattern = ?",
                            WW_ARGS(SCOPE_ARGS(scope)), err);
    return ww_db_end(db, rc ? rc : ww_db_direct_series(db, 0, err), err);
}

static int take_fraction(sqlite3_stmt *row, void *fraction, ww_err *err)
{
    (void)err;
    *(double *)fraction = sqlite3_column_double(row, 0);
    return 0;
}

int ww_db_load_floor(ww_db *db, int64_t series, double *fraction, ww_err *err)
{
    *fraction = WW_DEFAULT_FLOOR;
    return ww_sql_each(db,
                       "SELECT fraction FROM series JOIN state ON state.id = state_id"
                       " JOIN floor ON " WW_SQL_SETTING_APPLIES
                       " WHERE series.id = ?" WW_SQL_NARROWEST_SETTING,
                       WW_ARGS(ww_arg_int(series)), take_fraction, fraction, err);
}
