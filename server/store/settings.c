#include "server/store/settings.h"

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
