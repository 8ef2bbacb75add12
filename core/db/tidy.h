/* Brings the derived tables in step after results have been moved, excluded or deleted. Call these
 * within a write transaction. */
#ifndef WW_CORE_DB_TIDY_H
#define WW_CORE_DB_TIDY_H

#include "core/db/db.h"

/* For series that have lost or gained old results. It deletes those that are left empty, with their
 * states, and queues the others for analysis from their start. */
int ww_db_tidy_series(ww_db *db, const ww_ids *series, ww_err *err);

/* Has the analysis count again how many results jumped in each run of these series. */
int ww_db_recount_jumps(ww_db *db, const ww_ids *series, ww_err *err);

/* Deletes the devices, and the rows of program_benchmark, that no result is left for. */
int ww_db_drop_unused_names(ww_db *db, ww_err *err);

/* Fills the table excluded_series anew. */
int ww_db_find_excluded_series(ww_db *db, ww_err *err);

#endif
