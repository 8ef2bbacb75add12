/* Storing the results of a run, for programs.c. */
#ifndef WW_CORE_DB_ADD_RESULTS_H
#define WW_CORE_DB_ADD_RESULTS_H

#include "core/db/db.h"

/* The ids are those of the run's row and of its device's. */
int ww_db_add_results(ww_db *db, const ww_run *run, int64_t run_id, int64_t device_id, ww_err *err);

#endif
