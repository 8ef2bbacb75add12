#include "server/store/main_values.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/db/sql_json.h"

static int take_value(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_measurements *values = context;

    (void)err;
    *WW_PUSH(values) = (ww_measurement){
        .series = sqlite3_column_int64(row, 0),
        .run = sqlite3_column_int64(row, 1),
        .level = ww_column_real(row, 2),
        .median = ww_column_real(row, 3),
        .mean = ww_column_real(row, 4),
        .better = ww_column_choice(row, 5, ww_better_names, WW_BETTER_COUNT),
    };
    return 0;
}

int ww_db_load_main_values(ww_db *db, const ww_ids *runs, ww_measurements *values, ww_err *err)
{
    char *list = ww_sql_id_list(runs);
    int rc = ww_sql_each(
        db,
        "SELECT series_id, run_id, level, median, mean, better FROM json_each(?1) AS listed"
        " CROSS JOIN result ON run_id = listed.value CROSS JOIN series ON series.id = series_id"
        " WHERE position NOT NULL AND status = 'ok' AND role NOT IN ('peer', 'ceiling')"
        " AND (policy = ?2 OR NOT EXISTS (SELECT 1 FROM series AS own WHERE own.policy = ?2"
        "  AND own.device_id = series.device_id AND own.state_id = series.state_id))"
        " ORDER BY series_id, listed.key",
        WW_ARGS(ww_arg_text(list), ww_arg_text(WW_DEFAULT_POLICY)), take_value, values, err);

    free(list);
    return rc;
}
