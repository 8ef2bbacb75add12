#include "server/store/delete.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/db/sql_json.h"
#include "core/db/tidy.h"

#define LISTED "(SELECT value FROM json_each(?1))"
#define THEIR_CHANGES "(SELECT id FROM change WHERE run_id IN " LISTED ")"

static const char *const steps[] = {
    "DELETE FROM triage WHERE change_id IN " THEIR_CHANGES,
    "DELETE FROM announced_change WHERE change_id IN " THEIR_CHANGES,
    "DELETE FROM change WHERE run_id IN " LISTED,
    "UPDATE change SET previous_run_id = NULL WHERE previous_run_id IN " LISTED,
    "UPDATE change SET fixed_run_id = NULL WHERE fixed_run_id IN " LISTED,
    "DELETE FROM sample_set WHERE run_id IN " LISTED,
    "DELETE FROM result WHERE run_id IN " LISTED,
    "DELETE FROM excluded_run WHERE run_id IN " LISTED,
    "DELETE FROM run WHERE id IN " LISTED,
};

/* SQLite reuses the ids of deleted runs, and a new run must not count as one from 0.1.0. */
static const char free_old_ids[] =
    "UPDATE analysis SET last_old_run ="
    " (SELECT coalesce(max(id), 0) FROM run WHERE id <= last_old_run)";

static const char drop_unused_code[] =
    "DELETE FROM machine_code WHERE code_hash NOT IN (SELECT atom FROM kernel_list AS list,"
    " json_tree(list.json) WHERE key = 'code_hash' AND atom NOT NULL"
    " AND list.id IN (SELECT kernel_list_id FROM result))";

int ww_db_delete_excluded_runs(ww_db *db, const ww_ids *runs, ww_err *err)
{
    char *list = ww_sql_id_list(runs);
    const ww_sql_arg *args = WW_ARGS(ww_arg_text(list));
    ww_ids emptied = {0};
    bool failed = false;

    for (size_t i = 0; i < WW_COUNT(steps) && !failed; i++)
        failed = ww_sql_run(db, steps[i], args, err);
    failed = failed ||
             ww_sql_ids(db, "SELECT series_id FROM excluded_series", NULL, &emptied, err) ||
             ww_db_tidy_series(db, &emptied, err) || ww_db_drop_unused_names(db, err) ||
             ww_sql_run(db, drop_unused_code, NULL, err) || ww_sql_run(db, free_old_ids, NULL, err);
    free(emptied.at);
    free(list);
    return failed ? -1 : 0;
}
