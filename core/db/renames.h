/* Moves results to the series that the table rename gives them. */
#ifndef WW_CORE_DB_RENAMES_H
#define WW_CORE_DB_RENAMES_H

#include "core/db/db.h"

/* An array of {kind, old, new, benchmark}, in the order in which they apply; NULL on failure. */
json_t *ww_db_list_renames(ww_db *db, ww_err *err);

/* Applies the table to the run with this id, or for 0 to every run. What a deleted row had moved
 * goes back. A result stays where it is if its run has another under the new name. Returns how many
 * results moved, or -1. Call it within a write transaction. */
int64_t ww_db_apply_renames(ww_db *db, int64_t run, ww_err *err);

#endif
