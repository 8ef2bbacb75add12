/* Joins a run's commit and its ancestors to the stored history. For the store alone. */
#ifndef WW_CORE_DB_ADD_COMMIT_H
#define WW_CORE_DB_ADD_COMMIT_H

#include "core/db/db.h"

/* Gives the rows of the commit and of its first ancestor (0 if it lists none). Call it within a
 * write transaction. */
int ww_db_add_commit(ww_db *db, const ww_commit *commit, int64_t *id, int64_t *parent_id,
                     ww_err *err);

#endif
