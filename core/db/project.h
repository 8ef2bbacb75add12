/* A database holds one project. The runs of another would be spliced into its main branch. */
#ifndef WW_CORE_DB_PROJECT_H
#define WW_CORE_DB_PROJECT_H

#include "core/db/db.h"

/* Fails as WW_ERR_CONFLICT, and says why, if the run is evidently of another repository than the
 * stored ones (docs/server.md). Call it before the run's commits are stored. `next` is the run
 * that follows it in its file, or NULL. */
int ww_db_require_same_project(ww_db *db, const ww_run *run, const ww_run *next, ww_err *err);

#endif
