#include "core/db/exclude.h"

#include "core/db/ancestry.h"
#include "core/db/programs.h"
#include "core/db/queue.h"
#include "core/db/sql.h"
#include "core/db/tidy.h"

int ww_db_exclude_run(ww_db *db, int64_t run, const char *note, ww_err *err)
{
    return ww_sql_run(db,
                      "INSERT INTO excluded_run (run_id, note) VALUES (?1, ?2)"
                      " ON CONFLICT DO UPDATE SET note = coalesce(?2, note)",
                      WW_ARGS(ww_arg_int(run), ww_arg_text(note)), err);
}

int ww_db_restore_run(ww_db *db, int64_t run, ww_err *err)
{
    if (ww_db_restore_ancestry(db, run, err))
        return -1;
    return ww_sql_run(db, "DELETE FROM excluded_run WHERE run_id = ?", WW_ARGS(ww_arg_int(run)),
                      err);
}

int ww_db_apply_exclusions(ww_db *db, ww_err *err)
{
    if (ww_db_forget_excluded_ancestry(db, err) || ww_db_separate_programs(db, err) ||
        ww_db_find_excluded_series(db, err))
        return -1;
    return ww_db_request_analysis(db, err);
}
