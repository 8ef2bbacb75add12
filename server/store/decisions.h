/* What a team has decided about its results: exclusions, triage, settings and renames. An export
 * carries them under each run document's key "decisions" (docs/reference/run-document.md). */
#ifndef WW_SERVER_STORE_DECISIONS_H
#define WW_SERVER_STORE_DECISIONS_H

#include "core/db/db.h"

/* Sets `decisions` to those about the run and the project, or to NULL if there are none. */
int ww_db_load_decisions(ww_db *db, int64_t run, json_t **decisions, ww_err *err);

/* As ww_db_add_runs, and also adopts the runs' decisions wherever the database has none of its own.
 */
int ww_db_import_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err);

#endif
