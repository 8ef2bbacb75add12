/* Excluding runs, which then count for nothing. Call these within a write transaction. */
#ifndef WW_CORE_DB_EXCLUDE_H
#define WW_CORE_DB_EXCLUDE_H

#include "core/db/db.h"

/* A NULL note keeps the one that the run has. Finish with ww_db_apply_exclusions. */
int ww_db_exclude_run(ww_db *db, int64_t run, const char *note, ww_err *err);

/* Fails as WW_ERR_CONFLICT if its ancestors contradict the history. Finish likewise. */
int ww_db_restore_run(ww_db *db, int64_t run, ww_err *err);

/* Takes what only excluded runs have said out of the history, the programs' names and the list of
 * series, and calls for an analysis. */
int ww_db_apply_exclusions(ww_db *db, ww_err *err);

#endif
