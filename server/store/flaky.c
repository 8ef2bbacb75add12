#include "server/store/flaky.h"

#include "core/db/sql_json.h"

int ww_db_save_flakiness(ww_db *db, int64_t series, const ww_series_flakiness *found, ww_err *err)
{
    if (!found->flaky)
        return ww_sql_run(db, "DELETE FROM series_flakiness WHERE series_id = ?",
                          WW_ARGS(ww_arg_int(series)), err);
    return ww_sql_run(db,
                      "REPLACE INTO series_flakiness (series_id, commits, jumps, largest, failures)"
                      " VALUES (?, ?, ?, nullif(?, 0), ?)",
                      WW_ARGS(ww_arg_int(series), ww_arg_int((int64_t)found->commits),
                              ww_arg_int((int64_t)found->jumps), ww_arg_real(found->largest),
                              ww_arg_int((int64_t)found->failures)),
                      err);
}

int ww_db_is_flaky(ww_db *db, int64_t series, bool *flaky, ww_err *err)
{
    return ww_sql_bool(db, "SELECT 1 FROM series_flakiness WHERE series_id = ?",
                       WW_ARGS(ww_arg_int(series)), flaky, err);
}

json_t *ww_db_list_flaky(ww_db *db, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT benchmark, axes AS 'axes:json', policy, device, metric, commits,"
        " jumps, largest_jump, failures FROM flaky ORDER BY jumps + failures DESC,"
        " largest_jump DESC, device, benchmark, axes, policy, metric",
        NULL, err);
}
