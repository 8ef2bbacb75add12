/* Deleting runs for good. */
#ifndef WW_SERVER_STORE_DELETE_H
#define WW_SERVER_STORE_DELETE_H

#include "core/db/db.h"

/* Deletes runs that have been excluded and then analysed, so that no change that still stands rests
 * on them. Their results and withdrawn changes go too, and so do the series and devices that are
 * left empty. Call it within a write transaction. */
int ww_db_delete_excluded_runs(ww_db *db, const ww_ids *runs, ww_err *err);

#endif
