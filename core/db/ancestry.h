/* Keeps the stored first-parent history to what the runs that count have said of it. An excluded
 * or deleted run says nothing. Call these within a write transaction. */
#ifndef WW_CORE_DB_ANCESTRY_H
#define WW_CORE_DB_ANCESTRY_H

#include "core/db/db.h"

/* Forgets the parents, times and subjects of commits that only excluded runs have given. Those runs
 * keep their own ancestors, for an export and for ww_db_restore_ancestry. */
int ww_db_forget_excluded_ancestry(ww_db *db, ww_err *err);

/* Joins the ancestors of a run that was excluded to the history again. Fails as WW_ERR_CONFLICT if
 * they contradict it. */
int ww_db_restore_ancestry(ww_db *db, int64_t run, ww_err *err);

/* Sets `run` to the first stored run that gave the commit its parent. */
int ww_db_find_witness(ww_db *db, int64_t commit, int64_t *run, ww_err *err);

/* Fills in `ancestors` and `base_commits` as the run listed them. */
int ww_db_load_ancestry(ww_db *db, int64_t run, ww_commit *commit, ww_err *err);

#endif
