/* The part of storing a run that concerns its commit. */
#ifndef WW_CORE_DB_ADD_COMMIT_H
#define WW_CORE_DB_ADD_COMMIT_H

#include "core/db/db.h"

/* Rows of git_commit; 0 where a run names none. */
typedef struct {
    int64_t commit, parent, base;
} ww_commit_ids;

/* Joins the commit, its ancestors and its merge base to the stored history. A short hash and the
 * full hash that it begins are one commit, whichever is stored first. */
int ww_db_add_commit(ww_db *db, const ww_commit *commit, ww_commit_ids *ids, ww_err *err);

/* For a run that is stored as excluded: gives those three commits rows, and says nothing of them.
 */
int ww_db_name_commits(ww_db *db, const ww_commit *commit, ww_commit_ids *ids, ww_err *err);

/* The value of the column run.commit_as_written, for the caller to free. With it an export has the
 * very content that was stored, and so the same hash. */
char *ww_commit_as_written(const ww_commit *commit, bool excluded);

#endif
