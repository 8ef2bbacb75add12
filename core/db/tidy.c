#include "core/db/tidy.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/db/queue.h"
#include "core/db/sql_json.h"

#define LISTED "(SELECT value FROM json_each(?1))"

/* A missing series is a change of the result before it, which may have gone elsewhere. */
#define LOST_GAPS                                                                                  \
    "(SELECT id FROM change WHERE kind = 'missing' AND previous_run_id IS NULL"                    \
    " AND series_id IN " LISTED ")"

static const char *const tidy_steps[] = {
    "UPDATE change SET rival_id = NULL WHERE rival_id IN " LISTED,

    "UPDATE change SET previous_run_id = (SELECT run_id FROM result"
    " WHERE series_id = change.series_id AND run_id = previous_run_id), rival_id = NULL"
    " WHERE series_id IN " LISTED,
    "DELETE FROM triage WHERE change_id IN " LOST_GAPS,
    "DELETE FROM announced_change WHERE change_id IN " LOST_GAPS,
    "DELETE FROM change WHERE id IN " LOST_GAPS,

    "DELETE FROM checkpoint WHERE series_id IN " LISTED,

    "DELETE FROM series_flakiness WHERE series_id IN " LISTED,

    "DELETE FROM analysis_queue WHERE series_id IN " LISTED,

    "DELETE FROM series WHERE id IN " LISTED
    " AND NOT EXISTS (SELECT 1 FROM result WHERE series_id = series.id)",

    "INSERT INTO analysis_queue SELECT id, 0 FROM series WHERE id IN " LISTED,
};

int ww_db_tidy_series(ww_db *db, const ww_ids *series, ww_err *err)
{
    char *list = ww_sql_id_list(series);
    int rc = 0;

    for (size_t i = 0; i < WW_COUNT(tidy_steps) && !rc; i++)
        rc = ww_sql_run(db, tidy_steps[i], WW_ARGS(ww_arg_text(list)), err);
    free(list);
    if (rc || ww_sql_run(db, "DELETE FROM state WHERE id NOT IN (SELECT state_id FROM series)",
                         NULL, err))
        return -1;
    return ww_db_request_analysis(db, err);
}

int ww_db_recount_jumps(ww_db *db, const ww_ids *series, ww_err *err)
{
    char *list = ww_sql_id_list(series);
    int rc =
        ww_sql_run(db,
                   "UPDATE main_run SET jumps = -1"
                   " WHERE run_id IN (SELECT run_id FROM result WHERE series_id IN " LISTED ")",
                   WW_ARGS(ww_arg_text(list)), err);

    free(list);
    return rc;
}

int ww_db_drop_unused_names(ww_db *db, ww_err *err)
{
    return ww_sql_script(
        db,
        "DELETE FROM device WHERE NOT EXISTS (SELECT 1 FROM run WHERE device_id = device.id)"
        " AND NOT EXISTS (SELECT 1 FROM series WHERE device_id = device.id);"

        "DELETE FROM program_benchmark AS pair WHERE NOT EXISTS (SELECT 1 FROM state"
        "  CROSS JOIN series ON state_id = state.id CROSS JOIN result ON series_id = series.id"
        "  CROSS JOIN run ON run.id = run_id WHERE state.benchmark = pair.benchmark"
        "  AND state.plain_name = pair.plain_name AND run.program = pair.program)",
        err);
}

int ww_db_find_excluded_series(ww_db *db, ww_err *err)
{
    return ww_sql_script(db,
                         "DELETE FROM excluded_series;"
                         "INSERT INTO excluded_series SELECT id FROM series"
                         " WHERE EXISTS (SELECT 1 FROM excluded_run) AND NOT EXISTS (SELECT 1"
                         "  FROM result WHERE series_id = series.id"
                         "  AND run_id NOT IN (SELECT run_id FROM excluded_run))",
                         err);
}
